"""Loads each saved game of a file in the package `diplomacy`, plays it again, and prints a verdict."""

import itertools
import json
import sys
from typing import Any

from diplomacy import Game
from diplomacy.utils.export import from_saved_game_format


def board(state: dict[str, Any]) -> set[tuple[str, str]]:
    """The units that are not dislodged, and the centres."""
    return {
        (power, item)
        for key in ("units", "centers")
        for power, items in state[key].items()
        for item in items
        if not item.startswith("*")
    }


def check(saved: dict[str, Any]) -> str:
    phases = saved["phases"]
    loaded = from_saved_game_format(saved)
    if board(loaded.get_state()) != board(phases[-1]["state"]):
        return "it loads with another position"
    messages = sum(len(past.messages) for past in loaded.get_phase_history()) + len(loaded.messages)
    if messages != sum(len(phase["messages"]) for phase in phases):
        return "it loads without some messages"

    game = Game(map_name=saved["map"])
    for phase, after in itertools.pairwise(phases):
        for power, orders in phase["orders"].items():
            game.set_orders(power, orders)
        game.process()
        # The package may offer retreats to a unit that has none, and such a phase is played empty.
        if game.phase_type == "R" and not game.is_game_done and not after["name"].endswith("R"):
            game.process()
        differences = board(game.get_state()) ^ board(after["state"])
        if differences or game.get_current_phase() != after["name"]:
            return f"after {phase['name']} it is in {game.get_current_phase()}, and differs in {differences}"
    return "ok"


with open(sys.argv[1], encoding="utf-8") as file:
    for line in file:
        print(check(json.loads(line)))
