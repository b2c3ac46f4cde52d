"""Workload G from Python: 32 × 32 matrices of plans, on the middle of games between `greedy` agents.

Our time is that of `reset` to a game and one call with plans as arrays, each matrix at another
position than the last. The package's time is that of `copy.deepcopy` of a game without a past and
`process`, on a sample of the same cells. Its `set_orders` is not timed.
"""

import copy
import gc
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import diplomacy
import numpy as np
from numpy.typing import NDArray

from boardjudge import Game
from boardjudge.learn import Outcomes, PlanJudge

#: The package's own, in which an army that has no convoy walks if it can.
RULES = "python-diplomacy"
PLANS = 32
GAMES = 8
YEARS = range(1903, 1909)
CELLS_SAMPLED = 4
PASSES = 5

Plans = dict[tuple[str, ...], NDArray[np.int32]]


@dataclass
class Matrix:
    game: Game
    plans: Plans
    #: The sampled cells.
    cells: list[tuple[int, int]]


@dataclass
class Times:
    """The CPU time of a matrix, in seconds."""

    sums: float
    positions: float
    package: float
    check: str


def vary(
    judge: PlanJudge, side: tuple[str, ...], played: list[str], rng: np.random.Generator
) -> NDArray[np.int32]:
    """The plan that was played, and others in which each unit keeps its order with probability 0.7."""
    plans = judge.to_actions(side, [played]).repeat(PLANS, axis=0)
    for place, legal in judge.legal_actions(side).items():
        moves = [it for it in legal if judge.menus[place][it].split()[2] == "-"]
        for plan in plans[1:]:
            if rng.random() >= 0.7:
                plan[place] = rng.choice(moves if moves and rng.random() < 0.5 else legal)
    return plans


def matrices(judge: PlanJudge, rng: np.random.Generator) -> Iterator[Matrix]:
    for seed in range(GAMES):
        game = Game(rules=RULES)
        game.run("greedy", seed=seed, max_years=YEARS[-1] - 1900)
        for phase in game.phases:
            if phase.endswith("M") and int(phase[1:5]) in YEARS:
                start = game.fork(phase)
                judge.reset(start)
                results = game.report(phase).results
                plans = {}
                for side in (tuple(game.seats[::2]), tuple(game.seats[1::2])):
                    played = [it.order for it in results if it.order and it.seat in side]
                    plans[side] = vary(judge, side, played, rng)
                cells = rng.integers(PLANS, size=(CELLS_SAMPLED, 2))
                yield Matrix(start, plans, [(row, column) for row, column in cells])


def our_time(work: list[Matrix], judge_one: Callable[[Matrix], object]) -> float:
    start = time.process_time()
    for matrix in work:
        judge_one(matrix)
    return (time.process_time() - start) / len(work)


def game_in(package: ModuleType, game: Game) -> Any:
    """A game of the package or of the drop-in that stands in the same position."""
    position = game.position()
    theirs = package.Game()
    theirs.set_current_phase(position["phase"])
    theirs.clear_units()
    theirs.clear_centers()
    for power in game.seats:
        theirs.set_units(power, position["units"].get(power, []))
        theirs.set_centers(power, position["centers"].get(power, []))
    return theirs


def package_games(judge: PlanJudge, matrix: Matrix) -> tuple[float, list[diplomacy.Game]]:
    """The package's time for the sampled cells, and its games after them."""
    position = matrix.game.position()
    start = game_in(diplomacy, matrix.game)
    owners = {unit[2:5]: power for power, units in position["units"].items() for unit in units}
    seconds = 0.0
    games = []
    for cell in matrix.cells:
        chosen = [plans[index] for plans, index in zip(matrix.plans.values(), cell, strict=True)]
        orders = [order for plan in judge.to_orders(chosen) for order in plan]
        seconds -= time.process_time()
        game = copy.deepcopy(start)
        seconds += time.process_time()
        for power in judge.powers:
            game.set_orders(power, [order for order in orders if owners[order[2:5]] == power])
        seconds -= time.process_time()
        game.process()
        seconds += time.process_time()
        games.append(game)
    return seconds, games


def is_upheld(
    judge: PlanJudge,
    game: diplomacy.Game,
    outcomes: Outcomes,
    cell: tuple[int, int],
    weights: NDArray[np.float32],
    our_sum: float,
) -> bool:
    """Whether the package has the same units standing and dislodged, and so gets the same sum."""
    standing, dislodged, fleets = np.full((3, len(judge.places)), -1)
    for power, name in enumerate(judge.powers):
        for unit in game.get_units(name):
            place = judge.places.index(unit.lstrip("*")[2:5])
            if unit.startswith("*"):
                dislodged[place] = power
            else:
                standing[place] = power
                fleets[place] = unit.startswith("F")
    places = np.flatnonzero(standing >= 0)
    return bool(
        np.array_equal(standing, outcomes.units[cell])
        and np.array_equal(fleets, outcomes.kinds[cell].clip(max=1))
        and np.array_equal(dislodged, outcomes.dislodged[cell])
        and abs(weights[standing[places], places].sum() - our_sum) < 1e-3
    )


def measure(rounds: int) -> Times:
    judge = PlanJudge(Game(rules=RULES))
    rng = np.random.default_rng(1)
    work = list(matrices(judge, rng))
    weights = rng.normal(size=(len(judge.powers), len(judge.places))).astype(np.float32)

    def sums(matrix: Matrix) -> NDArray[np.float32]:
        return judge.reset(matrix.game).sums(matrix.plans, weights)

    def positions(matrix: Matrix) -> Outcomes:
        return judge.reset(matrix.game).outcomes(matrix.plans)

    # The collector would charge the package for walking its map tables.
    diplomacy.Game()
    gc.collect()
    gc.freeze()

    times = []
    upheld: list[bool] = []
    # The sides take turns, since the machine's speed drifts.
    for _ in range(rounds):
        package = 0.0
        upheld.clear()
        for matrix in work:
            seconds, games = package_games(judge, matrix)
            package += seconds / CELLS_SAMPLED * PLANS**2 / len(work)
            summed = sums(matrix)
            outcomes = positions(matrix)
            for cell, game in zip(matrix.cells, games, strict=True):
                upheld.append(is_upheld(judge, game, outcomes, cell, weights, summed[cell]))
        ours = [min(our_time(work, it) for _ in range(PASSES)) for it in (sums, positions)]
        times.append((*ours, package))
    # The package's own bugs show in about one phase in a hundred.
    if sum(upheld) < 0.97 * len(upheld):
        raise SystemExit("the package judges these cells differently")
    check = f"it upholds {sum(upheld)} of {len(upheld)} cells, from {len(work)} positions"
    best_sums, best_positions, best_package = map(min, zip(*times, strict=True))
    return Times(best_sums, best_positions, best_package, check)
