"""A game's past phases.

They are kept as records, which copies of the game share. A program gets only copies of their parts,
made when it first asks. It may change those, and from then on they count.
"""

from __future__ import annotations

import copy
from functools import cached_property
from typing import Any

from ..utils.game_phase_data import GamePhaseData
from ..utils.sorted_dict import SortedDict
from ._judgement import Judgement, Record
from .message import Message

PARTS = ("state", "orders", "results", "messages")


def date(name: str) -> tuple[int, ...]:
    """What a phase's name sorts by. The end of the game comes last."""
    if name[1:-1].isdigit():
        return int(name[1:-1]), "SFW".find(name[0]), "MRA".find(name[-1])
    return (10**9 if name == "COMPLETED" else -1,)


class PhaseName(str):
    """Such as `F1901M`. They sort by date."""

    @property
    def value(self) -> str:
        return str(self)

    def __lt__(self, other: str) -> bool:
        return date(self) < date(str(other))

    def __gt__(self, other: str) -> bool:
        return date(self) > date(str(other))

    def __le__(self, other: str) -> bool:
        return not self > other

    def __ge__(self, other: str) -> bool:
        return not self < other


def copied(value: Any) -> Any:
    """As `deepcopy`, but several times as fast on the parts of a phase."""
    kind = type(value)
    if kind is list:
        return [it if isinstance(it, str) else copied(it) for it in value]
    if kind is dict:
        return {key: it if type(it) in (str, int) else copied(it) for key, it in value.items()}
    if kind is SortedDict and value.val_type is Message:
        messages = SortedDict(int, Message)
        dict.update(messages, {time: copy.copy(it) for time, it in value.items()})
        return messages
    return copy.deepcopy(value)


def record_of(phase: GamePhaseData) -> Record:
    return Record(phase.name, *(copied(getattr(phase, part)) for part in PARTS))


class History:
    def __init__(self, records: dict[str, Record | Judgement]) -> None:
        self._records = records
        #: By part: `state_history` or one of its kin, once a program has asked for it.
        self._opened: dict[str, SortedDict] = {}
        #: The states that have been handed out singly, by their records.
        self._lent: dict[Record | Judgement, dict[str, Any]] = {}

    def add(self, record: Record | Judgement) -> None:
        self._records[record.name] = record
        for part, opened in self._opened.items():
            opened.put(PhaseName(record.name), self._hand_out(record, part))

    def clear(self) -> None:
        self._records, self._lent = {}, {}
        for opened in self._opened.values():
            opened.clear()

    def _hand_out(self, record: Record | Judgement, part: str) -> Any:
        if part != "state":
            return copied(getattr(record, part))
        if record not in self._lent:
            self._lent[record] = copied(record.state)
        return self._lent[record]

    def open(self, part: str) -> SortedDict:
        """One part of every phase, by the phase's name."""
        if part not in self._opened:
            own = [it for it in self._records.values() if getattr(it, part) is not None]
            self.replace(part, {it.name: self._hand_out(it, part) for it in own})
        return self._opened[part]

    def replace(self, part: str, by_name: Any) -> None:
        opened = SortedDict(PhaseName, SortedDict if part == "messages" else dict)
        for name in sorted(by_name.keys(), key=lambda it: date(str(it))):
            opened.put(PhaseName(name), by_name[name])
        self._opened[part] = opened

    def names(self) -> list[str]:
        """Those of the phases that have a state, by date."""
        if "state" in self._opened:
            return [str(name) for name in self._opened["state"]]
        own = (
            it for it in self._records.values() if isinstance(it, Judgement) or it.state is not None
        )
        return sorted((it.name for it in own), key=date)

    def phase(self, name: str) -> PastPhase:
        return PastPhase(self, self._records.get(name) or Record(name))

    def read(self, record: Record | Judgement, part: str) -> Any:
        """As in the package, a state is the history's own, and any other part is a copy."""
        is_replaced = self._records.get(record.name, record) is not record
        if is_replaced or record.name not in self._opened.get(part, ()):
            return self._hand_out(record, part)
        value = self._opened[part][record.name]
        return value if part == "state" else copied(value)

    def _settled(self) -> dict[str, Record | Judgement]:
        """The records, with whatever a program has changed."""
        records = dict(self._records)
        changes: dict[str, dict[str, Any]] = {}
        for record, state in self._lent.items() if "state" not in self._opened else ():
            if records.get(record.name) is record and state != record.state:
                changes[record.name] = {"state": state}
        for part, opened in self._opened.items():
            for name in {*records, *map(str, opened)}:
                value = opened.get(name)
                # Messages are equal if their times are, so a changed text would not show.
                if value != getattr(records.get(name), part, None) or (
                    part == "messages" and value
                ):
                    changes.setdefault(name, {})[part] = value
        for name, changed in changes.items():
            parts = {it: getattr(records.get(name), it, None) for it in PARTS if it not in changed}
            records[name] = Record(name, **parts, **copied(changed))
        return records

    def __deepcopy__(self, memo: object) -> History:
        return History(self._settled())

    def __reduce__(self) -> tuple[Any, ...]:
        plain = {
            name: Record(name, *(getattr(record, part) for part in PARTS))
            for name, record in self._settled().items()
        }
        return History, (plain,)


class PastPhase(GamePhaseData):
    """A phase of a history, whose parts are fetched when they are first read."""

    def __init__(self, history: History, record: Record | Judgement) -> None:
        self.name, self._history, self._record = record.name, history, record

    @cached_property
    def state(self) -> dict[str, Any]:  # type: ignore[override]
        return self._history.read(self._record, "state") or {}

    @cached_property
    def orders(self) -> dict[str, Any]:  # type: ignore[override]
        return self._history.read(self._record, "orders") or {}

    @cached_property
    def results(self) -> dict[str, Any]:  # type: ignore[override]
        return self._history.read(self._record, "results") or {}

    @cached_property
    def messages(self) -> SortedDict:  # type: ignore[override]
        return self._history.read(self._record, "messages") or SortedDict(int, Message)

    def __reduce__(self) -> tuple[Any, ...]:
        return GamePhaseData, (self.name, *(getattr(self, part) for part in PARTS))
