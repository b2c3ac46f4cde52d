"""The part of a game that keeps its messages, and gives and takes its states and past phases."""

from collections.abc import Iterable, Mapping
from typing import Any

from .... import _native
from ..utils import strings
from ..utils.common import timestamp_microseconds
from ..utils.exceptions import GamePhaseException, MapPowerException
from ..utils.game_phase_data import GamePhaseData
from ..utils.sorted_dict import SortedDict
from ._history import History, PhaseName, copied, date, record_of
from ._holdings import province
from ._judgement import Moment
from ._players import Players, require
from ._table import listed
from .message import GLOBAL, Message


def _history_of(part: str) -> property:
    return property(
        lambda game: game._past_phases.open(part),
        lambda game, by_name: game._past_phases.replace(part, by_name),
        doc=f"The {part} of each past phase, by its name.",
    )


class Archive(Players):
    note = ""
    timestamp_created: int
    _past_phases: History
    #: This phase's messages. Most phases have none, and then nobody asks.
    _said: SortedDict | None = None
    _phase_wrapper_type = PhaseName

    state_history = _history_of("state")
    order_history = _history_of("orders")
    result_history = _history_of("results")
    message_history = _history_of("messages")

    # Messages

    @property
    def messages(self) -> SortedDict:
        if self._said is None:
            self._said = SortedDict(int, Message)
        return self._said

    @messages.setter
    def messages(self, messages: SortedDict) -> None:
        self._said = messages

    def _take_messages(self) -> SortedDict:
        """Returns a copy, and empties `messages` in place, since a program may hold on to it."""
        said: SortedDict = copied(self.messages)
        self.messages.clear()
        return said

    def add_message(self, message: Message) -> int:
        """Returns its time, which is its key in `messages`."""
        require(isinstance(message, Message), f"{message!r} is no Message")
        if message.time_sent is None:
            require(self.is_server_game(), "only a game in the role of server gives a time")
            if message.phase != self.get_current_phase():
                raise GamePhaseException(self.get_current_phase(), message.phase)
            earliest = self.messages.last_key() + 1 if self.messages else 0
            message.time_sent = max(timestamp_microseconds(), earliest)
        self.messages.put(message.time_sent, message)
        return message.time_sent

    def _from_player(self, recipient: str, body: str) -> Message:
        require(self.is_player_game(), "only a game in the role of a power writes messages")
        phase = self.get_current_phase()
        return Message(sender=self.role, recipient=recipient, phase=phase, message=body)

    def new_global_message(self, body: str) -> Message:
        return self._from_player(GLOBAL, body)

    def new_power_message(self, recipient: str, body: str) -> Message:
        message = self._from_player(recipient, body)
        if not self.has_power(recipient):
            raise MapPowerException(recipient)
        return message

    @classmethod
    def filter_messages(
        cls,
        messages: Mapping[int, Message],
        game_role: str | Iterable[str],
        timestamp_from: int | None = None,
        timestamp_to: int | None = None,
    ) -> dict[int, Message]:
        """Those that a role, or any of several powers, may see."""
        powers = listed(game_role)

        def is_seen(message: Message) -> bool:
            if game_role == strings.OBSERVER_TYPE:
                return message.for_observer()
            return (
                game_role == strings.OMNISCIENT_TYPE
                or message.recipient in (GLOBAL, *powers)
                or message.sender in powers
            )

        times = SortedDict(int, Message, messages).sub_keys(timestamp_from, timestamp_to)
        return {time: messages[time] for time in times if is_seen(messages[time])}

    # The present phase

    def _present_moment(self, name: str, board: _native.Board | None) -> Moment:
        now = timestamp_microseconds()
        return Moment(name, self.note, now, self._layout, board, self._builds_anywhere, self._marks)

    def get_state(self) -> dict[str, Any]:
        board = self._current_board() if self.phase_type == "A" else None
        return self._present_moment(self.get_current_phase(), board).state(self._held())

    def set_state(self, state: Mapping[str, Any], clear_history: bool = True) -> None:
        """Whatever the state leaves out stays as it is."""
        if clear_history:
            self._clear_history()
        if state.get("map", self.map_name) != self.map_name:
            raise RuntimeError(f"the state is of the map {state['map']}, and not {self.map_name}")
        self.clear_orders()
        if "rules" in state:
            self._replace_rules(state["rules"])
        self.note = state.get("note", self.note)
        if state.get("name"):
            self.set_current_phase(state["name"])
        for name, units in state.get("units", {}).items():
            self.set_units(name, units, reset=True)
        for name, centres in state.get("centers", {}).items():
            self.set_centers(name, centres, reset=True)

        holdings = self._hand_out()
        taken = {province(unit) for own in holdings["units"].values() for unit in own}
        for name, power in self.powers.items():
            for kind in ("homes", "influence"):
                if name in state.get(kind, {}):
                    holdings[kind][name] = list(state[kind][name] or ())
            for unit, ends in state.get("retreats", {}).get(name, {}).items():
                if unit in holdings["retreats"][name]:
                    # The package saves retreats to occupied provinces after an attack by convoy.
                    holdings["retreats"][name][unit] = [
                        end
                        for end in ends
                        if self.map.abuts(unit[0], unit[2:], "-", end)
                        and end.partition("/")[0] not in taken
                    ]
            power.civil_disorder = state.get("civil_disorder", {}).get(name, 0)

    def get_phase_data(self) -> GamePhaseData:
        orders = {
            name: self.get_orders(name) if self._has_submitted(name) else None
            for name in self.powers
        }
        return GamePhaseData(self.get_current_phase(), self.get_state(), orders, {}, self.messages)

    def set_phase_data(
        self, phase_data: GamePhaseData | list[GamePhaseData], clear_history: bool = True
    ) -> None:
        """The last is the present phase, and the others are added to the history."""
        if not phase_data:
            return
        *past, present = [phase_data] if isinstance(phase_data, GamePhaseData) else phase_data
        # The phases may be this game's own, which the new state clears.
        records, last = [record_of(it) for it in past], record_of(present)
        self.set_state({"name": last.name, **(last.state or {})}, clear_history)
        for record in records:
            self._past_phases.add(record)
        self._said = last.messages
        for name, orders in (last.orders or {}).items():
            if orders is not None:
                self._give_orders(self._power_key(name), listed(orders), True)

    # The past

    def _clear_history(self) -> None:
        self._past_phases.clear()

    def extend_phase_history(self, game_phase_data: GamePhaseData) -> None:
        name = game_phase_data.name
        require(name not in self._past_phases.names(), f"the history has {name} already")
        self._past_phases.add(record_of(game_phase_data))

    def get_phase_history(
        self,
        from_phase: str | int | None = None,
        to_phase: str | int | None = None,
        game_role: str | None = None,
    ) -> list[GamePhaseData]:
        """From one phase to another, by name or index. With a role, only the messages that it may see."""
        names = self._past_phases.names()

        def named(end: str | int | None) -> str | None:
            if isinstance(end, int):
                return names[end] if -len(names) <= end < len(names) else None
            return end and str(end)

        first, last = named(from_phase), named(to_phase)
        if first and last and date(first) > date(last):
            raise IndexError(f"{first} is later than {last}")
        phases: list[GamePhaseData] = [
            self._past_phases.phase(name)
            for name in names
            if not (first and date(name) < date(first)) and not (last and date(name) > date(last))
        ]
        for phase in phases if game_role else ():
            seen = self.filter_messages(phase.messages, game_role or ())
            phase.messages = SortedDict(int, Message, seen)
        return phases

    def get_phase_from_history(
        self, short_phase_name: str, game_role: str | None = None
    ) -> GamePhaseData:
        if phases := self.get_phase_history(short_phase_name, short_phase_name, game_role):
            return phases[0]
        raise IndexError(f"the history has no phase {short_phase_name}")

    def phase_history_from_timestamp(self, timestamp: int) -> list[GamePhaseData]:
        """From the first phase that was judged, or had a message, at this time or later."""
        phases = self.get_phase_history()
        for index, phase in enumerate(phases):
            if max([phase.state["timestamp"], *phase.messages]) >= timestamp:
                return phases[index:]
        return []

    def get_latest_timestamp(self) -> int:
        judged = [phase.state["timestamp"] for phase in self.get_phase_history(-1)]
        return int(max([self.timestamp_created, *judged, *self.messages]))

    def get_order_status(
        self, power_name: str | None = None, unit: str | None = None, loc: str | None = None
    ) -> Any:
        """The last phase's results, by power and by each unit that it had when that phase began.

        They may be narrowed to one power or one unit. For a place it returns its unit and the results.
        """
        last = (self.get_phase_history(-1) or [GamePhaseData("", {}, {}, {}, {})])[0]
        if unit:
            return last.results.get(unit, [])
        if loc:
            found = (it for it in last.results.items() if it[0][2:5] == loc[:3])
            return next(found, (loc, []))
        by_power = {}
        for name in self._power_keys(power_name):
            own = [it.lstrip("*") for it in last.state.get("units", {}).get(name, [])]
            by_power[name] = {it: list(last.results.get(it, [])) for it in own}
        return by_power if power_name is None else by_power.popitem()[1]
