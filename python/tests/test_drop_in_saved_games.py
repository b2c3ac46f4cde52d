"""Saved games: each side loads the other's, and both say alike which are valid."""

import copy
import json
import random

import pytest
from players import choose
from side import Peer, differences

import boardjudge
from boardjudge.compat.diplomacy import Game, Message
from boardjudge.compat.diplomacy.utils.export import (
    is_valid_saved_game,
    load_saved_games_from_disk,
    to_saved_game_format,
)

#: The package raises on much that is malformed, where the drop-in says `False`.
VERDICTS = "[attempt(is_valid_saved_game, it) is True for it in games]"
ORDERS = [
    {"FRANCE": ["A MAR - SPA", "A PAR - BUR"], "GERMANY": ["A MUN - TYR"], "AUSTRIA": ["A VIE H"]},
    {"GERMANY": ["A TYR - VEN"], "AUSTRIA": ["F TRI S A TYR - VEN"]},
    {"ITALY": ["A VEN R PIE"]},
    {"FRANCE": ["A PAR B"], "ITALY": ["A PIE D"]},
]
SUBSTITUTES = [
    *["X", "ITALY", "GLOBAL", "SYSTEM", "pure", "COMPLETED", "S1905M", "1", "BEL", "A BEL"],
    *["NO_PRESS", "NO_CHECK", "DONT_SKIP_PHASES", "DIFFERENT_ADJUDICATION"],
    *["A CON H", "a con h", "A CON - PAR", "A MAR - Spain", "A VEN - PIE", "A MAR B", "WAIVE"],
]


def a_year():
    game = Game("id", rules=["POWER_CHOICE"])
    game.add_message(Message(sender="ITALY", recipient="FRANCE", phase="S1901M", message="hi"))
    for orders in ORDERS:
        for power, own in orders.items():
            game.set_orders(power, own)
        game.process()
    return json.loads(json.dumps(to_saved_game_format(game)))


def mutated(saved, rng):
    """One entry, at any depth, is removed, replaced or added. Also returns what was done."""
    saved = parent = copy.deepcopy(saved)
    path = []
    while True:
        keys = list(parent) if isinstance(parent, dict) else list(range(len(parent)))
        keys += [it for it in ("phases", "state", "orders") if it in keys] * 3
        key = rng.choice(keys) if keys else None
        if key is None or not isinstance(parent[key], dict | list) or rng.random() < 0.05:
            break
        parent, path = parent[key], [*path, key]
    substitute = rng.choice(SUBSTITUTES)
    if isinstance(parent, list) and (key is None or rng.random() < 0.4):
        parent.append(substitute)
        return saved, (path, "gains", substitute)
    if key is not None and isinstance(parent[key], str) and rng.random() < 0.7:
        parent[key] = substitute
        return saved, (path, key, "becomes", substitute)
    if key is not None:
        del parent[key]
    return saved, (path, "loses", key)


def test_changed_games_get_the_same_verdicts(peer, request):
    rng, saved = random.Random(1), a_year()
    count = 3000 if request.config.getoption("all_games") else 100
    games, changes = zip(*(mutated(saved, rng) for _ in range(count)), strict=True)
    verdicts = peer(VERDICTS, games=games)
    assert 0.2 < sum(verdicts) / count < 0.8
    for game, change, verdict in zip(games, changes, verdicts, strict=True):
        # The package overlooks nonsense among the first units, and the drop-in does not.
        if not verdict or change[0][:4] != ["phases", 0, "state", "units"]:
            assert is_valid_saved_game(game) == verdict, change


