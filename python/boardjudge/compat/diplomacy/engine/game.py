"""A game: how it begins, is judged, ends and is copied. Its base classes have the rest."""

import copy
import secrets
from collections.abc import Iterable
from typing import Any, ClassVar

from ..utils import parsing, strings
from ..utils.common import StringableCode, timestamp_microseconds
from ..utils.constants import DEFAULT_GAME_RULES
from ..utils.exceptions import NaturalIntegerException
from ..utils.game_phase_data import MESSAGES_TYPE, GamePhaseData
from ..utils.order_results import (
    BOUNCE,
    CUT,
    DISBAND,
    DISLODGED,
    DISRUPTED,
    MAYBE,
    NO_CONVOY,
    OK,
    VOID,
)
from ..utils.parsing import DefaultValueType, DictType, OptionalValueType, SequenceType
from ..utils.sorted_dict import SortedDict
from . import _format_1, _holdings
from ._history import History, PastPhase, record_of
from ._judgement import Judgement
from ._map_words import COAST, LOCATION, MOVE_SEP, ORDER, OTHER, POWER, UNDETERMINED, UNIT
from ._orders import LOGGER
from ._workings import Workings
from .map import Map, referee
from .message import GLOBAL, Message
from .power import Power
from .renderer import Renderer

# Programs import the others from here too.
__all__ = [
    "BOUNCE",
    "COAST",
    "CUT",
    "DISBAND",
    "DISLODGED",
    "DISRUPTED",
    "GLOBAL",
    "LOCATION",
    "LOGGER",
    "MAYBE",
    "MOVE_SEP",
    "NO_CONVOY",
    "OK",
    "ORDER",
    "OTHER",
    "POWER",
    "UNDETERMINED",
    "UNIT",
    "VOID",
    "Game",
    "GamePhaseData",
    "Map",
    "Message",
    "Power",
    "Renderer",
]  # fmt: skip

_YEARS = 100
_NO_MESSAGES = SortedDict(int, Message)
_TEXTS = SequenceType(str)
_CODES = SequenceType(parsing.StringableType(StringableCode))
_OBSERVER_LEVELS = [strings.MASTER_TYPE, strings.OBSERVER_TYPE, strings.OMNISCIENT_TYPE]
#: The keywords that the opening overrides, unless the powers are given too.
_OF_THE_POSITION = ("note", "phase", "victory", "win", "zobrist_hash")


