"""One phase of a game's history."""

from collections.abc import Mapping
from typing import Any

from ..engine.message import Message
from .sorted_dict import SortedDict


class GamePhaseData:
    """`state` is as it was before the orders."""

    name: str
    state: dict[str, Any]
    orders: dict[str, list[str] | None]
    results: dict[str, list[str]]
    messages: SortedDict

    def __init__(
        self,
        name: str,
        state: dict[str, Any],
        orders: dict[str, list[str] | None],
        results: dict[str, list[str]],
        messages: Any,
    ) -> None:
        given = messages.values() if isinstance(messages, Mapping) else messages or []
        said = [it if isinstance(it, Message) else Message.from_dict(it) for it in given]
        self.name, self.state, self.orders, self.results = str(name), state, orders, results
        self.messages = SortedDict(int, Message)
        for at, message in enumerate(said):
            self.messages.put(at if message.time_sent is None else message.time_sent, message)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "state": self.state,
            "orders": self.orders,
            "results": {unit: [str(it) for it in words] for unit, words in self.results.items()},
            "messages": [message.to_dict() for message in self.messages.values()],
        }

    @staticmethod
    def from_dict(json_dict: Mapping[str, Any]) -> "GamePhaseData":
        orders, results, messages = (
            json_dict.get(key) or {} for key in ("orders", "results", "messages")
        )
        return GamePhaseData(json_dict["name"], json_dict["state"], orders, results, messages)

    def __reduce__(self) -> tuple[Any, ...]:
        return GamePhaseData, (self.name, self.state, self.orders, self.results, self.messages)
