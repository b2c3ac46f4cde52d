"""The outcomes of many plans on one Diplomacy position, in one call."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import index as integer
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import integer_table, slices_of, weight_table
from ._game import Game
from ._native import JudgeError
from ._results import Fault, FilePath, OrderError, lines, natural, seed_of

if TYPE_CHECKING:
    from .compat.diplomacy import Game as DropInGame

#: A power, or several that choose their plan together.
Side: TypeAlias = str | Sequence[str]
#: Integers of shape (plans, places), or a list of orders for each plan.
Plans: TypeAlias = ArrayLike | Sequence[Sequence[str]]
#: A mapping's type of key must match exactly, so each use of it is listed.
PlansBySide: TypeAlias = (
    Mapping[str, Plans] | Mapping[tuple[str, ...], Plans] | Mapping[str | tuple[str, ...], Plans]
)
_NativeSide: TypeAlias = tuple[list[str], NDArray[np.int64] | list[list[str]]]
_T = TypeVar("_T")

_FAULTS_RAISED = 20
_FAULTS_LISTED = 10_000


@dataclass(frozen=True)
class PlanFault(Fault):
    """An order of a plan that cannot be followed."""

    #: Whose plan it is, such as `FRANCE` or `ENGLAND+FRANCE`.
    side: str
    #: The plan's index.
    plan: int

    def __str__(self) -> str:
        return f"{self.side}, plan {self.plan}: {super().__str__()}"


class Outcomes:
    """The next position after each combination of plans. `PlanJudge.outcomes` makes it.

    Each array has the shape `(*shape, places)`, and -1 where there is nothing. The arrays show the
    board straight after the phase, so a fall's moves have yet to change `owners`. `game`, `position`
    and `observe` go on through phases with nothing to order, as a game does.
    """

    #: That of the matrix, or the length of the list.
    shape: tuple[int, ...]
    #: Whose unit stands in each place, as an index into the judge's `powers`.
    units: NDArray[np.int8]
    #: What that unit is, as an index into the judge's `kinds`.
    kinds: NDArray[np.int8]
    #: Whose unit was dislodged from each place, and has yet to retreat.
    dislodged: NDArray[np.int8]
    dislodged_kinds: NDArray[np.int8]
    #: Who owns each centre.
    owners: NDArray[np.int8]
    _outcomes: _native.Outcomes

    @staticmethod
    def _of(outcomes: _native.Outcomes, planes: NDArray[np.int8]) -> Outcomes:
        made = Outcomes()
        made._outcomes = outcomes
        made.shape = planes.shape[1:-1]
        made.units, made.kinds, made.dislodged, made.dislodged_kinds, made.owners = planes
        return made

    def game(self, *index: int) -> Game:
        """A game that begins after one combination. A judge's `reset` takes it, to search deeper."""
        place = tuple(map(integer, index))
        if len(place) != len(self.shape) or not all(
            -size <= it < size for it, size in zip(place, self.shape, strict=True)
        ):
            raise JudgeError(f"the index {place} is not within the shape {self.shape}")
        cell = 0
        for it, size in zip(place, self.shape, strict=True):
            cell = cell * size + it % size
        return Game._of(self._outcomes.game(cell))

    def position(self, *index: int) -> dict[str, Any]:
        """That game's position."""
        return self.game(*index).position(private=True)

    def observe(self, *, seat: str | None = None, limit: int = 20) -> NDArray[np.float32]:
        """Of shape (*shape, places, channels): what a `Batch` with this `limit` would observe.

        The channel `time` counts from the variant's start. Under fog of war, `seat` hides what that
        power would not see.
        """
        if natural(limit, "limit") < 1:
            raise JudgeError("the limit is at least 1")
        return self._outcomes.observe(seat, limit)

    def __repr__(self) -> str:
        return f"<Outcomes of shape {self.shape}>"


