"""The part of a game that is its position: the judge's board, and the lists that programs read and write."""

from collections.abc import Iterable
from typing import Any, ClassVar

from .... import _native
from ..utils import errors
from ..utils.common import StringableCode
from ..utils.exceptions import DiplomacyException, MapPowerException
from . import _holdings, _zobrist
from ._holdings import Holdings, Step, province
from ._layout import layout
from ._rules import Rules
from .map import referee
from .power import Power


def listed(items: str | Iterable[str] | None) -> list[str]:
    return [items] if isinstance(items, str) else list(filter(None, items or ()))


class _Tables(dict[str, Any]):
    """By a map's name. Each is drawn when it is first asked for."""

    def __missing__(self, map_name: str) -> Any:
        return self.setdefault(map_name, _zobrist.tables(map_name))


class Table(Rules):
    zobrist_tables: ClassVar[dict[str, Any]] = _Tables()
    map_name: str
    is_game_done = False
    #: False once `set_current_phase` has been given `COMPLETED`.
    _has_phase_type = True

    def _lay_table(self) -> None:
        """Sets up the opening position of `map_name`."""
        self._layout = layout(self.map_name)
        self.map, self._seat_indexes = self._layout.map, self._layout.indexes
        for rule in self.map.rules:
            self.add_rule(rule)
        self.powers = {name: Power._seated(self, name) for name in self._seat_indexes}
        self._builds_anywhere = "BUILD_ANY" in self.rules
        self._judges_board = referee(self.map_name, self._builds_anywhere).board(None)
        #: The board's phase, even when the game is over.
        self._board_phase = self._layout.first_phase
        self._trail = _holdings.Trail(None)
        #: The lists that have been handed out. If they come to differ from the trail's, they count.
        self._open_lists: Holdings | None = None
        self._is_stale = False

    # The lists and the board

    def _trail_lists(self) -> Holdings:
        return self._trail.holdings(self.map, self._layout.seats)

    def _held(self) -> Holdings:
        return self._open_lists or self._trail_lists()

    def _hand_out(self) -> Holdings:
        self._open_lists = self._open_lists or _holdings.copy(self._held())
        return self._open_lists

    def _current_board(self) -> _native.Board:
        """The judge's board, which is made again if a program has changed what it stands for."""
        if (
            self._is_stale
            or ("BUILD_ANY" in self.rules) != self._builds_anywhere
            or (self._open_lists and self._open_lists != self._trail_lists())
        ):
            old, holdings = self._judges_board, _holdings.copy(self._held())
            builds_anywhere = "BUILD_ANY" in self.rules
            board = self._layout.board(builds_anywhere, self._board_phase, holdings)
            for index in (
                self._seat_indexes.values() if old.phase()[-1] == board.phase()[-1] else ()
            ):
                board.give(index, [it.removeprefix("VOID ") for it in old.orders(index)], True)
            self._judges_board, self._builds_anywhere = board, builds_anywhere
            self._trail, self._is_stale = _holdings.Trail(holdings), False
        return self._judges_board

    def _move_on(self, step: Step) -> None:
        self._judges_board, self._trail = step[2], _holdings.Trail(None, self._trail, step)
        phase = step[2].phase()
        self._board_phase = phase if len(phase) > 5 else phase[0] + phase[1:].zfill(5)
        if self._open_lists:
            _holdings.refill(self._open_lists, self._trail_lists())

    # The phase

    def get_current_phase(self) -> str:
        return "COMPLETED" if self.is_game_done else self._board_phase

    def set_current_phase(self, new_phase: str) -> None:
        name = self.map.phase_abbr(self.map.phase_long(new_phase, new_phase), "")
        if not name:
            raise DiplomacyException(f"{new_phase} is no phase, such as S1901M")
        self.is_game_done, self._has_phase_type = name == "COMPLETED", name != "COMPLETED"
        if name[1:-1].isdigit():
            self._board_phase, self._is_stale = name, True

    @property
    def phase(self) -> str:
        return "COMPLETED" if self.is_game_done else self.map.phase_long(self._board_phase)

    @phase.setter
    def phase(self, phase: str) -> None:
        self.set_current_phase(phase)
        self._has_phase_type = True

    @property
    def current_short_phase(self) -> str:
        return self.get_current_phase()

    @property
    def phase_type(self) -> str | None:
        return self._board_phase[-1] if self._has_phase_type else None

    @phase_type.setter
    def phase_type(self, kind: str | None) -> None:
        """Programs set it beside `phase`, from which it follows here."""

    # Powers

    def _power_key(self, power_name: str) -> str:
        if (name := power_name.upper()) in self.powers:
            return name
        raise MapPowerException(f"{power_name}; there are {', '.join(self.powers)}")

    def _power_keys(self, power_name: str | None) -> list[str]:
        return list(self.powers) if power_name is None else [self._power_key(power_name)]

    def get_power(self, power_name: str | None) -> Power | None:
        return self.powers.get(power_name) if power_name else None

    def has_power(self, power_name: str) -> bool:
        return power_name in self.powers

    def get_map_power_names(self) -> Iterable[str]:
        return self.powers.keys()

    # Units and centres

    def get_units(self, power_name: str | None = None) -> Any:
        held = self._held()
        units = {name: _holdings.starred(held, name) for name in self._power_keys(power_name)}
        return units if power_name is None else units.popitem()[1]

    def get_centers(self, power_name: str | None = None) -> Any:
        owned = self._held()["centers"]
        centres = {name: list(owned[name]) for name in self._power_keys(power_name)}
        return centres if power_name is None else centres.popitem()[1]

    def set_units(self, power_name: str, units: str | Iterable[str], reset: bool = False) -> None:
        """Each takes the place of any unit there. One with a `*` is dislodged.

        One that cannot stand in its place is left out, and `error` says so.
        """
        name, holdings, given = power_name.upper(), self._hand_out(), listed(units)
        if name not in self.powers:
            return
        if reset:
            self.clear_units(name)
        for text in map(str.upper, given):
            unit, kind = text.lstrip("*"), "retreats" if text.startswith("*") else "units"
            if len(unit.split()) != 2 or not self.map.is_valid_unit(unit):
                cause = f"{text} cannot stand on the map {self.map_name}"
                self.error.append(StringableCode(errors.MAP_INVALID_UNIT.code, cause))
                continue
            place = province(unit)
            for own in holdings[kind].values():
                for other in [it for it in own if place in it and province(it) == place]:
                    own.pop(other) if kind == "retreats" else own.remove(other)
            if kind == "retreats":
                holdings[kind][name][unit] = []
            else:
                holdings[kind][name].append(unit)
                _holdings.claim(holdings, "influence", name, place)
        if self.phase_type == "R":
            self._open_all_retreats()

    def _open_all_retreats(self) -> None:
        """Lets each dislodged unit retreat to any vacant place that it can reach."""
        holdings = self._hand_out()
        taken = {province(unit) for own in holdings["units"].values() for unit in own}
        for own in holdings["retreats"].values():
            for unit in own:
                own[unit] = [
                    end
                    for end in map(str.upper, self.map.abut_list(unit[2:], True))
                    if self.map.abuts(unit[0], unit[2:], "-", end)
                    and end.partition("/")[0] not in taken
                ]

    def set_centers(
        self, power_name: str, centers: str | Iterable[str], reset: bool = False
    ) -> None:
        """A place that is no supply centre is ignored."""
        name, given = power_name.upper(), listed(centers)
        if name not in self.powers:
            return
        if reset:
            self.clear_centers(name)
        for centre in map(str.upper, given):
            if centre in self.map.scs:
                _holdings.claim(self._hand_out(), "centers", name, centre)

    def _powers_called(self, power_name: str | None) -> list[Power]:
        """All for `None`, and none for a name that is no power's."""
        powers = self.powers.values()
        return [it for it in powers if power_name is None or it.name == power_name.upper()]

    def clear_units(self, power_name: str | None = None) -> None:
        for power in self._powers_called(power_name):
            power.clear_units()

    def clear_centers(self, power_name: str | None = None) -> None:
        for power in self._powers_called(power_name):
            power.clear_centers()

    # The package has to be told when its hash and its caches are out of date. Here they never are.

    @property
    def zobrist_hash(self) -> int:
        return _zobrist.digest(self._layout.name, self._held())

    @zobrist_hash.setter
    def zobrist_hash(self, value: int) -> None:
        """It follows from the position."""

    def get_hash(self) -> str:
        return str(self.zobrist_hash)

    def rebuild_hash(self) -> str:
        return self.get_hash()

    def update_hash(
        self,
        power: str,
        unit_type: str = "",
        loc: str = "",
        is_dislodged: bool = False,
        is_center: bool = False,
        is_home: bool = False,
    ) -> None:
        """Does nothing, since the hash is worked out when it is read."""

    def clear_cache(self) -> None:
        """Does nothing, since no cache can be out of date."""

    def build_caches(self) -> None:
        """Does nothing, since no cache has to be built."""
