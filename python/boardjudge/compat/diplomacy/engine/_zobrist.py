"""The package's hash of a position."""

import random
import sys
from functools import cache
from typing import Any

from ._holdings import Holdings
from .map import Map


@cache
def tables(map_name: str) -> dict[str, list[Any]]:
    """Rows of random numbers, each with one for every location, from a seed that the map gives."""
    board = Map(map_name)
    powers = sorted(board.powers)
    places = sorted(it.upper() for it in board.locs if board.area_type(it) != "SHUT")
    letters = enumerate("-".join(sorted(board.scs)))
    seed = 12345 + len(places) + sum(ord(letter) * 7**at for at, letter in letters) % 2**32
    generator = random.Random(seed % 2**32)

    def rows(count: int) -> list[list[int]]:
        return [[generator.randint(1, sys.maxsize) for _ in places] for _ in range(count)]

    return {
        "unit_type": rows(2),
        "units": rows(len(powers)),
        "dis_unit_type": rows(2),
        "dis_units": rows(len(powers)),
        "centers": rows(len(powers)),
        "homes": rows(len(powers)),
        "map_powers": powers,
        "map_locs": places,
    }


@cache
def _numbers(map_name: str, kind: str, power: str) -> dict[str, int]:
    """What each unit or centre in one of a power's lists adds to the hash."""
    drawn = tables(map_name)
    places, row = drawn["map_locs"], drawn["map_powers"].index(power)
    if kind in ("centers", "homes"):
        return dict(zip(places, drawn[kind][row], strict=True))
    prefix = "dis_" if kind == "retreats" else ""
    return {
        f"{letter} {place}": by_kind[at] ^ drawn[f"{prefix}units"][row][at]
        for letter, by_kind in zip("AF", drawn[f"{prefix}unit_type"], strict=True)
        for at, place in enumerate(places)
    }


def digest(map_name: str, holdings: Holdings) -> int:
    bits = 0
    for kind in ("units", "retreats", "centers", "homes"):
        for power, items in holdings[kind].items():
            numbers = _numbers(map_name, kind, power)
            for item in items:
                bits ^= numbers.get(item, 0)
    return bits
