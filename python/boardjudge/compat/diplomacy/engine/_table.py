"""The part of a game that is its position: the judge's board, and the lists that programs read and write."""

from collections.abc import Iterable
from typing import Any

from .... import _native
from ..utils.exceptions import DiplomacyException, MapPowerException
from . import _holdings, _past
from ._holdings import Holdings, Step
from .map import Map, referee
from .power import Power


def listed(items: str | Iterable[str] | None) -> list[str]:
    return [items] if isinstance(items, str) else list(filter(None, items or ()))


class Table:
    rules: list[str]

    def __init__(self, map_name: str) -> None:
        self.map_name, self.map = map_name, Map(map_name)
        self.powers = {name: Power(self, name) for name in self.map.powers}  # type: ignore[arg-type]
        self._referee = referee(map_name, "BUILD_ANY" in self.rules)
        self._seats = self._referee.powers()
        self._indexes = {name: self._seats.index(name) for name in self.powers}
        self._judges_board = self._referee.board(None)
        #: The board's phase, even when the game is over.
        self._phase = self.map.phase_abbr(self.map.phase)
        self._trail = _holdings.Trail(None)
        #: The lists that have been handed out. If they come to differ from the trail's, they count.
        self._lists: Holdings | None = None
        self._is_stale = False

    def _held(self) -> Holdings:
        return self._lists or self._trail.holdings(self.map, self._seats)

    def _open(self) -> Holdings:
        self._lists = self._lists or _holdings.copy(self._held())
        return self._lists

    def _board(self) -> _native.Board:
        if self._is_stale or (
            self._lists and self._lists != self._trail.holdings(self.map, self._seats)
        ):
            old, holdings = self._judges_board, _holdings.copy(self._held())
            if "BUILD_ANY" not in self.rules and any(
                set(own) != set(self.map.homes[it]) for it, own in holdings["homes"].items()
            ):
                raise DiplomacyException(
                    "boardjudge's drop-in cannot change home centres; use a .map file"
                )
            self._judges_board = _holdings.board(self._referee, self._phase, holdings)
            self._trail, self._is_stale = _holdings.Trail(holdings), False
            for index in self._indexes.values():
                self._judges_board.give(index, old.orders(index), True)
        return self._judges_board

    def _move_on(self, step: Step) -> None:
        self._judges_board, self._trail = step[2], _holdings.Trail(None, self._trail, step)
        phase = self._judges_board.phase()
        self._phase = phase[0] + phase[1:].zfill(5)
        if self._lists:
            self._refill(self._trail.holdings(self.map, self._seats))

    def _refill(self, holdings: Holdings) -> None:
        """In place, since programs may hold on to the lists."""
        for kind, by_power in _holdings.copy(holdings).items():
            for power, items in by_power.items():
                own = self._open()[kind][power]
                own.clear()
                own.update(items) if isinstance(own, dict) else own.extend(items)

    def _name(self, power_name: str) -> str:
        if (name := power_name.upper()) in self.powers:
            return name
        raise MapPowerException(f"{power_name}; there are {', '.join(self.powers)}")

    def _names(self, power_name: str | None) -> list[str]:
        return list(self.powers) if power_name is None else [self._name(power_name)]

    def get_power(self, power_name: str | None) -> Power | None:
        return self.powers.get(power_name.upper()) if power_name else None

    def has_power(self, power_name: str) -> bool:
        return power_name.upper() in self.powers

    def get_map_power_names(self) -> Iterable[str]:
        return self.powers.keys()

    def get_units(self, power_name: str | None = None) -> Any:
        units = {name: _holdings.starred(self._held(), name) for name in self._names(power_name)}
        return units if power_name is None else units.popitem()[1]

    def get_centers(self, power_name: str | None = None) -> Any:
        centres = {name: list(self._held()["centers"][name]) for name in self._names(power_name)}
        return centres if power_name is None else centres.popitem()[1]

    def get_hash(self) -> str:
        return _holdings.digest(self._held())

    def set_units(self, power_name: str, units: str | Iterable[str], reset: bool = False) -> None:
        """Each takes the place of any unit there. One with a `*` is dislodged."""
        name, holdings = self._name(power_name), self._open()
        given = [unit.upper() for unit in listed(units)]
        if strays := [unit for unit in given if not self.map.is_valid_unit(unit.lstrip("*"))]:
            raise DiplomacyException(f"{strays[0]} cannot stand on the map {self.map_name}")
        if reset:
            self.clear_units(name)
        for text in given:
            unit, kind = text.lstrip("*"), "retreats" if text.startswith("*") else "units"
            place = unit[2:].partition("/")[0]
            for own in holdings[kind].values():
                for other in [it for it in own if it[2:].partition("/")[0] == place]:
                    own.pop(other) if kind == "retreats" else own.remove(other)
            if kind == "retreats":
                holdings[kind][name][unit] = []
            else:
                holdings[kind][name].append(unit)
                _holdings.claim(holdings, "influence", name, place)

    def set_centers(
        self, power_name: str, centers: str | Iterable[str], reset: bool = False
    ) -> None:
        name, given = self._name(power_name), [centre.upper() for centre in listed(centers)]
        if strays := [centre for centre in given if centre not in self.map.scs]:
            raise DiplomacyException(f"{strays[0]} is no supply centre")
        if reset:
            self.clear_centers(name)
        for centre in given:
            _holdings.claim(self._open(), "centers", name, centre)

    def clear_units(self, power_name: str | None = None) -> None:
        for name in self._names(power_name):
            for kind in ("units", "retreats", "influence"):
                self._open()[kind][name].clear()

    def clear_centers(self, power_name: str | None = None) -> None:
        for name in self._names(power_name):
            self._open()["centers"][name].clear()

    def clear_cache(self) -> None:
        """There is none that could be out of date."""

    build_caches = rebuild_hash = clear_cache

    def _state(self, name: str, note: str, time: int) -> dict[str, Any]:
        board = self._board() if self._phase.endswith("A") else None
        return _past.state(name, note, time, self._held(), board, self._seats)

    def _unit_owner(self, unit: str, coast_required: int = 1) -> Power | None:
        def fits(known: str) -> bool:
            return known == unit or (
                not coast_required and known.partition("/")[0] == unit.partition("/")[0]
            )

        return next(
            (
                self.powers[name]
                for name, own in self._held()["units"].items()
                if any(map(fits, own))
            ),
            None,
        )

    def _occupant(self, site: str, any_coast: int = 0) -> str | None:
        place = site.partition("/")[0] if any_coast else site
        units = (unit for own in self._held()["units"].values() for unit in own)
        return next(
            (unit for unit in units if place in (unit[2:], unit[2:].partition("/")[0])), None
        )

    def _abuts(self, unit_type: str, unit_loc: str, order_type: str, other_loc: str) -> int:
        return self.map.abuts(unit_type, unit_loc, order_type, other_loc)
