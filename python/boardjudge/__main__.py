"""The `boardjudge` command."""

import signal
import sys

from ._native import run_command, set_worker_command

#: The service's workers run this. They take our module path, where `-m` would import from the
#: working folder first.
_WORKER = """\
import sys
sys.path[:] = sys.argv[1:]
import signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
from boardjudge._native import run_command
sys.exit(run_command(["boardjudge"]))
"""


def main() -> int:
    # Python would only take note of Ctrl-C, and wait for the command to end.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    set_worker_command(sys.executable, ["-c", _WORKER, *map(str, sys.path)])
    return run_command(["boardjudge", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
