"""One power. In a game it is a view of that game, and otherwise it keeps its own values."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from ..utils import parsing, strings
from ..utils.common import timestamp_microseconds
from ..utils.constants import OrderSettings
from ..utils.exceptions import DiplomacyException
from ..utils.jsonable import Jsonable
from ..utils.parsing import DefaultValueType, DictType, OptionalValueType, SequenceType
from ..utils.sorted_dict import SortedDict
from . import _format_1, _holdings
from ._results import unit_of
from ._watched import WatchedDict, WatchedList

if TYPE_CHECKING:
    from .game import Game

_TEXTS = SequenceType(str)
_LISTS = ("units", "centers", "retreats", "influence", "homes")
# The flags of `reinit`.
_ORDERS, _ABBREVIATION, _POSITION = 1, 2, 4


class _Field:
    """An attribute that the game keeps for a power that is seated in it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, power: Power | None, owner: type | None = None) -> Any:
        if power is None:
            return self
        return vars(power)[self.name] if power._table is None else self.read(power._table, power)

    def __set__(self, power: Power, value: Any) -> None:
        if power._table is None:
            vars(power)[self.name] = value
        else:
            self.write(power._table, power, value)

    def read(self, game: Game, power: Power) -> Any:
        raise NotImplementedError

    def write(self, game: Game, power: Power, value: Any) -> None:
        raise NotImplementedError


class _Holding(_Field):
    """A list or a dict of the position, which may be changed in place or replaced."""

    def read(self, game: Game, power: Power) -> Any:
        return game._hand_out()[self.name][power.name]

    def write(self, game: Game, power: Power, value: Any) -> None:
        game._hand_out()[self.name][power.name] = [] if value is None else value


class _Mark(_Field):
    """A value that lasts until the phase ends."""

    def __init__(self, at_first: Callable[[Power], Any]) -> None:
        self.at_first = at_first

    def read(self, game: Game, power: Power) -> Any:
        game._excuse_idle_powers()
        key = power.name, self.name
        return game._marks[key] if key in game._marks else self.at_first(power)

    def write(self, game: Game, power: Power, value: Any) -> None:
        game._marks[power.name, self.name] = value


class _Moves(_Field):
    """In a movement phase: by unit, the rest of its order. Under NO_CHECK the orders are numbered."""

    def read(self, game: Game, power: Power) -> Any:
        orders = {}
        if game._board_phase.endswith("M") and power.name in game._unchecked:
            orders = {f"ORDER {at}": it for at, it in enumerate(game._unchecked[power.name], 1)}
        elif game._board_phase.endswith("M"):
            orders = {unit_of(it): it.split(" ", 2)[2] for it in game.get_orders(power.name)}
        return WatchedDict(orders, _writer(self, game, power))

    def write(self, game: Game, power: Power, value: Any) -> None:
        if game._board_phase.endswith("M"):
            texts = [it if key.startswith("ORDER") else f"{key} {it}" for key, it in value.items()]
            game._replace_orders(power.name, texts)


class _Adjustments(_Field):
    """The orders of any other phase."""

    def read(self, game: Game, power: Power) -> Any:
        orders = [] if game._board_phase.endswith("M") else game._listed_adjustments(power.name)
        return WatchedList(orders, _writer(self, game, power))

    def write(self, game: Game, power: Power, value: Any) -> None:
        if not game._board_phase.endswith("M"):
            game._replace_orders(power.name, list(value))


def _writer(field: _Field, game: Game, power: Power) -> Callable[[Any], None]:
    """Passes on a change to a power's orders, unless their phase has ended."""
    marks = game._marks
    return lambda value: field.write(game, power, value) if game._marks is marks else None


class _Submission(_Field):
    """One of `OrderSettings`."""

    def read(self, game: Game, power: Power) -> Any:
        if not game._has_submitted(power.name):
            return OrderSettings.ORDER_NOT_SET
        has_orders = game.get_orders(power.name)
        return OrderSettings.ORDER_SET if has_orders else OrderSettings.ORDER_SET_EMPTY

    def write(self, game: Game, power: Power, value: Any) -> None:
        game._submitted[power.name] = bool(value)


