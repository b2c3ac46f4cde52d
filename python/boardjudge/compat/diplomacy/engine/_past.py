"""A game's states and judged phases, as dicts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .... import _native
from ..utils.game_phase_data import GamePhaseData
from ..utils.order_results import DISBAND, DISLODGED, VOID
from ..utils.sorted_dict import SortedDict
from . import _holdings, _results
from .map import Map


class PhaseName(str):
    """Such as `F1901M`. They sort by date."""

    def _date(self) -> tuple[int, ...]:
        return (
            (int(self[1:-1]), "SFW".index(self[0]), "MRA".index(self[-1]))
            if self[1:-1].isdigit()
            else (10**9,)
        )

    def __lt__(self, other: str) -> bool:
        return self._date() < PhaseName(other)._date()

    def __gt__(self, other: str) -> bool:
        return PhaseName(other) < self

    def __le__(self, other: str) -> bool:
        return not self > other

    def __ge__(self, other: str) -> bool:
        return not self < other


def state(
    name: str,
    note: str,
    time: int,
    holdings: _holdings.Holdings,
    board: _native.Board | None,
    powers: list[str],
) -> dict[str, Any]:
    """`board` is needed only in winter."""

    def builds(power: str) -> dict[str, Any]:
        if board is None:
            return {"count": 0, "homes": []}
        surplus = len(holdings["centers"][power]) - len(holdings["units"][power])
        sites = board.orderable(powers.index(power)) if surplus > 0 else []
        sites.sort(key=lambda it: it not in holdings["homes"][power])
        return {"count": min(surplus, len(sites)), "homes": sites}

    own = _holdings.copy(holdings)
    return {
        "timestamp": time,
        "zobrist_hash": _holdings.digest(holdings),
        "note": note,
        "name": name,
        "phase": name,
        **own,
        "units": {power: _holdings.starred(holdings, power) for power in own["units"]},
        "civil_disorder": dict.fromkeys(own["units"], 0),
        "builds": {power: builds(power) for power in own["units"]},
    }


def given(board: _native.Board, index: int, unchecked: list[str]) -> list[str]:
    return [order for order in board.orders(index) if order != "WAIVE"] + unchecked


@dataclass(eq=False, repr=False)
class PlayedPhase(GamePhaseData):
    """A phase that was judged here. Its parts are worked out when they are first read."""

    name: str
    messages: SortedDict
    _note: str
    _time: int
    _map: Map
    _seats: list[str]
    _trail: _holdings.Trail
    _board: _native.Board
    _judged: _native.Judged
    _unchecked: dict[str, list[str]]
    _previous: GamePhaseData | None

    @cached_property
    def state(self) -> dict[str, Any]:  # type: ignore[override]
        board = self._board if self.name.endswith("A") else None
        holdings = self._trail.holdings(self._map, self._seats)
        return state(self.name, self._note, self._time, holdings, board, self._seats)

    @cached_property
    def orders(self) -> dict[str, list[str] | None]:  # type: ignore[override]
        return {
            it: given(self._board, self._seats.index(it), self._unchecked.get(it, []))
            for it in self._map.powers
        }

    @cached_property
    def results(self) -> dict[str, list[str]]:  # type: ignore[override]
        words = _results.results(self.name[-1], self._judged, self._map)
        holdings = self._trail.holdings(self._map, self._seats)
        for power, orders in self._unchecked.items():
            for unit in (
                set(map(_results.unit_of, orders)) & set(holdings["units"][power]) & words.keys()
            ):
                words[unit].insert(0, VOID)
        if self.name.endswith("M"):
            return {unit: words[unit] for own in holdings["units"].values() for unit in own}
        for index, power in enumerate(self._seats if self.name.endswith("A") else ()):
            orders = self._board.orders(index)
            named = [_results.unit_of(it) for it in orders if it != "WAIVE"]
            words |= {unit: [VOID] for unit in named if unit not in words}
            if orders and (unused := self.state["builds"][power]["count"] - len(named)) > 0:
                words.setdefault("WAIVE", []).extend([VOID] * unused)
        # A unit that had nowhere to retreat is reported a phase later.
        retreating = [unit for own in holdings["retreats"].values() for unit in own]
        for unit, earlier in self._previous.results.items() if self._previous else ():
            if DISLODGED in earlier and unit not in retreating:
                words.setdefault(unit, []).append(DISBAND)
        return words
