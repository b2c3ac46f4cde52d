"""What powers say to each other."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

SYSTEM = "SYSTEM"
GLOBAL = "GLOBAL"
OBSERVER = "OBSERVER"
OMNISCIENT = "OMNISCIENT"


@dataclass(kw_only=True, repr=False, unsafe_hash=True)
class Message:
    sender: str
    recipient: str
    #: In microseconds. `add_message` sets it.
    time_sent: int | None = None
    phase: str
    message: str

    def is_global(self) -> bool:
        return self.recipient == GLOBAL

    def for_observer(self) -> bool:
        return self.recipient in (GLOBAL, OBSERVER)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_dict(json_dict: Mapping[str, Any]) -> "Message":
        return Message(
            **{key: json_dict[key] for key in Message.__annotations__ if key in json_dict}
        )

    def __lt__(self, other: "Message") -> bool:
        return (self.time_sent or 0) < (other.time_sent or 0)

    def __str__(self) -> str:
        return f"[{self.time_sent}/{self.phase}/{self.sender}->{self.recipient}]({self.message})"

    __repr__ = __str__