@pytest.mark.parametrize(
    ("change", "is_valid"),
    [
        ("pass", True),
        ("saved.clear()", False),
        ("saved['id'] = ''", False),
        ("phases[0]['orders']['TURKEY'] = ['A CON - PAR']", False),
        ("phases[0]['messages'][0]['sender'] = 'NOBODY'", False),
        ("phases[0]['messages'][0]['recipient'] = 'OBSERVER'", False),
        ("phases[0]['messages'][0]['phase'] = 'F1901R'", False),
        ("phases[0]['messages'][0]['time_sent'] = 0", True),
        ("phases[0]['messages'] *= 2", True),
        ("phases[1]['messages'] = [phases[0]['messages'][0] | {'phase': 'F1901M', 'time_sent': 5}]", False),
        ("saved['rules'] = ['NO_PRESS']", False),
        ("phases[2]['state']['zobrist_hash'] = '1'", False),
        ("phases[0]['orders']['FRANCE'].reverse()", True),
        ("phases[0]['state']['rules'] = ['NO_CHECK']; phases[0]['orders']['TURKEY'] = ['A CON - PAR']", True),
        ("saved['rules'] = ['DIFFERENT_ADJUDICATION']; phases[0]['orders']['FRANCE'] = []", True),
    ],
)  # fmt: skip
def test_verdict(peer, change, is_valid):
    saved = a_year()
    exec(change, {"saved": saved, "phases": saved["phases"]})  # noqa: S102
    assert [is_valid_saved_game(saved)] == peer(VERDICTS, games=[saved]) == [is_valid]


@pytest.fixture(scope="module")
def peer_without_convoys():
    """The package takes minutes to search a large map for convoy routes, and saves them at home."""
    peer = Peer()
    peer(
        "import collections, diplomacy; diplomacy.engine.map.add_to_cache = lambda _: collections.defaultdict(list); None"
    )
    yield peer
    peer.close()


def random_game(map_name, phases):
    """Without convoys."""
    game, rng = Game("id", map_name=map_name), random.Random(2)
    for _ in range(phases):
        legal = {
            place: [it for it in orders if it.split()[2:3] in (["-"], ["R"], ["B"], ["D"], ["H"]) and "VIA" not in it]
            for place, orders in game.get_all_possible_orders().items()
        }  # fmt: skip
        orders = choose(rng, game.get_current_phase(), game.get_orderable_locations(), legal)
        for power, own in orders.items():
            game.set_orders(power, own)
        game.process()
    return game


@pytest.mark.parametrize(
    "name",
    [
        *["standard", "standard_france_austria", "standard_germany_italy", "standard_fleet_rome"],
        *["standard_age_of_empires", "standard_age_of_empires_2", "ancmed_age_of_empires"],
        *["ancmed", "pure", "modern", "colonial", "empire", "known_world_901", "world"],
    ],
)
def test_every_map_is_played_and_saved_alike(ours, peer_without_convoys, name):
    peer, saved = peer_without_convoys, to_saved_game_format(random_game(name, 6))
    theirs = peer(
        "game = Game('id', map_name=saved['map']); "
        "[[[game.set_orders(*it) for it in phase['orders'].items()], game.process()] for phase in saved['phases'][:-1]]; "
        "to_saved_game_format(game)",
        saved=saved,
    )
    assert not differences(saved, theirs)
    again = (
        "game = from_saved_game_format(saved); game.process(); [game, is_valid_saved_game(saved)]"
    )
    assert not differences(ours(again, saved=theirs), peer(again, saved=saved))
    assert is_valid_saved_game(theirs)


def test_a_dummy_power_follows_its_orders():
    game = Game(map_name="known_world_901")
    possible = game.get_all_possible_orders()
    place = game.get_orderable_locations("NEUTRALSTATE")[0]
    move = next(
        it for it in possible[place] if it.split()[2] == "-" and not game._occupant(it[-3:])
    )
    game.set_orders("NEUTRALSTATE", [move])
    game.process()
    assert f"{move[0]} {move[-3:]}" in game.get_units("NEUTRALSTATE")


@pytest.mark.parametrize("variant", ["Classical", "France vs Austria"])
def test_the_package_finds_our_own_exports_valid(peer, variant):
    games = []
    for seed in range(3):
        game = boardjudge.Game(variant)
        game.run(["random"], max_years=6, seed=seed)
        games.append(game.to_saved_game())
    assert peer(VERDICTS, games=games) == [True] * 3


def test_a_file_with_a_bad_line():
    to_saved_game_format(Game("id"), "games.jsonl")
    with open("games.jsonl", "a") as file:
        file.write("[1]\n{\n")
    assert len(load_saved_games_from_disk("games.jsonl", on_error="ignore")) == 1
    with pytest.raises(AttributeError):
        load_saved_games_from_disk("games.jsonl")
    assert load_saved_games_from_disk("missing.jsonl") == []
