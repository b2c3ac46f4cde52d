"""What all games on one map share."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from .... import _native
from ..utils.exceptions import DiplomacyException
from ._holdings import Holdings, centres_to_count
from .map import Map, referee


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    map: Map
    #: The powers in the judge's sequence.
    seats: list[str]
    #: By power, in the package's sequence: its place in `seats`.
    indexes: dict[str, int]
    #: The keys of `get_all_possible_orders`.
    places: dict[str, None]
    #: Those of them that the judge does not know.
    impassable: list[str]
    first_phase: str

    def board(self, builds_anywhere: bool, phase: str, holdings: Holdings) -> _native.Board:
        homes = holdings["homes"]
        if all(set(own) == set(self.map.homes[power]) for power, own in homes.items()):
            judge = referee(self.name, builds_anywhere)
        else:
            centres = tuple(
                (power, tuple(it for it in self.map.scs if it in homes[power])) for power in homes
            )
            judge = _with_homes(self.name, builds_anywhere, centres)
        retreats = holdings["retreats"] if phase.endswith("R") else {}
        units = {
            power: [*own, *(f"*{unit}" for unit in retreats.get(power, ()))]
            for power, own in holdings["units"].items()
        }
        owned = holdings["centers"] if phase.endswith("A") else centres_to_count(holdings)
        setup = {"phase": phase, "units": units, "centers": owned}
        try:
            return judge.board(setup | {"retreats": retreats})
        except _native.JudgeError as error:
            raise DiplomacyException(f"the position is impossible: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return layout, (self.name,)

    def __deepcopy__(self, memo: object) -> "Layout":
        return self


@lru_cache(64)
def _with_homes(
    name: str, builds_anywhere: bool, homes: tuple[tuple[str, tuple[str, ...]], ...]
) -> _native.Referee:
    return referee(name, builds_anywhere).with_homes({power: list(own) for power, own in homes})


@cache
def layout(name: str) -> Layout:
    board, judge = Map(name), referee(name, False)
    seats = judge.powers()
    places = dict.fromkeys(place.upper() for place in board.locs)
    possible = judge.board(None).possible(places)
    return Layout(
        name,
        board,
        seats,
        {power: seats.index(power) for power in sorted(board.powers)},
        places,
        [place for place, orders in possible.items() if orders is None],
        board.phase_abbr(board.phase),
    )
