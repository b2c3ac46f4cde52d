"""The workings of the package's judge that a game shows, and the private methods that programs call."""

import re
from collections.abc import Callable
from typing import Any

from . import _holdings
from ._archive import Archive
from ._derived import Derived
from ._history import copied
from ._holdings import province
from ._judgement import Judgement, Record
from .power import Power

_ORDER_WORDS = {"A", "F", "H", "-", "S", "C", "VIA"}


class _Working:
    """An attribute that is worked out when it is read. A program may replace it until the phase ends."""

    def __init__(self, empty: Callable[[], Any]) -> None:
        self.empty = empty

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, game: "Workings | None", owner: type | None = None) -> Any:
        if game is None:
            return self
        if ("", self.name) not in game._marks:
            aftermath = (game._last_judged and game._last_judged.aftermath) or {}
            game._marks["", self.name] = copied(aftermath.get(self.name, self.empty()))
        return game._marks["", self.name]

    def __set__(self, game: "Workings", value: Any) -> None:
        game._marks["", self.name] = value


class Workings(Archive):
    _last_judged: Judgement | Record | None = None
    #: The phase after which centres last changed hands, and the lists that followed from it.
    _last_autumn: tuple[Judgement | Record, _holdings.Trail] | None = None

    #: By unit: the rest of its order in the last movement phase.
    orders = _Working(dict)
    #: The same, until another phase is judged.
    command = _Working(dict)
    #: By power: the units that it ordered in the last phase.
    ordered_units = _Working(dict)
    #: By unit: where its attacker came from.
    dislodged = _Working(dict)
    #: The dislodged units that were destroyed.
    popped = _Working(list)
    supports = _Working(dict)
    combat = _Working(dict)
    convoy_paths = _Working(dict)
    #: The package fills it only while it judges, and then moves it to `result_history`.
    result = _Working(dict)

    @Derived
    def lost(self) -> dict[str, Power]:
        """By centre: the power that lost it when the centres were last counted."""
        if self._last_autumn is None:
            return {}
        judged, trail = self._last_autumn
        after = trail.holdings(self.map, self._layout.seats)["centers"]
        return {
            centre: self.powers[name]
            for name, own in (judged.state or {})["centers"].items()
            for centre in own
            if centre not in after[name]
        }

    @property
    def convoy_paths_possible(self) -> list[tuple[str, set[str], set[str]]]:
        """Those of the map's convoy paths whose fleets are all in place."""
        fleets = {
            province(it) for own in self._held()["units"].values() for it in own if it[0] == "F"
        }
        seas = {it for it in fleets if self.map.area_type(it) in ("WATER", "PORT")}
        by_length = [self.map.convoy_paths.get(count + 1, []) for count in range(len(seas))]
        return [path for paths in by_length for path in paths if path[1] <= seas]

    @convoy_paths_possible.setter
    def convoy_paths_possible(self, value: object) -> None:
        """Programs clear it as a cache. Here it follows from the position."""

    @property
    def convoy_paths_dest(self) -> dict[str, dict[str, list[set[str]]]]:
        """The same by start and end: each set of fleets that joins the two."""
        by_start: dict[str, dict[str, list[set[str]]]] = {}
        for start, fleets, ends in self.convoy_paths_possible:
            for end in ends:
                by_start.setdefault(start, {}).setdefault(end, []).append(fleets)
        return by_start

    @convoy_paths_dest.setter
    def convoy_paths_dest(self, value: object) -> None:
        """Programs clear it as a cache. Here it follows from the position."""

    def _unit_owner(self, unit: str, coast_required: int = 1) -> Power | None:
        for name, own in self._held()["units"].items():
            if unit in own or (not coast_required and unit[:5] in (it[:5] for it in own)):
                return self.powers[name]
        return None

    def _occupant(self, site: str, any_coast: int = 0) -> str | None:
        place = site.partition("/")[0] if any_coast else site
        units = (unit for own in self._held()["units"].values() for unit in own)
        return next((unit for unit in units if place in (unit[2:], province(unit))), None)

    def _abuts(self, unit_type: str, unit_loc: str, order_type: str, other_loc: str) -> int:
        return self.map.abuts(unit_type, unit_loc, order_type, other_loc)

    def _phase_abbr(self, phase: str | None = None) -> str:
        return self.map.phase_abbr(phase or self.phase)

    def _find_next_phase(self, phase_type: str | None = None, skip: int = 0) -> Any:
        return self.map.find_next_phase(self.phase, phase_type, skip)

    def _find_previous_phase(self, phase_type: str | None = None, skip: int = 0) -> Any:
        return self.map.find_previous_phase(self.phase, phase_type, skip)

    def _calculate_victory_score(self) -> dict[Power, int]:
        return {self.powers[name]: len(own) for name, own in self._held()["centers"].items()}

    def _build_sites(self, power: Power) -> list[str]:
        """Its own vacant centres in which it could build, whether or not a build is due."""
        sites = power.centers if "BUILD_ANY" in self.rules else power.homes
        return [it for it in sites if it in power.centers and not self._occupant(it)]

    def _build_limit(self, power: Power, sites: list[str] | None = None) -> int:
        return len(self._build_sites(power) if sites is None else sites)

    def _is_standard(self, order: str) -> bool:
        """Whether it has only codes and signs, and names no coast for an army."""
        is_known = set(order.split()) <= _ORDER_WORDS | self._layout.places.keys()
        return is_known and not re.search(r"\bA \w+( - \w+)?/", order)

    def _valid_order(self, power: Power, unit: str, order: str, report: int = 1) -> int | None:
        """1 if this is a legal movement order in the standard spelling, whatever the phase is."""
        text, index = f"{unit} {order}", self._seat_indexes[power.name]
        if self._board_phase.endswith("M"):
            board = self._current_board().copy()
        else:
            board = self._layout.board(False, f"S{self._board_phase[1:-1]}M", self._held())
        board.clear_orders(index)
        faults = board.give(index, [text], True)
        if (
            not order
            or unit not in self._held()["units"][power.name]
            or not self._is_standard(text)
        ):
            faults = faults or [f"{text}: this is not the standard spelling of an order"]
        if report:
            self._note_refusals(faults)
        return None if faults else 1
