"""The package's lists of units and centres, whose sequence tells how they came about.

The judge keeps no such lists, so they are worked out from its events, and only when somebody looks.
"""

from __future__ import annotations

from functools import partial
from typing import Any, TypeAlias

from .... import _native
from .map import Map

#: `units`, `retreats`, `centers`, `homes` and `influence`, each by power.
Holdings: TypeAlias = dict[str, dict[str, Any]]
#: A phase's kind and events, and the board after it.
Step: TypeAlias = tuple[str, _native.Judged, _native.Board]


def province(unit: str) -> str:
    return unit[2:].partition("/")[0]


def opening(map: Map) -> Holdings:
    powers = sorted(map.powers)
    units = {power: list(map.units.get(power, ())) for power in powers}
    return {
        "units": units,
        "retreats": {power: {} for power in powers},
        "centers": {power: list(map.centers.get(power, map.homes[power])) for power in powers},
        "homes": {power: list(map.homes[power]) for power in powers},
        "influence": {power: [province(unit) for unit in units[power]] for power in powers},
    }


def copy(holdings: Holdings) -> Holdings:
    def own(items: Any) -> Any:
        return (
            {unit: list(ends) for unit, ends in items.items()}
            if isinstance(items, dict)
            else list(items or ())
        )

    return {
        kind: {power: own(items) for power, items in by_power.items()}
        for kind, by_power in holdings.items()
    }


def refill(held: Holdings, source: Holdings) -> None:
    """As in the package, a list that a program holds changes in place, and retreats are replaced."""
    for kind, by_power in copy(source).items():
        own = held[kind]
        for power, items in by_power.items():
            if isinstance(own[power], list):
                own[power][:] = items
            else:
                own[power] = items


def centres_to_count(holdings: Holdings) -> dict[str, list[str]]:
    """If nobody owns a centre when the year ends, the package first gives each power its homes."""
    if any(holdings["centers"].values()):
        return holdings["centers"]
    return {power: list(own) for power, own in holdings["homes"].items()}


def starred(holdings: Holdings, power: str) -> list[str]:
    return [*holdings["units"][power], *(f"*{unit}" for unit in holdings["retreats"][power])]


class Trail:
    """The holdings after a step from earlier ones. They must not be changed."""

    __slots__ = ("earlier", "known", "step")

    def __init__(
        self, known: Holdings | None, earlier: Trail | None = None, step: Step | None = None
    ) -> None:
        self.known, self.earlier, self.step = known, earlier, step

    def __deepcopy__(self, memo: object) -> Trail:
        return self

    def holdings(self, map: Map, powers: list[str]) -> Holdings:
        unknown, trail = [], self
        while trail.known is None and trail.earlier:
            unknown.append(trail)
            trail = trail.earlier
        holdings = trail.known or opening(map)
        for trail in reversed(unknown):
            holdings = copy(holdings)
            if trail.step:
                _advance(holdings, trail.step, map, powers)
            trail.known, trail.earlier = holdings, None
        return holdings


def claim(holdings: Holdings, kind: str, power: str, place: str) -> None:
    """Takes a place from whoever has it, to the end of this power's list."""
    for own in holdings[kind].values():
        if place in own:
            own.remove(place)
    holdings[kind][power].append(place)


def _advance(holdings: Holdings, step: Step, map: Map, powers: list[str]) -> None:
    (kind, judged, after), units = step, holdings["units"]
    moves = [(powers[power], old, new) for power, old, new in judged.moves()]
    if kind == "M":
        moves.sort(key=lambda move: units[move[0]].index(move[1]))
    retreats = after.setup()["retreats"] if kind == "M" and not after.is_idle() else {}
    for power, own in holdings["retreats"].items():
        own.clear()
        for unit in (it for it in units[power] if it in retreats.get(power, ())):
            neighbours = [it.upper() for it in map.abut_list(unit[2:], True)]
            own[unit] = sorted(retreats[power][unit], key=partial(_rank, neighbours))
    for power, old, _ in moves if kind != "R" else ():
        if old:
            units[power].remove(old)
    for power, _, new in moves:
        if new:
            units[power].append(new)
        if new and kind != "A":
            claim(holdings, "influence", power, province(new))
    if after.phase().endswith("A"):
        holdings["centers"] = centres_to_count(holdings)
    if captures := dict(judged.captures()):
        owned = [centre for own in holdings["centers"].values() for centre in own]
        for centre in dict.fromkeys([*owned, *map.scs]):
            if centre in captures:
                claim(holdings, "centers", powers[captures[centre]], centre)


def _rank(neighbours: list[str], place: str) -> int:
    return [it.partition("/")[0] for it in neighbours].index(place.partition("/")[0])
