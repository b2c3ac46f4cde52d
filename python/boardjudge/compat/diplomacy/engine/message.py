"""What powers say to each other."""

from functools import total_ordering
from typing import Any, ClassVar

from ..utils import parsing
from ..utils.jsonable import Jsonable

SYSTEM = "SYSTEM"
GLOBAL = "GLOBAL"
OBSERVER = "OBSERVER"
OMNISCIENT = "OMNISCIENT"


@total_ordering
class Message(Jsonable):
    """As in the package, messages are compared by their times alone."""

    model: ClassVar[dict[str, Any]] = {
        "sender": str,
        "recipient": str,
        "time_sent": parsing.OptionalValueType(int),
        "phase": str,
        "message": str,
    }
    sender: str
    recipient: str
    #: In microseconds. `add_message` sets it.
    time_sent: int | None
    phase: str
    message: str

    def is_global(self) -> bool:
        return self.recipient == GLOBAL

    def for_observer(self) -> bool:
        return self.recipient in (GLOBAL, OBSERVER)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.time_sent == other.time_sent

    def __lt__(self, other: "Message") -> bool:
        return (self.time_sent or 0) < (other.time_sent or 0)

    def __hash__(self) -> int:
        return hash(self.time_sent)

    def __str__(self) -> str:
        time = self.time_sent or 0
        return f"[{time}/{self.phase}/{self.sender}->{self.recipient}]({self.message})"