class PlanJudge:
    """Judges many combinations of plans on one Diplomacy position, exactly as a game would.

    It starts where a game stands, or at a variant's start. Making one is slow and `reset` is quick,
    so keep it for many positions. Threads that share one take turns; give each its own.

    A *side* is a power, or a tuple of powers that choose together. A *plan* is a side's orders for
    the phase: a row of a `Batch`'s actions, with 0 for no order, or a list of orders in words.
    `sums` and `outcomes` take a dict from each side to its plans. Powers on no side give no orders.

    With two sides they judge all pairs, and the first side's plans are the rows. With one, they
    judge each plan. With any number, `combinations` lists what to judge: each of its rows has the
    index of a plan for each side, in the dict's order.

    An illegal or unreadable order raises an `OrderError`. Without `strict` it is ignored, and the
    rest of its plan stands.

    Under fog of war, give `seat` to judge on what that power sees, or `private` for the whole board.
    """

    def __init__(
        self,
        game: Game | DropInGame | FilePath = "classical",
        *,
        seat: str | None = None,
        private: bool = False,
    ) -> None:
        if isinstance(game, Mapping):
            raise JudgeError("a dict names no variant; use `PlanJudge(variant).reset(position)`")
        start = _native_game(Game(game) if isinstance(game, str | os.PathLike) else game)
        self._judge = _native.PlanJudge(start)
        #: What the arrays' indexes stand for. `powers` has the neutral ones too, and `kinds` are an
        #: army, a fleet, and a fleet on each named coast. `places` and `channels` are a `Batch`'s.
        self.powers, self.places, self.kinds, self.channels = self._judge.names()
        self._judge.reset(start, seat, private)

    @cached_property
    def menus(self) -> list[list[str]]:
        """By place: its actions in words, as in a `Batch`."""
        return self._judge.menus()

    @cached_property
    def slices(self) -> list[slice]:
        """By place: its part of a mask."""
        return slices_of(self.menus)

    # The position

    def reset(
        self,
        position: Game | DropInGame | Mapping[str, Any],
        *,
        seat: str | None = None,
        private: bool = False,
    ) -> PlanJudge:
        """Goes to another position of the same variant and rulebook, and returns this judge.

        A game's pending orders are left out. A dict is as `Game.position` gives it, and under fog
        of war needs no `private`.
        """
        if isinstance(position, Mapping):
            self._judge.reset_to_setup(dict(position), seat)
        else:
            self._judge.reset(_native_game(position), seat, private)
        return self

    def position(self) -> dict[str, Any]:
        """The position that plans are judged on."""
        return self._judge.position()

    def game(self) -> Game:
        """A game that begins in that position, to be drawn or played on."""
        return Game._of(self._judge.game())

    # Plans

    def mask(self, side: Side | None = None) -> NDArray[np.bool_]:
        """For all menus end to end: whether each action is legal by itself, for a side or anybody."""
        return self._judge.mask(None if side is None else _names(side))

    def legal_actions(self, side: Side | None = None) -> dict[int, NDArray[np.intp]]:
        """By the index of each place that there is an order for: its legal actions other than 0."""
        mask = self.mask(side)
        actions = (np.flatnonzero(mask[part])[1:] for part in self.slices)
        return {place: legal for place, legal in enumerate(actions) if len(legal)}

    def sample(self, side: Side, count: int, *, seed: int | None = None) -> NDArray[np.int32]:
        """Of shape (count, places): random legal plans."""
        seed = secrets.randbits(64) if seed is None else seed_of(seed)
        return self._judge.sample(_names(side), natural(count, "count"), seed)

    def to_actions(self, side: Side, plans: Plans, *, strict: bool = True) -> NDArray[np.int32]:
        """Of shape (plans, places): these plans as actions. Without `strict`, bad orders give 0."""
        given = self._side(side, plans)
        return self._or_raise(self._judge.actions(given, bool(strict)), [given])

    def to_orders(self, plans: ArrayLike) -> list[list[str]]:
        """The orders, legal or not, that each row of actions stands for."""
        return self._judge.orders(integer_table(plans, "the actions", "plans", len(self.places)))

    def check(self, plans: PlansBySide) -> list[PlanFault]:
        """What is wrong with the orders of these plans, by side and plan: the first 10,000 faults."""
        return self._faults(self._sides(plans), _FAULTS_LISTED)

    # Judging

    def sums(
        self,
        plans: PlansBySide,
        units: ArrayLike | None = None,
        *,
        dislodged: ArrayLike | None = None,
        centres: ArrayLike | None = None,
        combinations: ArrayLike | None = None,
        strict: bool = True,
    ) -> NDArray[np.float32]:
        """For each combination: the sum of the weights of all that is on the board after the phase.

        `units` and `dislodged` have the shape (powers, places) or (powers, places, kinds), and
        `centres` the first of these. Centres change hands only after the year's last retreats, so
        to reward a capture, weigh the unit that stands there.
        """
        if units is None and dislodged is None and centres is None:
            raise JudgeError("there is nothing to sum; give `units`, `dislodged` or `centres`")
        by_place = (len(self.powers), len(self.places))
        by_kind = (*by_place, len(self.kinds))
        weights = [
            weight_table(units, "units", by_place, by_kind),
            weight_table(dislodged, "dislodged", by_place, by_kind),
            weight_table(centres, "centres", by_place),
        ]
        sides = self._sides(plans)
        listed = _combinations(combinations, sides)
        return self._or_raise(self._judge.sums(sides, listed, bool(strict), weights), sides)

    def outcomes(
        self, plans: PlansBySide, *, combinations: ArrayLike | None = None, strict: bool = True
    ) -> Outcomes:
        """The next position after each combination. `sums` is several times as fast."""
        sides = self._sides(plans)
        judged = self._judge.outcomes(sides, _combinations(combinations, sides), bool(strict))
        return Outcomes._of(*self._or_raise(judged, sides))

    def _sides(self, plans: PlansBySide) -> list[_NativeSide]:
        if not isinstance(plans, Mapping) or not plans:
            raise JudgeError("give the plans as a dict by side, such as {'France': [['A PAR H']]}")
        return [self._side(side, own) for side, own in plans.items()]

    def _side(self, side: Side, plans: Plans) -> _NativeSide:
        names = _names(side)
        name = f"the plans of {'+'.join(names)}"
        if isinstance(plans, np.ndarray) or not _has_words(plans):
            return names, integer_table(plans, name, "plans", len(self.places))
        return names, _texts(plans, name)

    def _faults(self, sides: list[_NativeSide], limit: int) -> list[PlanFault]:
        found = self._judge.check(sides, limit)
        return [PlanFault(**fault, side=side, plan=plan) for fault, side, plan in found]

    def _or_raise(self, result: _T | None, sides: list[_NativeSide]) -> _T:
        if result is None:
            raise OrderError([*self._faults(sides, _FAULTS_RAISED)])
        return result

    def __repr__(self) -> str:
        game = self.game()
        return f"<PlanJudge of {game.variant} at {self.position()['phase']}>"


