"""Pickles and saved games of the first release, against what that release said of them."""

import copy
import gzip
import json
import pickle

import pytest
from conftest import ROOT

import boardjudge
from boardjudge.compat.diplomacy import Game, Map
from boardjudge.compat.diplomacy.utils import export

FOLDER = ROOT / "testdata/format-1"


def read(name):
    return gzip.decompress((FOLDER / "python" / f"{name}.gz").read_bytes())


FACTS = json.loads(read("drop-in.facts.json"))


@pytest.fixture(params=[0, 4], ids="protocol {}".format)
def stored(request):
    return pickle.loads(read(f"drop-in-{request.param}.pickle"))


def lasting(value):
    """Without the time at which a state was read, and its hash, which is now the package's."""
    if isinstance(value, dict):
        left_out = ("timestamp", "zobrist_hash")
        return {key: lasting(it) for key, it in value.items() if key not in left_out}
    return [lasting(it) for it in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", FACTS)
def test_a_game_opens_whole_and_goes_on(stored, name):
    loaded, facts = stored[0][name], FACTS[name]
    for game in (pickle.loads(pickle.dumps(loaded)), copy.deepcopy(loaded), loaded):
        assert lasting(export.to_saved_game_format(game)) == lasting(facts["saved"])
        assert {key: getattr(game, key) for key in facts["public"]} == facts["public"]
        assert Game.from_dict(game.to_dict()).get_state()["units"] == game.get_units()
        if facts["next"]:
            assert lasting([game.process().to_dict(), game.get_state()]) == lasting(facts["next"])


def test_a_program_keeps_its_own_attributes(stored):
    game = stored[0]["movement"]
    assert game.summaries == {"S1901M": "quiet"}
    assert game.powers["FRANCE"].diary == game.power.diary == ["Trust nobody."]
    assert game.power.units is game.powers["FRANCE"].units
    assert game.powers["RUSSIA"].wait is False


def test_the_past_gets_the_packages_hashes(stored, peer):
    states = list(stored[0]["completed"].state_history.values())
    code = "game = Game(); [game.set_state(it) or game.rebuild_hash() for it in states]"
    assert [it["zobrist_hash"] for it in states] == peer(code, states=states)


def test_the_parts_of_a_game_open_by_themselves(stored):
    game, parts = stored[0]["movement"], stored[1]
    *past, present = FACTS["movement"]["saved"]["phases"]
    for phase in past:
        phase["state"] = {key: phase["state"][key] for key in game.get_state()}
    assert [it.to_dict() for it in parts["phases"]] == past
    for key, history in zip(("state", "orders", "results"), parts["histories"], strict=True):
        assert list(history.items()) == [(it["name"], it[key]) for it in past]
    assert parts["histories"][1] == game.order_history
    assert parts["histories"][1].sub_keys("F1901R") == ["F1901R", "W1901A"]
    assert repr(parts["histories"][2]["F1901M"]["A BUR"]) == "[10005:dislodged]"
    said = [[it.to_dict() for it in own.values()] for own in parts["message_history"].values()]
    assert said == [it["messages"] for it in past]
    assert parts["messages"].last_value() is parts["message"]
    assert [parts["message"].to_dict()] == present["messages"]
    assert parts["map"] is Map()


def test_a_saved_game_is_valid_with_the_hashes_of_its_release():
    saved = copy.deepcopy(FACTS["adjustment"]["saved"])
    assert export.is_valid_saved_game(saved)
    saved["phases"][1]["state"]["zobrist_hash"] = "1"
    assert not export.is_valid_saved_game(saved)


def test_the_packages_own_games_open():
    games = pickle.loads(read("games.pickle"))
    assert len(games) == 2
    for name, game in games.items():
        assert game.label == "mine"
        assert game.to_json() == boardjudge.load(FOLDER / name).to_json()
