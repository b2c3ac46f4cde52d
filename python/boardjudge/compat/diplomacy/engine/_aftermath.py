"""The workings that the package's judge leaves in a game's attributes, made from our outcomes."""

from collections.abc import Iterator
from typing import Any

from .... import _native
from ..utils.order_results import BOUNCE, DISBAND, NO_CONVOY
from ._holdings import Holdings, province
from ._results import Row, sails, unit_of
from .map import Map


def of_moves(
    map: Map,
    holdings: Holdings,
    orders: dict[str, list[str]],
    misordered: list[str],
    rows: dict[str, Row],
    results: dict[str, list[str]],
    board: _native.Board,
) -> dict[str, Any]:
    units = holdings["units"]
    given = {
        unit_of(order): order.removeprefix(unit_of(order)).strip()
        for power, own in orders.items()
        for order in own
        if unit_of(order) in units[power] and unit_of(order) not in misordered
    }
    # A support names the coast of the move that it is for.
    for unit, order in given.items():
        move = given.get(" ".join(order.split()[1:3]), "")
        if order.startswith("S") and "/" in move and order.endswith(move.partition("/")[0]):
            given[unit] += "/" + move.partition("/")[2]
    everybody = {unit: given.get(unit, "H") for unit in results}
    beaten = {row.attacker: unit for unit, row in rows.items() if row.attacker}
    dislodged = {beaten[it]: it for it in [province(unit) for unit in results] if it in beaten}
    retreats = board.judge()[0].setup()["retreats"] if dislodged else {}
    trapped = [it for it in dislodged if not retreats.get(rows[it].power, {}).get(it)]
    supports = {unit: _supports(unit, rows, results) for unit in results}
    paths = _convoy_paths(map, rows, results)
    return {
        "orders": given | everybody,
        "command": {
            unit: order if unit in paths else order.removesuffix(" VIA")
            for unit, order in everybody.items()
        },
        "ordered_units": {
            power: [it for it in own if it in given] + [it for it in misordered if it in own]
            for power, own in units.items()
        },
        "dislodged": dislodged,
        "popped": trapped,
        "trapped": trapped,
        "supports": supports,
        "combat": _combat(rows, results, supports),
        "convoy_paths": paths,
    }


def of_adjustments(
    earlier: dict[str, Any], named: dict[str, list[str]], results: dict[str, list[str]]
) -> dict[str, Any]:
    """What a retreat or adjustment phase does not touch is still there from the moves."""
    disbanded = [unit for unit, words in results.items() if DISBAND in words]
    return earlier | {
        "command": {},
        "ordered_units": {power: list(dict.fromkeys(units)) for power, units in named.items()},
        "dislodged": {},
        "popped": list(dict.fromkeys([*earlier.get("popped", ()), *disbanded])),
        "trapped": [],
    }


def _supports(unit: str, rows: dict[str, Row], results: dict[str, list[str]]) -> list[Any]:
    """How many support the unit, and which of them would not help it to dislodge."""
    helpers = [it for it in results if rows[it].verb == "S" and rows[it].helped == unit]
    helpers = [it for it in helpers if rows[it].fate == "given" and NO_CONVOY not in results[unit]]
    target = rows[unit].target if rows[unit].verb == "-" else None
    defender = next((it.power for it in rows.values() if it.place == target), None)
    return [len(helpers), [it for it in helpers if rows[it].power == defender]]


def _combat(
    rows: dict[str, Row], results: dict[str, list[str]], supports: dict[str, list[Any]]
) -> dict[str, dict[int, list[Any]]]:
    """By province and strength: the units that contended for it. One that fails also defends its own."""
    combat: dict[str, dict[int, list[Any]]] = {}

    def enter(place: str, unit: str, count: int, unhelpful: list[str]) -> None:
        combat.setdefault(place, {}).setdefault(1 + count, []).append([unit, unhelpful])

    for unit, words in results.items():
        is_under_way = rows[unit].verb == "-" and NO_CONVOY not in words
        enter((is_under_way and rows[unit].target) or province(unit), unit, *supports[unit])
    for unit, words in results.items():
        if BOUNCE in words:
            enter(province(unit), unit, 0, [])
    return combat


def _convoy_paths(
    map: Map, rows: dict[str, Row], results: dict[str, list[str]]
) -> dict[str, list[list[str]]]:
    """By army that goes by sea: each way to its target through the fleets that convoy it."""
    paths = {}
    for unit in results:
        move = rows[unit]
        fleets = [it for it in rows.values() if it.verb == "C" and it.helped == unit]
        if fleets and move.verb == "-" and move.target and sails(move, list(rows.values()), map):
            seas = sorted(it.place for it in fleets if it.target == move.target)
            if found := sorted(_ways(map, [move.place], move.target, seas), key=len):
                paths[unit] = found
    return paths


def _ways(map: Map, path: list[str], target: str, seas: list[str]) -> Iterator[list[str]]:
    """Those that have no shortcut."""
    if len(path) > 1 and map.abuts("F", path[-1], "S", target):
        yield [*path, target]
        return
    onward = [it for it in seas if map.abuts("F", it, "S", path[-1])]
    for sea in onward:
        yield from _ways(map, [*path, sea], target, [it for it in seas if it not in onward])
