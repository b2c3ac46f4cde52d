"""Deadlines. A span is written like `1D12H`, and a moment is in seconds since the start of 1970."""

import math
import re
from datetime import datetime

_SECONDS = {"W": 7 * 86400, "D": 86400, "H": 3600, "M": 60, "S": 1, "": 1}


def str_to_seconds(offset_str: str | int) -> int:
    """A number at the end counts as seconds. One before an unknown letter or a space is ignored."""
    text = re.sub(r"[^\w ]|_", "", str(offset_str).upper())
    return sum(int(count) * _SECONDS.get(unit, 0) for count, unit in re.findall(r"(\d+)(.?)", text))


def trunc_time(timestamp: float, trunc_interval: str | int, time_zone: str = "GMT") -> int:
    """Rounds up to a whole number of intervals on the clocks of that zone."""
    interval, ahead = str_to_seconds(trunc_interval), _seconds_ahead(timestamp, time_zone)
    return math.ceil((timestamp + ahead) / interval) * interval - ahead


def next_time_at(timestamp: float, time_at: str | int, time_zone: str = "GMT") -> int:
    """The first moment, this one included, that is so long after a midnight of that zone."""
    since_midnight = timestamp + _seconds_ahead(timestamp, time_zone)
    return int(timestamp + (str_to_seconds(time_at) - since_midnight) % _SECONDS["D"])


def _seconds_ahead(timestamp: float, time_zone: str) -> int:
    if time_zone in ("GMT", "UTC"):
        return 0
    # This import is slow, and few programs need it.
    from zoneinfo import ZoneInfo

    ahead = datetime.fromtimestamp(timestamp, ZoneInfo(time_zone)).utcoffset()
    return int(ahead.total_seconds()) if ahead else 0
