"""A game: orders, judging, messages and the history."""

import copy
import secrets
import time
from collections.abc import Iterable, Mapping
from typing import Any

from ..utils.exceptions import DiplomacyException, NotOffered
from ..utils.game_phase_data import GamePhaseData
from ..utils.sorted_dict import SortedDict, View
from . import _holdings, _past, _results
from ._results import unit_of
from ._table import Table, listed
from .map import referee
from .message import GLOBAL, Message
from .power import Power
from .renderer import Renderer

_SOLITAIRE = ["NO_DEADLINE", "CD_DUMMIES", "ALWAYS_WAIT", "SOLITAIRE"]
_DEFAULT_RULES = ["SOLITAIRE", "NO_PRESS", "IGNORE_ERRORS", "POWER_CHOICE"]
_KNOWN_RULES = {
    *_SOLITAIRE,
    *_DEFAULT_RULES,
    *[
        "DONT_SKIP_PHASES",
        "BUILD_ANY",
        "HOLD_WIN",
        "SHARED_VICTORY",
        "NO_CHECK",
        "CIVIL_DISORDER",
        "REAL_TIME",
    ],
    *[
        "PUBLIC_PRESS",
        "NO_OBSERVATIONS",
        "START_MASTER",
        "NO_DIAS",
        "PROPOSE_DIAS",
        "MULTIPLE_POWERS_PER_PLAYER",
    ],
}
_YEARS = 100


def _now() -> int:
    return time.time_ns() // 1000


