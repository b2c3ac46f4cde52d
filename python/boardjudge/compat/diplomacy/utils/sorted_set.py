"""A set of one type, in ascending sequence."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from .common import is_sequence
from .exceptions import TypeException


class SortedSet:
    def __init__(self, element_type: type, content: Iterable[Any] = ()) -> None:
        if not is_sequence(content):
            raise TypeException("a sequence", type(content))
        self.element_type: Any = element_type
        self._elements: list[Any] = []
        for element in content:
            self.add(element)

    @staticmethod
    def builder(element_type: type) -> Callable[[Iterable[Any]], "SortedSet"]:
        return partial(SortedSet, element_type)

    def _count_below(self, element: Any) -> int:
        if not isinstance(element, self.element_type):
            raise AssertionError(f"{element!r} is no {self.element_type.__name__}")  # noqa: TRY004
        return bisect_left(self._elements, element)

    def index(self, element: Any) -> int | None:
        at = self._count_below(element)
        return at if at < len(self) and self[at] == element else None

    def add(self, element: Any) -> int:
        """Returns the element's index."""
        at = self._count_below(element)
        if element not in self:
            self._elements.insert(at, element)
        return at

    def get_next_value(self, element: Any) -> Any:
        at = bisect_right(self._elements, element, self._count_below(element))
        return self[at] if at < len(self) else None

    def get_previous_value(self, element: Any) -> Any:
        at = self._count_below(element)
        return self[at - 1] if at else None

    def pop(self, index: int) -> Any:
        return self._elements.pop(index)

    def remove(self, element: Any) -> Any:
        """Returns the element, or `None` if it was not there."""
        at = self.index(element)
        return None if at is None else self.pop(at)

    def clear(self) -> None:
        self._elements.clear()

    def __contains__(self, element: Any) -> bool:
        return self.index(element) is not None

    def __getitem__(self, index: Any) -> Any:
        return self._elements[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._elements)

    def __reversed__(self) -> Iterator[Any]:
        return iter(self._elements[::-1])

    def __len__(self) -> int:
        return len(self._elements)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SortedSet) and vars(self) == vars(other)

    def __str__(self) -> str:
        return f"SortedSet({self.element_type.__name__}, {self._elements})"
