"""Times the Python package `diplomacy` on one workload: JSON in, JSON out.

Only the call in question is timed, in CPU time, and each board or game counts at its best.
"""

import copy
import gc
import json
import random
import sys
import time
from collections.abc import Callable
from typing import Any

from diplomacy import Game

Board = dict[str, Any]
Run = tuple[float, Any]

PASSES = 5
GAMES = 6
RULES = ["NO_PRESS", "IGNORE_ERRORS"]


def set_up(board: Board) -> Game:
    game = Game(rules=[*RULES, "DONT_SKIP_PHASES"])
    game.set_current_phase(board["phase"])
    game.clear_units()
    game.clear_centers()
    for power, units in board["units"].items():
        game.set_units(power, units)
    for power, centers in board["centers"].items():
        game.set_centers(power, centers)
    return game


def timed(call: Callable[[], Any]) -> Run:
    start = time.process_time()
    result = call()
    return time.process_time() - start, result


def resolve(board: Board) -> Run:
    game = set_up(board)
    for power, orders in board["orders"].items():
        game.set_orders(power, orders)
    seconds, _ = timed(game.process)
    return seconds, game.get_units()


def list_orders(board: Board) -> Run:
    seconds, options = timed(set_up(board).get_all_possible_orders)
    return seconds, [order for orders in options.values() for order in orders]


def over(items: list[Any], work: Callable[[Any], Run]) -> Run:
    """The mean over the items of each one's best time, and their results."""
    passes = [[work(item) for item in items] for _ in range(PASSES)]
    best = [min(runs, key=lambda run: run[0]) for runs in zip(*passes, strict=True)]
    return sum(seconds for seconds, _ in best) / len(best), [result for _, result in best]


def copy_game(board: Board) -> Run:
    game = set_up(board)
    seconds, _ = timed(lambda: copy.deepcopy(game))
    return seconds, None


def play_game(game: Game, last_year: int, rng: random.Random) -> int:
    phases = 0
    while not game.is_game_done and int(game.get_current_phase()[1:-1]) <= last_year:
        options = game.get_all_possible_orders()
        for power, places in game.get_orderable_locations().items():
            if game.phase_type == "A":
                due = abs(len(game.get_centers(power)) - len(game.get_units(power)))
                places = rng.sample(places, min(due, len(places)))
            game.set_orders(
                power, [rng.choice(sorted(options[place])) for place in places if options[place]]
            )
        game.process()
        phases += 1
    return phases


def playout(last_year: int) -> Run:
    def one_game(seed: int) -> Run:
        game = Game(rules=RULES)
        return timed(lambda: play_game(game, last_year, random.Random(seed)))

    seconds, phases = over(list(range(GAMES)), one_game)
    mean_phases = sum(phases) / GAMES
    return seconds / mean_phases, mean_phases


WORKLOADS: dict[str, Callable[[Any], Run]] = {
    "resolve": lambda boards: over(boards, resolve),
    "list": lambda boards: over(boards, list_orders),
    "copy": lambda boards: over(boards, copy_game),
    "playout": playout,
}


def main() -> None:
    workload, given = WORKLOADS[sys.argv[1]], json.load(sys.stdin)
    # The collector would charge the package for walking its map tables and our input.
    Game()
    gc.collect()
    gc.freeze()
    seconds, results = workload(given)
    json.dump({"seconds": seconds, "results": results}, sys.stdout)


if __name__ == "__main__":
    main()
