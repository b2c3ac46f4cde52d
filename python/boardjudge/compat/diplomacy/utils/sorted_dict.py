"""A dict in the sequence of its keys."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .common import is_dictionary


class SortedDict(dict[Any, Any]):
    """Its keys are of one type, and so are its values. Adding a key after the last is fastest."""

    # Pickles of format 1 give no types. They either skip `__init__`, or call it with a dict alone.
    key_type: type = object
    val_type: type = object

    def __init__(self, key_type: Any, val_type: type = object, kwargs: Any = None) -> None:
        if isinstance(key_type, dict):
            key_type, kwargs = object, key_type
        self.key_type = key_type
        self.val_type = val_type
        if kwargs is not None:
            self.fill(kwargs)

    @staticmethod
    def builder(key_type: type, val_type: type) -> Callable[[Any], "SortedDict"]:
        return partial(SortedDict, key_type, val_type)

    def _check(self, key: Any, value: Any) -> None:
        if not isinstance(value, self.val_type):
            raise TypeError(f"the value {value!r} is no {self.val_type.__name__}")
        if not isinstance(key, self.key_type) and key not in self:
            raise AssertionError(f"the key {key!r} is no {self.key_type.__name__}")

    def put(self, key: Any, value: Any) -> None:
        self._check(key, value)
        is_out_of_place = key not in self and bool(self) and key < self.last_key()
        super().__setitem__(key, value)
        if is_out_of_place:
            for later in [it for it in self if key < it]:
                super().__setitem__(later, super().pop(later))

    def __setitem__(self, key: Any, value: Any) -> None:
        self.put(key, value)

    def fill(self, dct: Any) -> None:
        if dct and not is_dictionary(dct):
            raise AssertionError(f"{dct!r} is no dictionary")
        given = list(dct.items()) if dct else []
        for key, value in given:
            self._check(key, value)
        for key, value in sorted(given, key=lambda item: item[0]):
            self.put(key, value)

    def update(self, *others: Any, **named: Any) -> None:
        self.fill(dict(*others, **named))

    def setdefault(self, key: Any, default: Any = None) -> Any:
        self.put(key, self.get(key, default))
        return self[key]

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(key, default)

    def remove(self, key: Any) -> Any:
        """Returns the key's value, or `None` if it was not there."""
        return self.pop(key, None)

    def __delitem__(self, key: Any) -> None:
        self.remove(key)

    def remove_sub(self, key_from: Any = None, key_to: Any = None) -> None:
        for key in self.sub_keys(key_from, key_to):
            self.remove(key)

    def clear(self) -> None:
        super().clear()

    # These three give iterators and not views, since programs call `next` on them.

    def keys(self) -> Iterator[Any]:  # type: ignore[override]
        return iter(list(self))

    def values(self) -> Iterator[Any]:  # type: ignore[override]
        return iter(list(super().values()))

    def items(self) -> Iterator[tuple[Any, Any]]:  # type: ignore[override]
        return iter(list(super().items()))

    def reversed_values(self) -> Iterator[Any]:
        return reversed(super().values())

    def reversed_items(self) -> Iterator[tuple[Any, Any]]:
        return reversed(super().items())

    def key_from_index(self, index: int) -> Any:
        return list(self)[index] if -len(self) <= index < len(self) else None

    def first_key(self) -> Any:
        return _first(iter(self))

    def last_key(self) -> Any:
        return _first(reversed(self))

    def first_value(self) -> Any:
        return self[self.first_key()]

    def last_value(self) -> Any:
        return self[self.last_key()]

    def last_item(self) -> tuple[Any, Any]:
        return self.last_key(), self.last_value()

    def get_previous_key(self, key: Any) -> Any:
        return next((it for it in reversed(self) if it < key), None)

    def get_next_key(self, key: Any) -> Any:
        return next((it for it in self if it > key), None)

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
        return SortedDict(self.key_type, self.val_type, self)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, SortedDict):
            kinds = {(it.key_type, it.val_type) for it in (self, other)} - {(object, object)}
            if len(kinds) > 1:
                return False
        return isinstance(other, dict) and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __str__(self) -> str:
        return "SortedDict{" + ", ".join(f"{key}:{value}" for key, value in self.items()) + "}"

    def __reduce__(self) -> tuple[Any, ...]:
        return SortedDict, (self.key_type, self.val_type), None, None, self.items()


def _first(keys: Iterator[Any]) -> Any:
    for key in keys:
        return key
    raise IndexError("the dict is empty")
