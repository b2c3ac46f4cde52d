"""The time that counts against an agent."""

import os
import time
from collections.abc import Iterator

_STEP = 0.05
#: However busy the cores are, a wait is at most this many times its limit.
_MOST_STRETCH = 30


def waits(seconds: float, pid: int | None = None) -> Iterator[float]:
    """Short waits that add up to `seconds` of this process's running time.

    A process is not told that it was stopped, by Ctrl-Z or SIGSTOP. So a wait that comes back far
    too late counts only for twice the step. The last wait is zero: one more look for the answer.

    With the `pid` of the process that is waited for, and on Linux, the time in which that is ready to
    run and gets no core does not count.
    """
    waited = 0.0
    # Of that, the time in which the process wanted a core, and for how long it had one meanwhile.
    wanted = 0.0
    had = 0.0
    before = None
    while (left := seconds - waited + max(wanted - had, 0)) > 0:
        if waited > _MOST_STRETCH * seconds:
            break
        began = time.monotonic()
        yield min(max(left, _STEP / 10), _STEP)
        step = min(time.monotonic() - began, 2 * _STEP)
        waited += step
        now = None if pid is None else _activity(pid)
        if now and now[0]:
            wanted += step
            # Most calls end within the first step, so nothing is read before it.
            had += now[1] - before[1] if before else step
        before = now
    yield 0


def _activity(pid: int) -> tuple[bool, float] | None:
    """Whether a process is running or ready to, and its seconds on a core so far."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            state, *fields = file.read().rpartition(b")")[2].split()
        user_ticks, system_ticks = map(int, fields[10:12])
    except (OSError, ValueError):
        return None
    return state == b"R", (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")
