"""States and judged phases, as the package's dicts."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .... import _native
from ..utils.order_results import BOUNCE, DISBAND, DISLODGED, VOID
from ..utils.sorted_dict import SortedDict
from . import _aftermath, _holdings, _results, _zobrist
from ._holdings import Holdings
from ._layout import Layout
from ._results import unit_of


def _is_void(order: str) -> bool:
    return order.startswith("VOID ")


def _named_unit(order: str) -> str:
    return unit_of(order.removeprefix("VOID "))


def followed(orders: list[str]) -> list[str]:
    """Without the waivers and the refused orders, as `get_orders` lists them."""
    return [it for it in orders if it and it != "WAIVE" and not _is_void(it)]


def with_waivers(orders: list[str], builds_due: int) -> list[str]:
    """With one waiver for each build that is left unused, unless there is no order at all."""
    kept = list(orders)
    while 0 < builds_due < len(kept) and "WAIVE" in kept:
        kept.remove("WAIVE")
    return kept + ["WAIVE"] * (builds_due - len(kept)) if kept else []


def builds(
    layout: Layout, holdings: Holdings, board: _native.Board | None, anywhere: bool, power: str
) -> dict[str, Any]:
    if board is None or not board.phase().endswith("A"):
        return {"count": 0, "homes": []}
    surplus = len(holdings["centers"][power]) - len(holdings["units"][power])
    vacant = board.orderable(layout.indexes[power]) if surplus > 0 else []
    sites = [it for it in holdings["centers" if anywhere else "homes"][power] if it in vacant]
    return {"count": min(surplus, len(sites)), "homes": sites}


@dataclass(eq=False, slots=True)
class Moment:
    """All that a state is made from."""

    name: str
    note: str
    time: int
    layout: Layout
    #: It may be left out, except in winter.
    board: _native.Board | None
    builds_anywhere: bool
    marks: dict[tuple[str, str], Any]

    def state(self, holdings: Holdings) -> dict[str, Any]:
        own, powers = _holdings.copy(holdings), self.layout.indexes
        return {
            "timestamp": self.time,
            "zobrist_hash": str(_zobrist.digest(self.layout.name, holdings)),
            "note": self.note,
            "name": self.name,
            **own,
            "units": {power: _holdings.starred(holdings, power) for power in powers},
            "civil_disorder": {it: self.marks.get((it, "civil_disorder"), 0) for it in powers},
            "builds": {
                power: builds(self.layout, holdings, self.board, self.builds_anywhere, power)
                for power in powers
            },
            "phase": self.name,
        }


@dataclass(frozen=True, eq=False)
class Record:
    """A past phase. Copies of a game share it, so its parts are never changed or handed out.

    A part is `None` if a program has taken it out of its history.
    """

    name: str
    state: dict[str, Any] | None = None
    orders: dict[str, Any] | None = None
    results: dict[str, Any] | None = None
    messages: SortedDict | None = None
    aftermath: dict[str, Any] | None = None

    def __deepcopy__(self, memo: object) -> Record:
        return self


@dataclass(eq=False, repr=False)
class Judgement:
    """A phase that was judged here. It is a `Record` whose parts are worked out when they are first read."""

    name: str
    messages: SortedDict
    _moment: Moment
    _trail: _holdings.Trail
    _board: _native.Board
    _judged: _native.Judged
    _unchecked: dict[str, list[str]]
    #: For a retreat or adjustment phase: the one that was judged before it.
    _previous: Judgement | Record | None

    @cached_property
    def _holdings(self) -> Holdings:
        return self._trail.holdings(self._moment.layout.map, self._moment.layout.seats)

    @cached_property
    def state(self) -> dict[str, Any]:
        return self._moment.state(self._holdings)

    @cached_property
    def _given(self) -> dict[str, list[str]]:
        written = self._unchecked if self.name.endswith("M") else {}
        return {
            power: written.get(power) or self._board.orders(index)
            for power, index in self._moment.layout.indexes.items()
        }

    @cached_property
    def orders(self) -> dict[str, list[str]]:
        return {power: followed(orders) for power, orders in self._given.items()}

    @cached_property
    def _rows(self) -> dict[str, _results.Row]:
        return _results.rows(self._judged)

    @cached_property
    def results(self) -> dict[str, list[str]]:
        words = _results.results(self.name[-1], self._rows, self._moment.layout.map)
        return self._of_moves(words) if self.name.endswith("M") else self._of_adjustments(words)

    @cached_property
    def _misordered(self) -> list[str]:
        """Under NO_CHECK: the units whose orders are impossible."""
        units = []
        for power, index in self._moment.layout.indexes.items():
            understood = set(map(unit_of, self._board.orders(index)))
            named = map(unit_of, self._unchecked.get(power, ()))
            own = self._holdings["units"][power]
            units += [it for it in named if it in own and it not in understood]
        return units

    def _of_moves(self, words: dict[str, list[str]]) -> dict[str, list[str]]:
        void = {unit: [VOID, *words[unit]] for unit in self._misordered}
        units = (unit for own in self._holdings["units"].values() for unit in own)
        return void | {unit: words[unit] for unit in units if unit not in void}

    @cached_property
    def _adjustments(self) -> dict[str, list[str]]:
        if not self.name.endswith("A"):
            return self._given
        due = self.state["builds"]
        return {it: with_waivers(given, due[it]["count"]) for it, given in self._given.items()}

    def _of_adjustments(self, words: dict[str, list[str]]) -> dict[str, list[str]]:
        """The sequence of the units, and of each one's words, is the package's."""
        is_winter, orders = self.name.endswith("A"), self._adjustments
        refused = [
            _named_unit(it)
            for own in orders.values()
            for it in own
            if _is_void(it) or unit_of(it) not in words
        ]
        units: list[str] = []
        for power, own in orders.items():
            units += map(_named_unit, own) if is_winter else self._holdings["retreats"][power]
        units += [*refused, *sorted(words, key=lambda unit: self._rows[unit].power)]
        voids = Counter(refused if is_winter else set(refused))
        results = {unit: [VOID] * voids[unit] + words.get(unit, []) for unit in units}
        # Of a unit that was loaded as dislodged, the package says `disband` only after a bounce.
        for unit, own in results.items():
            if DISBAND in own and BOUNCE not in own and unit not in self._dislodged_earlier:
                own.remove(DISBAND)
        for unit in self._trapped_earlier():
            results.setdefault(unit, []).append(DISBAND)
        return results

    @cached_property
    def _dislodged_earlier(self) -> list[str]:
        results = (self._previous and self._previous.results) or {}
        return [unit for unit, words in results.items() if DISLODGED in words]

    def _trapped_earlier(self) -> list[str]:
        """A unit that had nowhere to retreat is reported a phase later. Few phases have one."""
        retreating = {unit for own in self._holdings["retreats"].values() for unit in own}
        if retreating.issuperset(self._dislodged_earlier):
            return []
        return list(self._earlier["trapped"])

    @property
    def _earlier(self) -> dict[str, Any]:
        return (self._previous and self._previous.aftermath) or {}

    @cached_property
    def aftermath(self) -> dict[str, Any]:
        """What the package's judge leaves in the game's attributes."""
        if self.name.endswith("M"):
            board = self._moment.layout.map
            return _aftermath.of_moves(
                board,
                self._holdings,
                self.orders,
                self._misordered,
                self._rows,
                self.results,
                self._board,
            )
        named = {power: self._ordered_units(power) for power in self._adjustments}
        return _aftermath.of_adjustments(self._earlier, named, self.results)

    def _ordered_units(self, power: str) -> list[str]:
        """The package counts a removal that was not ordered, but not the disbanding of a dislodged unit."""
        orders = self._adjustments[power]
        if self.name.endswith("A"):
            removed = [it for it, row in self._rows.items() if row.power == power]
            return [*map(_named_unit, orders), *removed]
        retreats = [it for it in followed(orders) if not it.endswith(" D")]
        return [_named_unit(it) for it in [*filter(_is_void, orders), *retreats]]

    def __deepcopy__(self, memo: object) -> Judgement:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self.state, self.orders, self.results, self.messages, self.aftermath
        return Record, (self.name, *parts)
