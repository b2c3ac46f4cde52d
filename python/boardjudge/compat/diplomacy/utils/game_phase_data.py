"""One phase of a game's history."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from ..engine.message import Message
from . import parsing
from .common import StringableCode
from .jsonable import Jsonable
from .sorted_dict import SortedDict

MESSAGES_TYPE = parsing.IndexedSequenceType(
    parsing.DictType(int, parsing.JsonableClassType(Message), SortedDict.builder(int, Message)),
    "time_sent",
)


class GamePhaseData(Jsonable):
    """`state` is as it was before the orders."""

    model: ClassVar[dict[str, Any]] = {
        "name": str,
        "state": dict,
        "orders": parsing.DictType(str, parsing.OptionalValueType(parsing.SequenceType(str))),
        "results": parsing.DictType(
            str, parsing.SequenceType(parsing.StringableType(StringableCode))
        ),
        "messages": MESSAGES_TYPE,
    }
    name: str
    state: dict[str, Any]
    orders: dict[str, list[str] | None]
    results: dict[str, list[str]]
    messages: SortedDict

    def __init__(
        self,
        name: str,
        state: dict[str, Any],
        orders: Mapping[str, list[str] | None],
        results: Mapping[str, Iterable[str]],
        messages: Any,
    ) -> None:
        """The messages may also be a list, of messages or of their dicts."""
        self.name, self.state = str(name), state
        self.orders = {power: own if own is None else list(own) for power, own in orders.items()}
        self.results = {unit: list(words) for unit, words in results.items()}
        given = messages.values() if isinstance(messages, Mapping) else messages or []
        said = [it if isinstance(it, Message) else Message.from_dict(it) for it in given]
        by_time = {at if it.time_sent is None else it.time_sent: it for at, it in enumerate(said)}
        self.messages = SortedDict(int, Message, by_time)

    @classmethod
    def from_dict(cls, json_dict: dict[str, Any]) -> Any:
        """Orders, results and messages may be left out."""
        orders, results, messages = (
            json_dict.get(key) or {} for key in ("orders", "results", "messages")
        )
        coded = {unit: [StringableCode(it) for it in words] for unit, words in results.items()}
        return cls(json_dict["name"], json_dict["state"], orders, coded, messages)
