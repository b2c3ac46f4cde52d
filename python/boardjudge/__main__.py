"""The `boardjudge` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python would only take note of Ctrl-C, and wait for the command to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["boardjudge", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