class Power(Jsonable):
    model: ClassVar[dict[str, Any]] = {
        "abbrev": OptionalValueType(str),
        "adjust": DefaultValueType(_TEXTS, []),
        "centers": DefaultValueType(_TEXTS, []),
        "civil_disorder": DefaultValueType(int, 0),
        "controller": DefaultValueType(DictType(int, str, SortedDict.builder(int, str)), {}),
        "homes": OptionalValueType(_TEXTS),
        "influence": DefaultValueType(_TEXTS, []),
        "name": parsing.PrimitiveType(str),
        "order_is_set": DefaultValueType(parsing.EnumerationType(OrderSettings.ALL_SETTINGS), 0),
        "orders": DefaultValueType(DictType(str, str), {}),
        "retreats": DefaultValueType(DictType(str, _TEXTS), {}),
        "role": DefaultValueType(str, strings.SERVER_TYPE),
        "tokens": DefaultValueType(SequenceType(str, set), ()),
        "units": DefaultValueType(_TEXTS, []),
        "vote": DefaultValueType(
            parsing.EnumerationType(strings.ALL_VOTE_DECISIONS), strings.NEUTRAL
        ),
        "wait": DefaultValueType(bool, True),
    }
    name: str
    role: str = strings.SERVER_TYPE
    goner = 0
    #: The game in which it is seated. A power that a program makes has none, even if it has a `game`.
    _table: Game | None = None

    units = _Holding()
    centers = _Holding()
    retreats = _Holding()
    influence = _Holding()
    homes = _Holding()
    orders = _Moves()
    adjust = _Adjustments()
    order_is_set = _Submission()
    civil_disorder = _Mark(lambda power: 0)
    vote = _Mark(lambda power: strings.NEUTRAL)
    wait = _Mark(lambda power: power._waits_at_first())

    def __init__(self, game: Game | None = None, name: str | None = None, **kwargs: Any) -> None:
        self._game = game
        super().__init__(name=name, **kwargs)
        if not self.controller:
            self.controller.put(timestamp_microseconds(), strings.DUMMY)

    @classmethod
    def _seated(cls, game: Any, name: str) -> Power:
        power = object.__new__(cls)
        power.name, power._game, power._table = name, game, game
        return power

    def _sit_in(self, game: Game) -> None:
        """From now on the game keeps its position and its orders."""
        for key in [it for it in vars(self) if isinstance(vars(Power).get(it), _Field)]:
            del vars(self)[key]
        self._game = self._table = game

    @property
    def game(self) -> Game | None:
        return self._game

    @game.setter
    def game(self, game: Game | None) -> None:
        """If a program has put this power into that game's `powers`, it takes its seat there."""
        self._game = game
        if game is not None and self._table is None and self in game.powers.values():
            game._seat_powers([it for it in game.powers.values() if it._table is None])

    def _extras(self) -> dict[str, Any]:
        """The attributes that it keeps by itself."""
        return {key: it for key, it in vars(self).items() if key not in ("name", "_game", "_table")}

    @cached_property
    def abbrev(self) -> str | None:
        return self.game.map.abbrev.get(self.name, self.name[0]) if self.game else None

    # The position and the orders

    def is_eliminated(self) -> bool:
        if self._table is None:
            return not (self.units or self.centers or self.retreats)
        holdings = self._table._held()
        return not any(holdings[kind][self.name] for kind in ("units", "centers", "retreats"))

    def clear_units(self) -> None:
        self.units, self.retreats, self.influence = [], {}, []

    def clear_centers(self) -> None:
        self.centers = []

    def clear_orders(self) -> None:
        self.orders, self.adjust, self.civil_disorder = {}, [], 0
        self.order_is_set = int(self.is_eliminated())
        self.wait = not self.is_eliminated() and self._waits_at_first()

    def reinit(self, include_flags: int = 6) -> None:
        """Forgets its orders (1), its abbreviation (2) and its position (4), as the flags say."""
        if include_flags & _ABBREVIATION:
            self.abbrev = None
        if include_flags & _POSITION:
            self.clear_units()
            self.clear_centers()
            self.homes = None
        if include_flags & _ORDERS:
            self.clear_orders()
        self.goner = 0

    def initialize(self, game: Game) -> None:
        """Takes from the game's map whichever of its homes, centres and units it lacks."""
        self.game, self.order_is_set = game, OrderSettings.ORDER_NOT_SET
        self.wait = self._waits_at_first()
        self.abbrev = game.map.abbrev.get(self.name, self.name[0])
        opening = _holdings.opening(game.map)
        if not self.units:
            self.influence = opening["influence"].get(self.name, [])
        for kind in ("homes", "centers", "units"):
            setattr(self, kind, getattr(self, kind) or opening[kind].get(self.name, []))

    def merge(self, other_power: Power) -> None:
        """Takes over all the other's units, centres, homes and influence."""
        for kind in _LISTS:
            own, others = getattr(self, kind), getattr(other_power, kind)
            own.update(others) if kind == "retreats" else own.extend(others)
            others.clear()

    def moves_submitted(self) -> Any:
        """True unless the phase is for movement, and it has units but no orders."""
        if self.game is None or self.game.phase_type != "M":
            return 1
        return self.orders or not self.units

    def _waits_at_first(self) -> bool:
        return not (self.game and "REAL_TIME" in self.game.rules and self.is_controlled())

    def does_not_wait(self) -> Any:
        return self.order_is_set and not self.wait

    # Who controls it

    @cached_property
    def controller(self) -> SortedDict:
        """By time: who took it over. `dummy` stands for nobody."""
        since = self.game.timestamp_created if self.game else timestamp_microseconds()
        return SortedDict(int, str, {since: strings.DUMMY})

    def get_controller(self) -> str:
        return str(self.controller.last_value())

    def get_controller_timestamp(self) -> int:
        return int(self.controller.last_key())

    def is_controlled(self) -> bool:
        return self.get_controller() != strings.DUMMY

    def is_dummy(self) -> bool:
        return not self.is_controlled()

    def is_controlled_by(self, username: str | None) -> bool:
        return self.get_controller() == username

    def update_controller(self, username: str, timestamp: int) -> None:
        # Whether it waits was settled when the phase began, under the controller of that time.
        self.wait = self.wait
        self.controller.put(timestamp, username)

    def set_controlled(self, username: str | None) -> None:
        """`None` frees the power. It must be free before somebody else can take it."""
        controller = username or strings.DUMMY
        if self.is_controlled_by(controller):
            return
        if controller == strings.DUMMY:
            self.tokens.clear()
            self.vote = strings.NEUTRAL
        elif self.is_controlled():
            raise DiplomacyException(f"{self.name} is controlled by {self.get_controller()}")
        now = max(timestamp_microseconds(), self.get_controller_timestamp() + 1)
        self.controller.put(now, controller)
        self.wait = self._waits_at_first()

    @cached_property
    def tokens(self) -> set[str]:
        return set()

    def has_token(self, token: str) -> bool:
        return token in self.tokens

    def add_token(self, token: str) -> None:
        self.tokens.add(token)

    def remove_tokens(self, tokens: Iterable[str]) -> None:
        self.tokens.difference_update(tokens)

    def is_player_power(self) -> bool:
        return self.role == self.name

    def is_observer_power(self) -> bool:
        return self.role == strings.OBSERVER_TYPE

    def is_omniscient_power(self) -> bool:
        return self.role == strings.OMNISCIENT_TYPE

    def is_server_power(self) -> bool:
        return self.role == strings.SERVER_TYPE

    # Comparing, copying and showing

    @staticmethod
    def compare(power_1: Power, power_2: Power) -> int:
        """-1, 0 or 1, by their names."""
        return (power_1.name > power_2.name) - (power_1.name < power_2.name)

    def __deepcopy__(self, memo: dict[int, Any]) -> Power:
        """The copy belongs to no game."""
        twin = memo[id(self)] = object.__new__(type(self))
        own = self._extras() | {key: getattr(self, key) for key in Power.model}
        vars(twin).update(copy.deepcopy(own, memo), _game=None)
        return twin

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(_format_1.migrated_power(state) if "game" in state else state)

    def __str__(self) -> str:
        lines = ["", f"{self.name} ({self.role})", f"PLAYER {self.get_controller()}"]
        lines += ["CD"] if self.civil_disorder else []
        lines += [] if self.homes is None else [f"INHABITS {' '.join(self.homes)}"]
        lines += [f"OWNS {' '.join(self.centers)}"] if self.centers else []
        lines += [" ".join([unit, "-->", *ends]) for unit, ends in self.retreats.items()]
        lines += [*self.units, *self.adjust]
        if orders := self.orders:
            texts = [it if key.startswith("ORDER") else f"{key} {it}" for key, it in orders.items()]
            lines += ["ORDERS", *texts, ""]
        return "\n".join(lines)
