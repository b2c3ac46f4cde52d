"""The course's `constants`: its board and cards, as the edition `monopoly-course` has them."""

from typing import Any as _Any

from .. import Game as _Game

_edition = _Game("monopoly-course").board
_groups = list(dict.fromkeys(it["group"] for it in _edition["board"] if "group" in it))
_CLASSES = {
    "street": "Street",
    "railroad": "Railroad",
    "utility": "Utility",
    "tax": "Tax",
    "go_to_jail": "GoToJail",
}
_RENTS = ["rent", *(f"rent_house_{count}" for count in range(1, 5)), "rent_hotel"]


def _square(number: int, square: dict[str, _Any]) -> dict[str, _Any]:
    kind, group = square["kind"], square.get("group")
    members = [at for at, it in enumerate(_edition["board"]) if group and it.get("group") == group]
    rents = square["rents"] if kind == "street" else [square.get("rents", [0])[0], *[0] * 5]
    entry = {
        "class": square["name"].split()[-1] if kind == "draw" else _CLASSES.get(kind, "Idle"),
        "name": square["name"],
        "monopoly": (square["group"] if kind == "street" else kind).title() if group else "None",
        "monopoly_size": len(members),
        "price": square.get("price", 0),
        "build_cost": square.get("house", 0),
        **dict(zip(_RENTS, rents, strict=True)),
        "tax": square.get("tax", 0),
    }
    if group:
        entry["monopoly_group_elements"] = [at for at in members if at != number]
        entry["monopoly_group_id"] = _groups.index(group)
    return entry


def _deck(name: str, codes: str) -> list[dict[str, _Any]]:
    """Each code is the course's type of card, its target square plus one, and two sums."""
    keys = ("type", "position", "money", "money2")
    cards = zip(_edition["decks"][name], codes.split(","), strict=True)
    return [
        {
            "id": id,
            "content": text,
            **dict(zip(keys, [*map(int, code.split()), 0, 0, 0], strict=False)),
        }
        for id, (text, code) in enumerate(cards)
    ]


board = {
    -1: {**_square(-1, {"kind": "jail", "name": "Jail"}), "class": "Jail"},
    **{number: _square(number, it) for number, it in enumerate(_edition["board"])},
}
chanceCards = _deck(
    "Chance",
    "3 1, 3 25, 3 12, 7, 6, 6, 1 0 50, 4, 8, 3 -1, 5 0 -25 -100, 1 0 -15, 3 6, 3 40, 2 0 -50, 1 0 150",
)
communityChestCards = _deck(
    "Community Chest",
    "3 1, 1 0 200, 1 0 -50, 1 0 50, 4, 3 -1, 2 0 50, 1 0 100, 1 0 20, 1 0 100, 1 0 -50, 1 0 -50,"
    "1 0 25, 5 0 -40 -115, 1 0 10, 1 0 100",
)
space_to_property_map = {number: number for number in board}
property_to_space_map = dict(space_to_property_map)
state_history: list[_Any] = []
