"""Lists every chain of fleets that a convoy could need."""

from collections import OrderedDict, deque

from ._map_places import Places

COAST_TYPES = ("COAST", "PORT")
WATER_TYPES = ("WATER", "PORT")
MAX_CONVOY_LENGTH = 13

#: Where the army starts, where the fleets are, and the shores that it needs all of them to reach.
Route = tuple[str, set[str], set[str]]


def routes(board: Places, max_length: int) -> OrderedDict[int, list[Route]]:
    """By the number of fleets."""
    places = [it.upper() for it in board.locs]
    seas = {it for it in places if board.area_type(it) in WATER_TYPES}
    shores = {it for it in places if board.area_type(it) in COAST_TYPES and "/" not in it}
    beside = {place: [it.upper() for it in board.abut_list(place, True)] for place in places}
    table: OrderedDict[int, list[Route]] = OrderedDict(
        (length, []) for length in range(1, len(places) + 1)
    )
    for start in filter(shores.__contains__, places):
        ends: dict[tuple[str, ...], set[str]] = {}
        for end, chains in _chains(start, beside, seas, shores - {start}, max_length).items():
            for chain in chains:
                ends.setdefault(chain, set()).add(end)
        for chain, reached in ends.items():
            table[len(chain)].append((start, set(chain), reached))
    return table


def _chains(
    start: str, beside: dict[str, list[str]], seas: set[str], shores: set[str], max_length: int
) -> dict[str, list[tuple[str, ...]]]:
    """By shore: the chains of seas that lead there without a detour, the shortest first.

    As in the package's table, a chain may begin at a port, and otherwise passes only the army's own.
    """
    found: dict[str, list[tuple[str, ...]]] = {}
    first = [it for it in beside[start] if it in seas]
    # Each chain comes with the seas and the shores that a part of it reaches.
    waiting: deque[tuple[tuple[str, ...], set[str], set[str]]]
    waiting = deque(((sea,), set(first), set()) for sea in first)
    while waiting:
        chain, passed, landed = waiting.popleft()
        ends = [it for it in beside[chain[-1]] if it in shores and it not in landed]
        for end in ends:
            found.setdefault(end, []).append(chain)
        onward = [it for it in beside[chain[-1]] if it in seas and it not in shores]
        if len(chain) < max_length:
            known = passed.union(onward), landed.union(ends)
            waiting += (((*chain, sea), *known) for sea in onward if sea not in passed)
    return found
