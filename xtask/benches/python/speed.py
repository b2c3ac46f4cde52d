"""The Python package beside the package `diplomacy`: `cargo xtask bench python`."""

import copy
import json
import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import diplomacy
import learning
import look_ahead
import matrix
import talk

from boardjudge import Game
from boardjudge.learn import Batch

ROUNDS = 3


def is_upheld(phase: dict[str, Any], after: dict[str, Any]) -> bool:
    """Whether the package gets the same units from a phase."""
    game = diplomacy.Game()
    game.set_state(phase["state"])
    for power, orders in phase["orders"].items():
        game.set_orders(power, orders)
    game.process()
    return bool(game.get_units() == after["state"]["units"])


def script(games: int, passes: int, *runner: str) -> tuple[float, str]:
    """The time of a phase, and the check of its games."""
    path = Path(__file__).with_name("script.py")
    command = [sys.executable, *runner, str(path), str(games), str(passes)]
    run = json.loads(subprocess.check_output(command))
    upheld = [is_upheld(*pair) for game in run["games"] for pair in pairwise(game["phases"])]
    # The package's own bugs show in about one phase in a hundred.
    if sum(upheld) < 0.97 * len(upheld):
        raise SystemExit("the package judges these games differently")
    return run["seconds"], f"the package upholds {sum(upheld)} of {len(upheld)} phases"


def batch(with_arrays: bool) -> float:
    """The time of a phase, at the best of five passes over the same games."""
    games, phases, times = Batch("classical", 256, limit=10), 60, []
    for _ in range(5):
        games.reset(seed=1)
        start = time.process_time()
        for _ in range(phases):
            if with_arrays:
                games.observe(), games.mask()
            if games.step(games.sample()).illegal.any():
                raise SystemExit("a sampled action was refused")
        times.append(time.process_time() - start)
    return min(times) / (phases * games.size)


def best(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=2000, repeat=25)) / 2000


class Trivial:
    pass


def row(work: str, ours: float, other: str, theirs: float, ratio: float, note: str) -> None:
    print(f"{work:32} {ours * 1e6:8.2f} µs  {other:18} {theirs * 1e6:8.2f} µs {ratio:8.2f}  {note}")


def main() -> None:
    # The sides take turns, since the machine's speed drifts.
    rounds = [
        (script(4, 2), script(4, 25, "-m", "boardjudge.compat"), batch(False), batch(True))
        for _ in range(ROUNDS)
    ]
    (theirs, _), (ours, check), bare, full = map(min, zip(*rounds, strict=True))
    row("a phase of the unchanged script", ours, "the package", theirs, theirs / ours, check)
    row("a phase of a batch", bare, "the package", theirs, theirs / bare, "none refused")
    row("with observations and masks", full, "the package", theirs, theirs / full, "")

    times = matrix.measure(ROUNDS)
    for work, ours in (("sums", times.sums), ("next positions", times.positions)):
        note = f"target 5,000; {times.check}"
        theirs = times.package
        row(f"32 × 32 plans, {work}", ours, "deepcopy, process", theirs, theirs / ours, note)

    ahead = look_ahead.measure(ROUNDS)
    for other, theirs in (("the package", ahead.package), ("the drop-in", ahead.drop_in)):
        row(
            "copy, play, read the position",
            ahead.ours,
            other,
            theirs,
            theirs / ahead.ours,
            ahead.check,
        )

    ours, theirs = learning.making_a_batch()
    row("making a batch", ours, "with its menus", theirs, theirs / ours, "")
    ours, theirs = learning.stepping_an_environment()
    row("a step of an environment", ours, "a batch of one", theirs, ours / theirs, "same game")
    if path := os.environ.get("BENCH_GAMES"):
        ours, theirs, check = learning.reading_records(Path(path))
        row("recorded games as arrays", ours, "json.loads", theirs, ours / theirs, check)

    for kind, is_async in (("blocking", False), ("async", True)):
        seven, one = talk.seven_and_one(is_async)
        row(f"seven slow seats, {kind}", seven, "one slow seat", one, seven / one, "all asked")

    trivial, game = Trivial(), Game()
    floor = best(lambda: copy.deepcopy(trivial))
    for phases in (0, 1000):
        while len(game.phases) < phases:
            game.run(lambda _: None, max_turns=phases, max_years=phases)
        ours = best(lambda: copy.deepcopy(game))
        row(f"deepcopy after {phases} phases", ours, "a trivial object", floor, ours / floor, "")
        ours = best(lambda: game.copy().judge())
        row("copy, and judge a phase on it", ours, "a trivial object", floor, ours / floor, "")


main()
