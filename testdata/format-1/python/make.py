"""Usage: python make.py FOLDER

Writes pickles, and what the release that made them says of them. Those beside this script are by
the Python source of the release at commit 5786464.
"""

import gzip
import json
import pickle
import sys
from pathlib import Path

import boardjudge
from boardjudge.compat.diplomacy import Game, Message
from boardjudge.compat.diplomacy.utils.export import to_saved_game_format

#: The orders of each phase. The army in Portugal is dislodged with nowhere to go.
PLAY = [
    {"FRANCE": ["A PAR - BUR", "F BRE - MAO", "A MAR - SPA"], "GERMANY": ["A MUN - RUH", "A BER - MUN", "F KIE - DEN"]},
    {"FRANCE": ["A SPA - POR", "F MAO S A SPA - POR"], "GERMANY": ["A RUH - BUR", "A MUN S A RUH - BUR"]},
    {"FRANCE": ["A BUR R GAS"]},
    {"FRANCE": ["WAIVE"], "GERMANY": ["F KIE B"]},
    {"FRANCE": ["A GAS - BUR", "F MAO - SPA/NC"], "ITALY": []},
]  # fmt: skip


def give(game, orders):
    for power, own in orders.items():
        game.set_orders(power, own)
    phase = game.get_current_phase()
    game.add_message(Message(sender="FRANCE", recipient="ITALY", phase=phase, message="Paix à toi"))


def played(count):
    """After so many phases, with the orders of the next."""
    game = Game("club-7", rules=["POWER_CHOICE", "IGNORE_ERRORS"])
    game.set_units("ITALY", ["A POR"])
    for orders in PLAY[:count]:
        give(game, orders)
        game.process()
    give(game, PLAY[count])
    return game


def games():
    movement = played(4)
    movement.set_orders("TURKEY", ["A CON - MOS"])
    movement.win, movement.note = 17, "adjourned"
    movement.summaries = {"S1901M": "quiet"}
    movement.power = movement.powers["FRANCE"]
    movement.powers["FRANCE"].diary = ["Trust nobody."]
    movement.powers["RUSSIA"].wait = False
    movement.powers["ENGLAND"].units.append("A WAL")
    completed = played(4)
    completed.draw(["FRANCE", "GERMANY"])
    unchecked = Game("duel", map_name="standard_france_austria", rules=["NO_CHECK", "BUILD_ANY"])
    unchecked.set_orders("FRANCE", ["A MAR - SPA", "A PAR - MOS"])
    return {
        "movement": movement,
        "retreat": played(2),
        "adjustment": played(3),
        "completed": completed,
        "unchecked": unchecked,
    }


def facts(game):
    return {
        "saved": to_saved_game_format(game),
        "public": {it: getattr(game, it) for it in ("rules", "win", "status", "error", "outcome")},
        "next": None if game.is_game_done else [game.process().to_dict(), game.get_state()],
    }


def parts(game):
    return {
        "phases": game.get_phase_history(),
        "histories": [game.state_history, game.order_history, game.result_history],
        "message_history": game.message_history,
        "messages": game.messages,
        "message": game.messages.last_value(),
        "map": game.map,
    }


def own_game(name):
    game = boardjudge.load(Path(__file__).parents[1] / name)
    game.label = "mine"
    return game


def main(folder):
    def write(name, data):
        (folder / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))

    made = games()
    # Protocols below 2 rebuild objects in another way.
    for protocol in (0, 4):
        write(f"drop-in-{protocol}.pickle", pickle.dumps((made, parts(made["movement"])), protocol))
    known = {name: facts(pickle.loads(pickle.dumps(game))) for name, game in made.items()}
    write("drop-in.facts.json", json.dumps(known).encode())
    own = {name: own_game(name) for name in ("diplomacy-draw.json", "monopoly-rulings.json")}
    write("games.pickle", pickle.dumps(own))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
