"""Prints what the package `diplomacy` makes of each `.map` file that is named, as a line of JSON."""

import json
import sys
from collections import defaultdict

import diplomacy.engine.map
from diplomacy import Game

# The package spends seconds on the convoy routes of each new map, and they are not compared.
diplomacy.engine.map.add_to_cache = lambda _name: defaultdict(list)


def facts(path: str) -> list[str]:
    game = Game(map_name=path)
    board = game.map
    phase = game.get_current_phase()
    found = {f"begins in {phase[0]}{int(phase[1:-1])}{phase[-1]}", f"{game.win} win"}
    found |= {f"centre {code}" for code in board.scs if board.area_type(code) != "SHUT"}
    for name, power in game.powers.items():
        found.add(f"power {name}")
        found |= {f"{name} has {unit}" for unit in power.units}
        found |= {f"{name} owns {code}" for code in power.centers}
        found |= {f"{name} builds in {code}" for code in power.homes}
    places = [place.upper() for place in board.locs]
    for kind in "AF":
        stands = [place for place in places if board.is_valid_unit(f"{kind} {place}")]
        found |= {
            f"{kind} {start} - {end}"
            for start in stands
            for end in stands
            if start[:3] != end[:3] and board.abuts(kind, start, "-", end)
        }
    return sorted(found)


for argument in sys.argv[1:]:
    print(json.dumps(facts(argument)))
