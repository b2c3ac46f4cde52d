"""Checks of the arrays that callers give, and their conversion to what the native module takes."""

from collections.abc import Sequence, Sized
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import JudgeError

#: The most numbers in an array that a caller gives.
MAX_NUMBERS = 2**25
#: NumPy's limit. It ends the search through a list that contains itself.
MAX_DIMENSIONS = 64


def slices_of(menus: Sequence[Sized]) -> list[slice]:
    """By slot: its part of a mask."""
    return [slice(*ends) for ends in pairwise([0, *accumulate(map(len, menus))])]


def _size(given: object) -> int:
    """How many numbers an array would have. A broadcast one or a list of one row can be vast."""
    size = 1
    for _ in range(MAX_DIMENSIONS):
        if not isinstance(given, list | tuple | range) or not given:
            break
        size *= len(given)
        given = given[0]
    return size * given.size if isinstance(given, np.ndarray) else size


def _array(given: object, name: str) -> NDArray[Any]:
    if (size := _size(given)) > MAX_NUMBERS:
        raise JudgeError(f"{name} have {size} numbers, and one call takes at most {MAX_NUMBERS}")
    try:
        return np.asarray(given)
    except ValueError as error:
        raise JudgeError(f"{name} do not make an array: {error}") from None


def integer_table(given: object, name: str, rows: str, width: int) -> NDArray[np.int64]:
    """Any number of `rows` of `width` integers."""
    table = _array(given, name)
    if table.shape == (0,):
        return np.empty((0, width), np.int64)
    if table.ndim != 2 or table.shape[1] != width or table.dtype.kind not in "iu":
        raise JudgeError(
            f"{name} are integers of shape ({rows}, {width}), "
            f"and not {table.dtype} of shape {table.shape}"
        )
    return table.astype(np.int64, order="C")


def weight_table(given: object, name: str, *shapes: tuple[int, ...]) -> NDArray[np.float64] | None:
    """Numbers in one of these shapes, by power, place and perhaps kind."""
    if given is None:
        return None
    table = _array(given, f"the weights `{name}`")
    if table.shape not in shapes or table.dtype.kind not in "biuf":
        axes = ("powers", "places", "kinds")
        wanted = " or ".join(f"({', '.join(axes[: len(it)])}) = {it}" for it in shapes)
        raise JudgeError(
            f"the weights `{name}` are numbers of shape {wanted}, "
            f"and not {table.dtype} of shape {table.shape}"
        )
    return table.astype(np.float64, order="C")
