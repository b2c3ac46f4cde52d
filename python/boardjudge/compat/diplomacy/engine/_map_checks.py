"""Finds what is wrong with a map once its files have been read."""

from collections import Counter
from collections.abc import Iterator

from ..utils import errors
from ._map_file import MapFile


def faults(board: MapFile) -> Iterator[str]:
    if len(board.powers) < 2:
        yield errors.MAP_LEAST_TWO_POWERS
    yield from _of_places(board)
    yield from _of_powers(board)


def _of_places(board: MapFile) -> Iterator[str]:
    for code in board.loc_name.values():
        if code not in board.powers and not board.area_type(code):
            yield errors.MAP_LOC_NOT_FOUND % code
    named = set(board.loc_name.values())
    beside = {here.upper(): list(map(str.upper, ends)) for here, ends in board.loc_abut.items()}
    provinces_beside = {here: {it[:3] for it in ends} for here, ends in beside.items()}
    for here, ends in beside.items():
        if here not in named:
            yield errors.MAP_NO_FULL_NAME % here
        for there in dict.fromkeys(it for it in ends if ends.count(it) > 1):
            yield errors.MAP_SITE_ABUTS_TWICE % (here, there)
        for there in ends:
            if "SHUT" in (board.area_type(here), board.area_type(there)):
                continue
            if here not in (beside if "/" in here else provinces_beside).get(there, ()):
                yield errors.MAP_ONE_WAY_ADJ % (here, there)
            elif there[:3] not in provinces_beside.get(here[:3], ()):
                yield errors.MAP_MISSING_ADJ % (here[:3], there)


def _of_powers(board: MapFile) -> Iterator[str]:
    for power, homes in board.homes.items():
        for home in homes:
            if not board.area_type(home):
                yield errors.MAP_BAD_HOME % (power, home)
    for power in board.powers:
        for centre in board.centers[power] if power in board.owns else ():
            if not board.area_type(centre):
                yield errors.MAP_BAD_INITIAL_OWN_CENTER % (power, centre)
        for unit in board.units.get(power, ()):
            if not board.is_valid_unit(unit):
                yield errors.MAP_BAD_INITIAL_UNITS % (power, unit)
    owners = Counter(it for own in board.centers.values() for it in own)
    for centre, count in owners.items():
        if count > 1:
            yield errors.MAP_CENTER_MULT_OWNED % centre
