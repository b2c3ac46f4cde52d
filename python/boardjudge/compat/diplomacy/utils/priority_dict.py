"""A dict that is iterated from its smallest value to its largest."""

from collections.abc import Iterator
from typing import Any


class PriorityDict(dict[Any, Any]):
    """Equal values are in the sequence of their keys."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(kwargs)

    def _pairs(self) -> Iterator[list[Any]]:
        return ([value, key] for key, value in super().items())

    def smallest(self) -> list[Any] | None:
        """The smallest value and its key."""
        return min(self._pairs(), default=None)

    def setdefault(self, key: Any, d: Any = None) -> Any:
        return super().setdefault(key, d)

    def copy(self) -> "PriorityDict":
        twin = PriorityDict()
        twin.update(super().items())
        return twin

    def __iter__(self) -> Iterator[Any]:
        return (key for _, key in sorted(self._pairs()))

    def keys(self) -> Iterator[Any]:  # type: ignore[override]
        return iter(self)

    def values(self) -> Iterator[Any]:  # type: ignore[override]
        return (self[key] for key in self)

    def items(self) -> Iterator[tuple[Any, Any]]:  # type: ignore[override]
        return ((key, self[key]) for key in self)