def _native_game(game: object) -> _native.Game:
    if isinstance(game, Game):
        return game._game
    from .compat.diplomacy import Game as DropInGame

    if isinstance(game, DropInGame):
        return game._current_board().game()
    raise JudgeError(
        f"a position cannot come from a {type(game).__module__}.{type(game).__name__}; give a Game, "
        "such as `batch.game(index)` or `outcomes.game(row, column)`, or a drop-in's game"
    )


def _names(side: object) -> list[str]:
    if isinstance(side, str):
        return [side]
    if isinstance(side, Sequence) and all(isinstance(name, str) for name in side):
        return list(side)
    raise JudgeError(f"a side is a power's name or a tuple of names, and not {side!r:.80}")


def _has_words(plans: object) -> bool:
    """Whether plans are meant as orders in words, going by the first that is not empty."""
    if not isinstance(plans, list | tuple):
        return isinstance(plans, str)
    for plan in plans:
        if not isinstance(plan, list | tuple):
            return isinstance(plan, str)
        if plan:
            return isinstance(plan[0], str)
    return True


def _texts(plans: Any, name: str) -> list[list[str]]:
    for number, plan in enumerate([plans] if isinstance(plans, str) else plans):
        if not isinstance(plan, list | tuple) or not all(isinstance(it, str) for it in plan):
            raise JudgeError(
                f"{name} are lists of orders, such as [['A PAR H', 'F BRE H']], "
                f"but plan {number} is {plan!r:.80}"
            )
    return [lines(plan) for plan in plans]


def _combinations(given: ArrayLike | None, sides: list[_NativeSide]) -> NDArray[np.int64] | None:
    if given is None:
        return None
    return integer_table(given, "the combinations", "combinations", len(sides))