class Game(Table):
    def __init__(
        self,
        game_id: str | None = None,
        *,
        map_name: str = "standard",
        rules: Iterable[str] | None = None,
        **others: Any,
    ) -> None:
        self.rules = []
        for rule in _DEFAULT_RULES if rules is None else rules:
            self._list_rule(rule)
        super().__init__(str(map_name))
        self.game_id = game_id or secrets.token_urlsafe(12)
        self.win, self.note, self.status = self.map._win, "", "forming"
        self.error: list[str] = []
        self.outcome: list[str] = []
        self.messages = SortedDict(int, Message)
        self.is_game_done = False
        self._history: list[GamePhaseData] = []
        self._submitted: set[str] = set()
        #: Under NO_CHECK: the orders that cannot be followed.
        self._unchecked: dict[str, list[str]] = {}
        for name, value in others.items():
            setattr(self, name, value)

    # Rules and phases

    def _list_rule(self, rule: str) -> None:
        implied = _SOLITAIRE if rule == "SOLITAIRE" else [rule] if rule in _KNOWN_RULES else []
        self.rules += [it for it in implied if it not in self.rules]

    def add_rule(self, rule: str) -> None:
        self._list_rule(rule)
        self._change_referee()

    def remove_rule(self, rule: str) -> None:
        self.rules = [it for it in self.rules if it != rule]
        self._change_referee()

    def _change_referee(self) -> None:
        self._referee, self._is_stale = referee(self.map_name, "BUILD_ANY" in self.rules), True

    def get_current_phase(self) -> str:
        return "COMPLETED" if self.is_game_done else self._phase

    def set_current_phase(self, new_phase: str) -> None:
        name = self.map.phase_abbr(self.map.phase_long(new_phase, new_phase), "")
        if not name:
            raise DiplomacyException(f"{new_phase} is no phase, such as S1901M")
        self.is_game_done = name == "COMPLETED"
        if name[1:-1].isdigit():
            self._phase, self._is_stale = name, True

    @property
    def phase(self) -> str:
        return self.map.phase_long(self.get_current_phase(), "COMPLETED")

    @phase.setter
    def phase(self, phase: str) -> None:
        self.set_current_phase(phase)

    @property
    def current_short_phase(self) -> str:
        return self.get_current_phase()

    @property
    def phase_type(self) -> str:
        return self._phase[-1]

    @property
    def is_game_completed(self) -> bool:
        return self.status == "completed"

    @property
    def is_game_active(self) -> bool:
        return self.status == "active"

    def set_status(self, status: str) -> None:
        self.status = status

    # Orders

    def get_all_possible_orders(self) -> dict[str, list[str]]:
        possible = self._board().possible()
        for place in list(possible) * self.is_game_done + self.map._impassable:
            possible[place] = []
        return possible

    def get_orderable_locations(self, power_name: str | None = None) -> Any:
        board = self._board()
        if power_name is None:
            return {name: board.orderable(index) for name, index in self._indexes.items()}
        return board.orderable(self._indexes[self._name(power_name)])

    def set_orders(
        self,
        power_name: str,
        orders: str | Iterable[str],
        expand: bool = True,
        replace: bool = True,
    ) -> None:
        """An order that cannot be followed is dropped, and `error` says why."""
        name, board, texts = self._name(power_name), self._board(), listed(orders)
        self._submitted.add(name)
        if "NO_CHECK" not in self.rules:
            self.error += board.give(self._indexes[name], texts, replace)
            return
        for text in texts:
            kept = [
                it for it in self._unchecked.get(name, []) if unit_of(it) != unit_of(text.upper())
            ]
            self._unchecked[name] = kept + [
                text.upper() for _ in board.give(self._indexes[name], [text], replace)
            ]

    def get_orders(self, power_name: str | None = None) -> Any:
        orders = {
            it: _past.given(self._board(), self._indexes[it], self._unchecked.get(it, []))
            for it in self._names(power_name)
        }
        return orders if power_name is None else orders.popitem()[1]

    def _has_submitted(self, name: str) -> bool:
        """Once a phase has been judged, so has a power that has nothing to order in the next."""
        if name in self._submitted or self._trail.step is None:
            return name in self._submitted
        if self.is_game_done:
            return self.powers[name].is_eliminated()
        is_out = self.phase_type == "A" and not self.get_centers(name)
        return is_out or not self.get_orderable_locations(name)

    def clear_orders(self, power_name: str | None = None) -> None:
        for name in self._names(power_name):
            self._judges_board.clear_orders(self._indexes[name])
            self._submitted.discard(name)
            self._unchecked.pop(name, None)

    # Judging

    def process(self) -> GamePhaseData:
        """Judges the phase, and goes on to the next in which anybody has something to order."""
        if self.error and "IGNORE_ERRORS" not in self.rules:
            print(*self.error, sep="\n")
        if self.is_game_done:
            return self._close_unjudged()
        board = self._board()
        after, judged = board.judge()
        played = _past.PlayedPhase(
            self._phase,
            self.messages,
            self.note,
            _now(),
            self.map,
            self._seats,
            self._trail,
            board,
            judged,
            self._unchecked,
            self._history[-1] if self._history and self._phase[-1] != "M" else None,
        )
        self._close(played)
        self._move_on((self._phase[-1], judged, after))
        while not (
            self._phase[-1] == "A" and self._ends(board.centre_counts(), after.centre_counts())
        ):
            if not after.is_idle() or "DONT_SKIP_PHASES" in self.rules:
                break
            after, judged = after.judge()
            self._move_on((self._phase[-1], judged, after))
        return played

    def _ends(self, last_year: list[int], counts: list[int]) -> bool:
        """The package's own conditions for stopping, once the year's centres are counted."""
        most = max(counts)
        leaders = [at for at, count in enumerate(counts) if count == most]
        if most >= self.win and (len(leaders) == 1 or "SHARED_VICTORY" in self.rules):
            holds = "HOLD_WIN" in self.rules
            if winners := [
                self._seats[at]
                for at in leaders
                if (last_year[at] >= self.win if holds else last_year[at] < most)
            ]:
                self._finish(winners)
        if not self.is_game_done and int(self._phase[1:-1]) - self.map.first_year + 1 >= _YEARS:
            self.draw()
        return self.is_game_done

    def draw(self, winners: Iterable[str] | None = None) -> tuple[GamePhaseData, GamePhaseData]:
        """Ends the game in favour of these powers, or of all that have a unit."""
        names = [self._name(it) for it in winners or ()] or [
            it for it in self.powers if self.get_units(it)
        ]
        last = self._close_unjudged()
        self._finish(names)
        return last, self.get_phase_data()

    def _finish(self, winners: list[str]) -> None:
        self.outcome, self.note = (
            [self._phase, *winners],
            f"Victory by: {', '.join(it[:3] for it in winners)}",
        )
        self.is_game_done, self.status = True, "completed"

    def _close_unjudged(self) -> GamePhaseData:
        played = GamePhaseData(
            self.get_current_phase(), self.get_state(), self.get_orders(), {}, self.messages
        )
        self.clear_orders()
        self._close(played)
        return played

    def _close(self, played: GamePhaseData) -> None:
        if played.name != "COMPLETED":
            self._history.append(played)
        self.messages, self.error, self._submitted, self._unchecked = (
            SortedDict(int, Message),
            [],
            set(),
            {},
        )

    # States and the history

    def get_state(self) -> dict[str, Any]:
        return self._state(self.get_current_phase(), self.note, _now())

    def set_state(self, state: Mapping[str, Any], clear_history: bool = True) -> None:
        """Whatever the state leaves out stays as it is."""
        if clear_history:
            self._history = []
        self.clear_orders()
        self.note = state.get("note", self.note)
        self.set_current_phase(state.get("name", self.get_current_phase()))
        for name, units in state.get("units", {}).items():
            self.set_units(name, units, reset=True)
        for name, centres in state.get("centers", {}).items():
            self.set_centers(name, centres, reset=True)
        holdings = _holdings.copy(self._held())
        for kind in ("homes", "influence"):
            holdings[kind] |= state.get(kind, {})
        for name, retreats in state.get("retreats", {}).items():
            for unit in retreats.keys() & holdings["retreats"][name].keys():
                # The package saves retreats to occupied provinces after an attack by convoy.
                ends = [it for it in retreats[unit] if not self._occupant(it, any_coast=1)]
                holdings["retreats"][name][unit] = ends
        self._refill(holdings)

    def get_phase_data(self) -> GamePhaseData:
        orders = {
            it: self.get_orders(it) if self._has_submitted(it) else None for it in self.powers
        }
        return GamePhaseData(self.get_current_phase(), self.get_state(), orders, {}, self.messages)

    def set_phase_data(
        self, phase_data: GamePhaseData | list[GamePhaseData], clear_history: bool = True
    ) -> None:
        """The last is the present phase, and the others become the history."""
        if phases := [phase_data] if isinstance(phase_data, GamePhaseData) else phase_data:
            self.set_state({"name": phases[-1].name, **phases[-1].state}, clear_history)
            self._history += phases[:-1]
            self.messages = phases[-1].messages.copy()
            for name, orders in phases[-1].orders.items():
                if orders is not None:
                    self.set_orders(name, orders)

    def extend_phase_history(self, game_phase_data: GamePhaseData) -> None:
        self._history.append(game_phase_data)

    def get_phase_history(
        self,
        from_phase: str | int | None = None,
        to_phase: str | int | None = None,
        game_role: str | None = None,
    ) -> list[GamePhaseData]:
        """From one phase to another, by name or index. With a role, only the messages that it may see."""
        history = self._by_phase(None)
        names: list[str] = list(history)

        def named(end: str | int | None) -> str | None:
            if isinstance(end, int) and names:
                return names[max(min(end, len(names) - 1), -len(names))]
            return _past.PhaseName(end) if isinstance(end, str) else None

        phases: list[GamePhaseData] = history.sub(named(from_phase), named(to_phase))
        if game_role is None:
            return phases
        return [
            GamePhaseData(
                it.name,
                it.state,
                it.orders,
                it.results,
                self.filter_messages(it.messages, game_role),
            )
            for it in phases
        ]

    def get_phase_from_history(
        self, short_phase_name: str, game_role: str | None = None
    ) -> GamePhaseData:
        return self.get_phase_history(short_phase_name, short_phase_name, game_role)[0]

    def _by_phase(self, part: str | None) -> SortedDict:
        return View(
            _past.PhaseName,
            object,
            {_past.PhaseName(it.name): getattr(it, part) if part else it for it in self._history},
        )

    state_history = property(lambda self: self._by_phase("state"))
    order_history = property(lambda self: self._by_phase("orders"))
    result_history = property(lambda self: self._by_phase("results"))
    message_history = property(lambda self: self._by_phase("messages"))

    def get_order_status(
        self, power_name: str | None = None, unit: str | None = None, loc: str | None = None
    ) -> Any:
        """The last phase's results: by power and unit, for one power, for one unit, or as a place's unit and results."""
        last = self._history[-1] if self._history else GamePhaseData("", {"units": {}}, {}, {}, [])
        if unit is not None:
            return list(last.results.get(unit.upper(), []))
        if loc is not None:
            found = (
                it
                for it in last.results.items()
                if it[0][2:].partition("/")[0] == loc.upper().partition("/")[0]
            )
            return next(found, ("", []))
        by_power = {}
        for name in self._names(power_name):
            own = [
                *(it.lstrip("*") for it in last.state["units"].get(name, [])),
                *map(unit_of, last.orders.get(name) or []),
            ]
            by_power[name] = {it: list(last.results[it]) for it in own if it in last.results}
        return by_power if power_name is None else by_power.popitem()[1]

    @property
    def dislodged(self) -> dict[str, str]:
        """By unit: where its attacker came from."""
        last = self._history[-1] if self._history and self.phase_type == "R" else None
        rows = _results.rows(last._judged) if isinstance(last, _past.PlayedPhase) else {}
        return {unit: row.attacker for unit, row in rows.items() if row.attacker}

    # Messages and pictures

    def add_message(self, message: Message) -> int:
        """Returns its time, which is its key in `messages`."""
        if message.time_sent is None:
            message.time_sent = max(_now(), self.messages.last_key() + 1 if self.messages else 0)
        self.messages.put(message.time_sent, message)
        return message.time_sent

    @staticmethod
    def filter_messages(
        messages: Mapping[int, Message],
        game_role: str | Iterable[str],
        timestamp_from: int | None = None,
        timestamp_to: int | None = None,
    ) -> dict[int, Message]:
        roles = listed(game_role)

        def is_seen(message: Message) -> bool:
            if roles == ["observer_type"]:
                return message.for_observer()
            return (
                roles == ["omniscient_type"]
                or message.recipient in (GLOBAL, *roles)
                or message.sender in roles
            )

        return {
            at: messages[at]
            for at in SortedDict(int, Message, messages).sub_keys(timestamp_from, timestamp_to)
            if is_seen(messages[at])
        }

    def render(
        self,
        incl_orders: bool = True,
        incl_abbrev: bool = False,
        output_format: str = "svg",
        output_path: str | None = None,
    ) -> str:
        return Renderer(self).render(incl_orders, incl_abbrev, output_format, output_path)

    # Copies

    def __getstate__(self) -> dict[str, Any]:
        orders = {index: self._judges_board.orders(index) for index in self._indexes.values()}
        made = ("_referee", "_judges_board", "_trail", "powers")
        slots = [it for kind in type(self).__mro__ for it in vars(kind).get("__slots__", ())]
        own = vars(self) | {it: getattr(self, it) for it in slots if hasattr(self, it)}
        extras = {name: vars(power) | {"game": None} for name, power in self.powers.items()}
        return {
            **{key: it for key, it in own.items() if key not in made},
            "_extras": extras,
            "_lists": self._held(),
            "_orders": orders,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        self.powers = {name: Power(self, name) for name in self.map.powers}
        for name, extras in vars(self).pop("_extras").items():
            vars(self.powers[name]).update(extras, game=self)
        self._change_referee()
        self._trail, self._lists = _holdings.Trail(_holdings.copy(state["_lists"])), None
        self._judges_board = self._referee.board(None)
        for index, orders in vars(self).pop("_orders").items():
            if orders:
                self._board().give(index, orders, True)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        """The judged phases are shared."""
        twin = memo[id(self)] = object.__new__(type(self))
        memo[id(self.map)] = self.map
        memo[id(self._history)] = list(self._history)
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def __getattr__(self, name: str) -> Any:
        raise NotOffered(self, name)

    def __str__(self) -> str:
        return "\n".join(
            [
                f"GAME {self.game_id}",
                f"PHASE {self.phase}",
                f"MAP {self.map_name}",
                *(f"RULE {it}" for it in self.rules),
            ]
        )
