"""Deadlines. A span is written like `1D12H`, and a moment is in seconds since the start of 1970."""

import re
from datetime import datetime

_SECONDS = {"W": 7 * 86400, "D": 86400, "H": 3600, "M": 60, "S": 1, "": 1, " ": 1}


def str_to_seconds(offset_str: str | int) -> int:
    """A number without a letter counts as seconds. One before an unknown sign is ignored."""
    text = str(offset_str).upper()
    return sum(int(count) * _SECONDS.get(unit, 0) for count, unit in re.findall(r"(\d+)(.?)", text))


def trunc_time(timestamp: float, trunc_interval: str | int, time_zone: str = "GMT") -> int:
    """Rounds up to a whole number of intervals after the midnight with which that zone begins the day."""
    interval = str_to_seconds(trunc_interval)
    return round(timestamp + (-_since_midnight(timestamp, time_zone)) % interval)


def next_time_at(timestamp: float, time_at: str | int, time_zone: str = "GMT") -> int:
    """The first moment, this one included, that is so long after a midnight of that zone."""
    wait = str_to_seconds(time_at) - _since_midnight(timestamp, time_zone)
    return round(timestamp + wait % _SECONDS["D"])


def _since_midnight(timestamp: float, time_zone: str) -> float:
    """As in the package, the day is the one in Greenwich, so this may be negative or over a day."""
    seconds = timestamp % _SECONDS["D"]
    if time_zone not in ("GMT", "UTC"):
        # This import is slow, and few programs need it.
        from zoneinfo import ZoneInfo

        ahead = datetime.fromtimestamp(timestamp, ZoneInfo(time_zone)).utcoffset()
        seconds += ahead.total_seconds() if ahead else 0
    return seconds