class Game(Workings):
    model: ClassVar[dict[str, Any]] = {
        "controlled_powers": OptionalValueType(_TEXTS),
        "daide_port": OptionalValueType(int),
        "deadline": DefaultValueType(int, 300),
        "error": DefaultValueType(_CODES, []),
        "game_id": OptionalValueType(str),
        "map_name": DefaultValueType(str, "standard"),
        "message_history": DefaultValueType(DictType(str, MESSAGES_TYPE), {}),
        "messages": DefaultValueType(MESSAGES_TYPE, []),
        "meta_rules": DefaultValueType(_TEXTS, []),
        "n_controls": OptionalValueType(int),
        "no_rules": DefaultValueType(SequenceType(str, set), []),
        "note": DefaultValueType(str, ""),
        "observer_level": OptionalValueType(parsing.EnumerationType(_OBSERVER_LEVELS)),
        "order_history": DefaultValueType(
            DictType(str, DictType(str, OptionalValueType(_TEXTS))), {}
        ),
        "outcome": DefaultValueType(_TEXTS, []),
        "phase": DefaultValueType(str, ""),
        "phase_abbr": DefaultValueType(str, ""),
        "powers": DefaultValueType(DictType(str, parsing.JsonableClassType(Power)), {}),
        "registration_password": OptionalValueType(str),
        "result_history": DefaultValueType(DictType(str, DictType(str, _CODES)), {}),
        "role": DefaultValueType(str, strings.SERVER_TYPE),
        "rules": DefaultValueType(_TEXTS, ()),
        "state_history": DefaultValueType(DictType(str, dict), {}),
        "status": DefaultValueType(
            parsing.EnumerationType(strings.ALL_GAME_STATUSES), strings.FORMING
        ),
        "timestamp_created": OptionalValueType(int),
        "victory": DefaultValueType(SequenceType(int), []),
        "win": DefaultValueType(int, 0),
        "zobrist_hash": DefaultValueType(int, 0),
    }
    phase_abbr = ""
    renderer: Renderer | None = None

    # Beginning

    def __init__(self, game_id: str | None = None, **kwargs: Any) -> None:
        """The keywords are the keys of `model`, such as `map_name` and `rules`. Others are ignored."""
        rules = kwargs.pop("rules", None)
        given = self._checked_keywords({"game_id": game_id, **kwargs})
        self.game_id = given.pop("game_id") if "game_id" in given else secrets.token_urlsafe(12)
        self.timestamp_created = given.pop("timestamp_created", None) or timestamp_microseconds()
        self.map_name = given.pop("map_name", "standard")
        self.error = given.pop("error", [])
        self.no_rules = given.pop("no_rules", set())
        self.meta_rules, self.outcome = [], list[str]()
        self._replace_rules(DEFAULT_GAME_RULES if rules is None else rules)
        self._past_phases = History({})
        self._begin_game()

        powers = given.pop("powers", None)
        for key, value in given.items():
            if key not in _OF_THE_POSITION or (powers and value):
                setattr(self, key, value)
        if powers:
            self._seat_powers(powers.values())
        if "NO_DEADLINE" in self.rules:
            self.deadline = 0
        if "SOLITAIRE" in self.rules:
            self.n_controls = 0
        elif self.n_controls == 0:
            self.add_rule("SOLITAIRE")

    def _checked_keywords(self, keywords: dict[str, Any]) -> dict[str, Any]:
        """Those that have values, and all that a subclass has added to the model."""
        model = {
            key: kind
            for key, kind in self.get_model().items()
            if keywords.get(key) is not None or key not in Game.model
        }
        if keywords.get("map_name") is not None:
            keywords["map_name"] = str(keywords["map_name"])
        given = {key: keywords.get(key) for key in model}
        parsing.validate_data(given, model)
        for key in ("deadline", "n_controls"):
            if (given.get(key) or 0) < 0:
                raise NaturalIntegerException(key)
        return parsing.update_data(given, model)

    def _begin_game(self) -> None:
        self._lay_table()
        self._begin_phase(None)
        self.victory = list(self.map.victory or [self.map._win])
        self.win = self.victory[0]

    def _seat_powers(self, powers: Iterable[Power]) -> None:
        """Takes the position, and then the orders, from powers that belong to no game."""
        fields = {
            self._power_key(it.name): {key: copy.copy(getattr(it, key)) for key in Power.model}
            for it in powers
        }
        for power in self.powers.values():
            power._sit_in(self)
        orders = ("orders", "adjust", "order_is_set")
        for keys in ([it for it in Power.model if it not in orders], orders):
            for name, own in fields.items():
                for key in keys:
                    setattr(self.powers[name], key, own[key])

    def load_map(self, reinit_powers: bool = True) -> None:
        """If `map_name` has been changed, sets up the opening position of that map."""
        if self.map_name != self._layout.name:
            self._last_judged = self._last_autumn = None
            self._begin_game()

    # Judging and ending

    def process(self) -> GamePhaseData:
        """Judges the phase, and goes on to the next in which anybody has something to order."""
        if self.error and "IGNORE_ERRORS" not in self.rules:
            print(*self.error, sep="\n")
        if self.is_game_done:
            return self._close_unjudged()
        board, name = self._current_board(), self._board_phase
        after, judged = board.judge()
        judgement = Judgement(
            name,
            self._take_messages() if self._said else _NO_MESSAGES,
            self._present_moment(name, board),
            self._trail,
            board,
            judged,
            self._unchecked,
            None if name[-1] == "M" else self._last_judged,
        )
        self._past_phases.add(judgement)
        self._last_judged, self.error = judgement, []
        self._move_on((name[-1], judged, after))
        while True:
            if self._board_phase[-1] == "A":
                self._last_autumn = judgement, self._trail
                self._end_if_due(board.centre_counts(), after.centre_counts())
            if self.is_game_done or not after.is_idle() or "DONT_SKIP_PHASES" in self.rules:
                break
            after, judged = after.judge()
            self._move_on((self._board_phase[-1], judged, after))
        self._begin_phase(after)
        return PastPhase(self._past_phases, judgement)

    def _end_if_due(self, last_year: list[int], counts: list[int]) -> None:
        """The package's own conditions for stopping, once the year's centres are counted."""
        most = max(counts)
        if most >= self.win and (counts.count(most) == 1 or "SHARED_VICTORY" in self.rules):
            holds = "HOLD_WIN" in self.rules
            if winners := [
                name
                for name, at in self._seat_indexes.items()
                if counts[at] == most
                and (last_year[at] >= self.win if holds else last_year[at] < most)
            ]:
                self._finish(winners)
        years = int(self._board_phase[1:-1]) - self.map.first_year + 1
        if not self.is_game_done and years >= _YEARS:
            self.draw()

    def draw(self, winners: Iterable[str] | None = None) -> tuple[GamePhaseData, GamePhaseData]:
        """Ends the game in favour of these powers, or of all that have a unit."""
        names = [self._power_key(it) for it in winners or ()]
        self.clear_orders()
        last = self._close_unjudged()
        self._finish(names or [name for name in self.powers if self.get_units(name)])
        return last, GamePhaseData(self.get_current_phase(), self.get_state(), {}, {}, {})

    def _finish(self, victors: list[str]) -> None:
        self.outcome = [self.get_current_phase(), *victors]
        self.note = f"Victory by: {', '.join(it[:3] for it in victors)}"
        self.is_game_done, self.status = True, strings.COMPLETED

    def _close_unjudged(self) -> GamePhaseData:
        name = self.get_current_phase()
        phase = GamePhaseData(name, self.get_state(), self.get_orders(), {}, self._take_messages())
        self._past_phases.add(record_of(phase))
        self.error = []
        self.clear_orders()
        self.clear_vote()
        return self._past_phases.phase(name)

    # Showing

    def render(
        self,
        incl_orders: bool = True,
        incl_abbrev: bool = False,
        output_format: str = "svg",
        output_path: str | None = None,
    ) -> str:
        self.renderer = self.renderer or Renderer(self)
        return self.renderer.render(incl_orders, incl_abbrev, output_format, output_path)

    def __str__(self) -> str:
        lines = [f"GAME {self.game_id}", f"PHASE {self.phase}", f"MAP {self.map_name}"]
        lines += [f"RULE {it}" for it in self.rules if it not in self.meta_rules]
        lines += [f"RULE !{it}" for it in sorted(self.no_rules) if it not in self.meta_rules]
        return "\n".join(lines)

    # Copies

    def _attributes(self) -> dict[str, Any]:
        """All but the powers and the renderer, with those that a subclass keeps in slots."""
        slots = [it for kind in type(self).__mro__ for it in vars(kind).get("__slots__", ())]
        own = vars(self) | {it: getattr(self, it) for it in slots if hasattr(self, it)}
        return {key: it for key, it in own.items() if key not in ("powers", "renderer")}

    @property
    def _slots(self) -> list[str]:
        """For programs that copy a game attribute by attribute."""
        return [*self._attributes(), "powers", "renderer"]

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        twin = memo[id(self)] = object.__new__(type(self))
        twin.powers = {name: Power._seated(twin, name) for name in self.powers}
        memo[id(self.powers)] = twin.powers
        memo.update({id(power): twin.powers[name] for name, power in self.powers.items()})
        for shared in (self.map, self._seat_indexes, self._last_autumn):
            memo[id(shared)] = shared
        if self._open_lists:
            memo[id(self._open_lists)] = _holdings.copy(self._open_lists)
        for key, value in self._attributes().items():
            setattr(twin, key, copy.deepcopy(value, memo))
        for name, power in self.powers.items():
            vars(twin.powers[name]).update(copy.deepcopy(power._extras(), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """The judge's boards cannot be pickled, so they are made again from lists and texts."""
        self._excuse_idle_powers()
        board, autumn = self._judges_board, self._last_autumn
        if autumn:
            autumn = autumn[0], _holdings.Trail(autumn[1].holdings(self.map, self._layout.seats))
        return self._attributes() | {
            "_trail": _holdings.Trail(_holdings.copy(self._held())),
            "_open_lists": None,
            "_last_autumn": autumn,
            "_past_phases": copy.deepcopy(self._past_phases),
            "_judges_board": {index: board.orders(index) for index in self._seat_indexes.values()},
            "powers": {name: power._extras() for name, power in self.powers.items()},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if _format_1.is_pickled_game(state):
            state = _format_1.migrated_game(state, Game)
        for key, value in state.items():
            setattr(self, key, value)
        self.powers = {name: Power._seated(self, name) for name in state["powers"]}
        for name, extras in state["powers"].items():
            vars(self.powers[name]).update(extras)
        self._judges_board, self._is_stale = referee(self._layout.name, False).board(None), True
        for index, orders in state["_judges_board"].items():
            if orders:
                self._current_board().give(index, [it.removeprefix("VOID ") for it in orders], True)
