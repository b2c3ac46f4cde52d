"""Attributes of a game that follow from others, though a game takes any attribute."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

_Value = TypeVar("_Value")


class Derived(Generic[_Value]):
    """As a property, except that a program's own attribute of the same name takes its place."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self.compute = compute

    def __get__(self, game: object, owner: type | None = None) -> _Value:
        return cast(_Value, self) if game is None else self.compute(game)
