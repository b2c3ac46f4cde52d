"""Orders and phases, split into their parts."""

from abc import ABC, abstractmethod
from typing import Any


def _part(index: int) -> Any:
    def write(splitter: "AbstractStringSplitter", value: Any) -> None:
        splitter._parts[index] = value

    return property(lambda splitter: splitter._parts[index], write)


class AbstractStringSplitter(ABC):
    def __init__(self, string: str | list[str], length: int) -> None:
        self._input_str = string if isinstance(string, str) else " ".join(string)
        self._parts: list[Any] = [None] * length
        self._split()

    @abstractmethod
    def _split(self) -> None:
        """Fills in the parts."""

    @property
    def input_str(self) -> str:
        return self._input_str

    @property
    def parts(self) -> list[Any]:
        """Those that are present."""
        return [it for it in self._parts if it is not None]

    def join(self) -> str:
        return " ".join(map(str, self.parts))

    def __len__(self) -> int:
        return len(self.parts)


class OrderSplitter(AbstractStringSplitter):
    """Takes an order as the engine writes it, or a list of its words."""

    unit = _part(0)
    order_type = _part(1)
    supported_unit = _part(2)
    support_order_type = _part(3)
    destination = _part(4)
    via_flag = _part(5)

    def __init__(self, string: str | list[str]) -> None:
        super().__init__(string, 6)

    def _split(self) -> None:
        words = self.input_str.split()
        if len(words) == 1:
            self.order_type = words[0]
            return
        self.unit = f"{words[0]} {words[1]}"
        self.order_type = words[2]
        rest = words[3:]
        if self.order_type in ("-", "R"):
            # As in the package, this is `VIA` if the move ends with that.
            self.destination = rest.pop()
        elif self.order_type in ("S", "C"):
            self.supported_unit = f"{rest.pop(0)} {rest.pop(0)}"
            if rest:
                self.support_order_type = rest.pop(0)
                self.destination = rest.pop(0)
        if rest[-1:] == ["VIA"]:
            self.via_flag = "VIA"


class PhaseSplitter(AbstractStringSplitter):
    """Takes a phase such as `S1901M`."""

    season = _part(0)
    year = _part(1)
    phase_type = _part(2)

    def __init__(self, string: str) -> None:
        super().__init__(string, 3)

    def _split(self) -> None:
        self._parts = [self.input_str[0], int(self.input_str[1:-1]), self.input_str[-1]]
