"""Our outcomes in the package's words. Nothing here bears on what happens on the board."""

from typing import Any, NamedTuple

from .... import _native
from ..utils.order_results import BOUNCE, CUT, DISBAND, DISLODGED, DISRUPTED, NO_CONVOY, OK, VOID
from .map import Map

_STRANDED = ("not_convoyed", "convoy_broken", "convoy_in_paradox")
_WORDS: dict[str, list[str]] = {
    **{fate: [NO_CONVOY] for fate in _STRANDED},
    "bounced": [BOUNCE],
    "blocked_by_own_unit": [BOUNCE],
    "unmatched": [VOID],
    "cut": [CUT],
    "stopped_by_paradox": [DISRUPTED],
    "collided": [BOUNCE, DISBAND],
    "built": [OK],
}


class Row(NamedTuple):
    power: str
    order: str
    outcome: dict[str, Any]
    #: The province from which its unit was dislodged.
    attacker: str | None

    @property
    def fate(self) -> str:
        return str(self.outcome["kind"])

    @property
    def verb(self) -> str:
        return self.order.split()[2]

    @property
    def place(self) -> str:
        return self.order.split()[1].partition("/")[0]

    @property
    def target(self) -> str | None:
        """Of the move that it makes, supports or convoys."""
        return self.order.partition(" - ")[2].partition(" ")[0].partition("/")[0] or None

    @property
    def helped(self) -> str:
        return " ".join(self.order.split()[3:5])


def unit_of(order: str) -> str:
    return " ".join(order.split()[:2])


def rows(judged: _native.Judged) -> dict[str, Row]:
    return {unit_of(row[1]): Row(*row) for row in judged.rows()}


def results(kind: str, by_unit: dict[str, Row], map: Map) -> dict[str, list[str]]:
    words = {}
    for unit, row in by_unit.items():
        own = _WORDS.get(row.fate, [])
        if row.verb == "D":
            own = [DISBAND if kind == "R" else OK]
        elif row.verb in "SC" and row.target and row.fate != "unmatched":
            own = _in_vain(row, by_unit, map) or own
        words[unit] = (
            [*(it for it in own if it != DISRUPTED), DISLODGED] if row.attacker else [*own]
        )
    return words


def _in_vain(help: Row, by_unit: dict[str, Row], map: Map) -> list[str]:
    """The words for a support or a convoy that fits its move, and yet does nothing for it."""
    move, everybody = by_unit[help.helped], list(by_unit.values())
    if help.verb == "C" and not sails(move, everybody, map):
        return [NO_CONVOY, VOID]
    if move.fate == "not_convoyed":
        return [VOID]
    if move.fate in _STRANDED:
        return [] if help.fate in ("disrupted", "stopped_by_paradox") else [NO_CONVOY]
    own = next((it for it in everybody if (it.place, it.power) == (move.target, help.power)), None)
    if help.fate != "given" or not own:
        return []
    if move.order.endswith("VIA") and sails(move, everybody, map):
        return []

    def supports(row: Row) -> int:
        return sum(it.fate == "given" and it.helped == unit_of(row.order) for it in everybody)

    # Against its own unit, a support is called void head to head, or if it would have told.
    rivals = [it for it in everybody if it.verb == "-" and it.target == move.target and it != move]
    rivals = [it for it in rivals if it.fate not in _STRANDED]
    rivals += [own] if own.verb != "-" else []
    would_tell = own.fate != "moved" and all(supports(it) < supports(move) for it in rivals)
    is_head_to_head = (own.verb, own.target) == ("-", move.place) and not sails(own, everybody, map)
    return [VOID] if is_head_to_head or would_tell else []


def sails(move: Row, everybody: list[Row], map: Map) -> bool:
    if move.fate in ("moved", *_STRANDED):
        return bool(move.outcome.get("by_convoy", move.fate != "not_convoyed"))
    fleets = [it for it in everybody if it.verb == "C" and it.fate != "unmatched"]
    fleets = [it for it in fleets if it.helped == unit_of(move.order)]
    is_meant = move.order.endswith("VIA") or any(it.power == move.power for it in fleets)
    ends = (move.place, move.target or "")
    return is_meant and all(
        any(map.abuts("F", it.place, "S", end) for it in fleets) for end in ends
    )
