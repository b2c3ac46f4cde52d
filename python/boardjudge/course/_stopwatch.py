"""The time that counts against an agent."""

import time
from collections.abc import Iterator

_STEP = 0.05


def waits(seconds: float) -> Iterator[float]:
    """Short waits that add up to `seconds` of this process's running time.

    A process is not told that it was stopped, by Ctrl-Z or SIGSTOP. So a wait that comes back far
    too late counts only for twice the step. The last wait is zero: one more look for the answer.
    """
    while seconds > 0:
        began = time.monotonic()
        yield min(seconds, _STEP)
        seconds -= min(time.monotonic() - began, 2 * _STEP)
    yield 0
