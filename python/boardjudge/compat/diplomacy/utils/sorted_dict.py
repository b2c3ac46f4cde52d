"""A dict in the sequence of its keys."""

from typing import Any

from .exceptions import NotOffered


class SortedDict(dict[Any, Any]):
    def put(self, key: Any, value: Any) -> None:
        is_late = bool(self) and key < self.last_key()
        self[key] = value
        for known in sorted(self) if is_late else ():
            self[known] = self.pop(known)

    def first_key(self) -> Any:
        return next(iter(self))

    def last_key(self) -> Any:
        return next(reversed(self))

    def first_value(self) -> Any:
        return self[self.first_key()]

    def last_value(self) -> Any:
        return self[self.last_key()]

    def last_item(self) -> tuple[Any, Any]:
        return self.last_key(), self.last_value()

    def reversed_values(self) -> Any:
        return reversed(self.values())

    def reversed_items(self) -> Any:
        return reversed(self.items())

    def sub_keys(self, key_from: Any = None, key_to: Any = None) -> list[Any]:
        """From one key to another, both included."""
        return [
            it
            for it in self
            if not (key_from is not None and it < key_from or key_to is not None and it > key_to)
        ]

    def sub(self, key_from: Any = None, key_to: Any = None) -> list[Any]:
        return [self[key] for key in self.sub_keys(key_from, key_to)]

    def copy(self) -> "SortedDict":
        return SortedDict(self)


class View(SortedDict):
    """One that is made on demand, so that a change to it would be lost."""

    def _refuse(self, *_: Any) -> Any:
        raise NotOffered(
            "in boardjudge's drop-in, only set_state and set_phase_data change a history"
        )

    clear = pop = put = update = __delitem__ = __setitem__ = _refuse  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        return SortedDict, (dict(self),)
