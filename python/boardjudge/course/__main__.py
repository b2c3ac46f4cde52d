"""A tournament among a folder of course agents.

A second run with the same --out plays only the games that are missing.
This is not a sandbox: each agent can do whatever you can, so run only code that you trust.
"""

import argparse
import re
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from .. import _native
from ._agent_process import Classroom, Interrupted
from ._processes import Launcher
from ._tournament import Settings, hold


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    def positive(text: str) -> float:
        if not 0 < float(text) < 1e6:
            raise ValueError
        return float(text)

    def count(text: str) -> int:
        return int(positive(str(int(text))))

    def built_in(text: str) -> str:
        if not re.fullmatch("random|greedy|search(:[1-9][0-9]*)?", text):
            raise argparse.ArgumentTypeError(
                f"no built-in agent is called {text!r}; there are random, greedy, search and search:N"
            )
        return text

    def pick(text: str) -> tuple[str, str]:
        name, _, choice = text.rpartition("=")
        if not name or not choice:
            raise argparse.ArgumentTypeError("write it as in team7=Agent or team7=final.py:Agent")
        return name.rstrip("/"), choice

    parser = argparse.ArgumentParser("boardjudge-class", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="a .py file or a team's folder for each agent")
    add(
        "-o", "--out", type=Path, default=Path("results"), help="for the results (default: results)"
    )
    add(
        "--rounds",
        type=count,
        default=1,
        help="in each, every pair plays twice, on the same dice (default: 1)",
    )
    add("--turns", type=count, default=100, help="after which a game is valued (default: 100)")
    add(
        "--seed",
        type=int,
        default=1,
        help="of the dice, and of each agent's `random` and `numpy.random` (default: 1)",
    )
    add("--timeout", type=positive, default=3.0, help="seconds for each call (default: 3)")
    add(
        "--start-timeout",
        type=positive,
        default=30.0,
        help="seconds to import a file and make its agent (default: 30)",
    )
    add("--threads", type=count, help="how many games to play at once (default: one for each core)")
    opponents = parser.add_mutually_exclusive_group()
    opponents.add_argument(
        "--agent",
        type=built_in,
        action="append",
        default=[],
        help="let random, greedy, search or search:N join the round robin; may be repeated",
    )
    opponents.add_argument(
        "--against",
        type=built_in,
        action="append",
        default=[],
        metavar="AGENT",
        help="play each submission only against this built-in agent, all on the same dice; "
        "may be repeated",
    )
    add(
        "--pick",
        type=pick,
        action="append",
        default=[],
        metavar="NAME=CLASS",
        help="say which is a submission's agent, as CLASS, FILE or FILE:CLASS; may be repeated",
    )
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    args = _arguments(argv)
    settings = Settings(
        folder=args.folder,
        out=args.out,
        rounds=args.rounds,
        turns=args.turns,
        seed=args.seed,
        threads=args.threads or _native.cores(),
        built_ins=list(dict.fromkeys(args.agent + args.against)),
        only_against_built_ins=bool(args.against),
        picks=dict(args.pick),
    )
    try:
        with closing(Launcher(args.seed)) as launcher, _watch_signals() as is_interrupted:
            room = Classroom(launcher, args.timeout, args.start_timeout, is_interrupted)
            text = hold(settings, room)
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, "replace").decode(encoding), end="", flush=True)
    except (OSError, _native.JudgeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, Interrupted):
        print("\nStopped. The same command goes on from here.", file=sys.stderr)
        return 130
    return 0


@contextmanager
def _watch_signals() -> Iterator[threading.Event]:
    """An event that Ctrl-C, a closed terminal or a request to end sets, for the games to see."""
    is_interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        is_interrupted.set()
        raise KeyboardInterrupt

    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for name in {"SIGINT", "SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
            if signal.getsignal(signal.Signals[name]) != signal.SIG_IGN:
                handlers[name] = signal.signal(signal.Signals[name], interrupt)
    try:
        yield is_interrupted
    finally:
        for name, handler in handlers.items():
            signal.signal(signal.Signals[name], handler)


if __name__ == "__main__":
    sys.exit(main())
