"""The three tiers of the package `diplomacy`. The real one supplies the expected values."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from side import differences

from boardjudge.compat.diplomacy import Game, Message
from boardjudge.compat.diplomacy.utils.exceptions import DiplomacyException
from boardjudge.compat.diplomacy.utils.export import (
    load_saved_games_from_disk,
    to_saved_game_format,
)

START = "game = Game('id'); map = game.map; france = game.powers['FRANCE']; "
RETREAT = (
    START + "game.set_units('ITALY', ['A BUR']); game.set_orders('ITALY', ['A BUR H']); "
    "game.set_orders('FRANCE', ['A PAR - BUR', 'A MAR S A PAR - BUR']); played = game.process(); "
)
TALK = START + (
    "[game.add_message(Message(sender='ITALY', recipient=to, phase='S1901M', message=to, time_sent=at))"
    " for at, to in enumerate(['FRANCE', 'GLOBAL', 'TURKEY'], 1)]; "
)
WIN = "game.set_centers('FRANCE', [it for it in game.map.scs if it != 'SPA'][:17], reset=True); game.set_units('FRANCE', 'A SPA'); game.clear_units('AUSTRIA'); [game.clear_units(it) for it in game.powers if it != 'FRANCE']; game.process(); game.process(); "
WINTER = "game.set_current_phase('W1901A'); game.set_units('FRANCE', ['A BUR'], reset=True); game.set_centers('FRANCE', ['BEL']); "
PLACES = "[it.upper() for it in map.locs]"

ALIKE = [
    *(START + it for it in [
        "[list(game.powers), game.rules, game.map_name, game.game_id, game.win, game.note, game.status]",
        "[game.phase, game.phase_type, game.current_short_phase, list(game.get_map_power_names())]",
        "[game.get_units('france'), game.get_centers('Russia'), game.get_orderable_locations('russia')]",
        "[[it.name, it.abbrev, it.units, it.centers, it.homes, it.influence, it.retreats, it.is_eliminated()] for it in game.powers.values()]",
        "[map.name, map.scs, map.powers, map.locs, map.homes, map.first_year, map.loc_type, map.loc_name, map.loc_coasts]",
        "map.loc_abut",
        f"{{it: [map.abut_list(it), sorted(map.abut_list(it, True)), map.area_type(it), map.find_coasts(it)] for it in {PLACES}}}",
        *(f"[(a, b) for a in {PLACES} for b in {PLACES} if map.abuts('{unit}', a, '{order}', b)]" for unit in "AF" for order in "-S"),
        f"[(kind, it) for kind in 'AF' for it in {PLACES} if map.is_valid_unit(kind + ' ' + it)]",
        "[map.norm('A Par-Bur, F stp/sc (x)'), Map('standard') is map]",
        "[game._unit_owner('A PAR').name, game._unit_owner('F STP', 0).name, game._unit_owner('A BUR'), game._occupant('STP'), game._occupant('BUR'), game._abuts('A', 'PAR', '-', 'BUR')]",
        "game.set_orders('FRANCE', ['par-bur', 'A Marseilles -> Spain']); game.set_orders(power_name='france', orders=['France: F Bre to Eng', 'A Par - Pic']); game.set_orders('FRANCE', []); [game.get_orders(), france.orders]",
        "game.set_orders('FRANCE', ['A PAR - MUN', 'F PAR H', 'A BER H', 'A Pars H']); [game.get_orders('FRANCE'), bool(game.error), game.process(), game.error]",
        "game.set_orders('FRANCE', ['A PAR H']); game.set_orders('ITALY', []); game.get_phase_data()",
        "game.set_orders('FRANCE', [None, '', 'A PAR H']); [game.get_orders(), game.get_phase_history(-1)]",
        "game.process(); game.process(); [game.get_phase_history(0, 5), game.get_phase_history('F1901M')]",
        "game.set_orders('FRANCE', ['A PAR H']); game.clear_orders(); game.get_orders()",
        "france.units = ['A BUR']; france.centers.append('BEL'); game.clear_cache(); game.set_orders('FRANCE', ['A BUR - BEL']); game.process(); [game.get_units('FRANCE'), game.get_centers('FRANCE')]",
        "game.clear_units(); game.clear_centers(); game.set_units('FRANCE', ['F SPA/NC', 'A PAR']); game.set_centers('FRANCE', 'PAR'); game.set_current_phase('F1905M'); game.get_state()",
        "game.add_rule('DONT_SKIP_PHASES'); game.remove_rule('NO_PRESS'); game.process(); [game.rules, game.phase]",
        "[Game(rules=it).rules for it in ([], {'NO_CHECK'}, ['BUILD_ANY', 'NONSENSE'])]",
        "game.draw(); [game.outcome, game.note, game.phase, game.is_game_done, game.status, to_saved_game_format(game)]",
        WIN + "[game.outcome, game.note, game.get_state(), game.process().name]",
        "game.add_rule('HOLD_WIN'); " + WIN + "game.phase",
        "game.set_current_phase('F2000M'); game.process(); [game.phase, game.outcome]",
        "game.add_rule('BUILD_ANY'); " + WINTER + "game.set_orders('FRANCE', ['Build F Belgium']); game.process()",
        WINTER + "game.set_orders('FRANCE', ['WAIVE', 'A PAR B']); game.process()",
        "game.add_rule('NO_CHECK'); game.set_orders('FRANCE', ['A MAR - BUR', 'A PAR - MUN']); game.process()",
    ]),
    *(RETREAT + it for it in [
        "[game.get_units('ITALY'), game.powers['ITALY'].units, game.powers['ITALY'].retreats, game.dislodged]",
        "[repr(played.results['A BUR']), played.results['A BUR'] == ['dislodged'], game.get_order_status('ITALY')]",
        "game.set_orders('ITALY', ['A BUR - GAS']); [game.process(), game.get_state()]",
        "game.process(); game.process(); [[str(it) for it in game.state_history.keys()], list(game.order_history.values()), game.get_phase_history(-2)]",
        "other = Game(); other.set_state(game.get_state()); [other.get_state(), other.get_orderable_locations()]",
        "import copy; twin = copy.deepcopy(game); twin.process(); [game.phase, twin.phase, len(twin.get_phase_history())]",
    ]),
    *(TALK + it for it in [
        "[list(game.messages), list(game.filter_messages(game.messages, 'FRANCE').values())]",
        "game.process(); [len(game.messages), to_saved_game_format(game)]",
    ]),
    *(f"game = Game(map_name='{name}'); {{key: {{power: sorted(it) for power, it in game.get_state()[key].items()}} for key in ('units', 'centers', 'homes')}}"
      for name in ("standard_france_austria", "standard_germany_italy", "standard_fleet_rome", "pure", "ancmed", "modern")),
]  # fmt: skip


@pytest.mark.parametrize("code", ALIKE, ids=lambda it: it[-50:])
def test_alike(ours, peer, code):
    assert not differences(ours(code), peer(code))


def test_games_pickle_with_their_past_and_their_extras():
    game = Game()
    game.set_orders("FRANCE", ["A PAR - BUR"])
    game.add_message(Message(sender="ITALY", recipient="GLOBAL", phase="S1901M", message="hi"))
    game.process()
    game.set_orders("FRANCE", ["A BUR - BEL"])
    game.powers["ITALY"].points = 3
    game.summaries = {"S1901M": "calm"}
    for twin in (pickle.loads(pickle.dumps(game)), copy.deepcopy(game)):
        assert not differences(to_saved_game_format(twin), to_saved_game_format(game))
        assert (twin.summaries, twin.get_hash()) == (game.summaries, game.get_hash())
        assert twin.powers["ITALY"].points == 3
        twin.process()
        assert "BEL" in twin.powers["FRANCE"].centers and twin.get_hash() != game.get_hash()


def test_a_pickle_goes_on_as_its_game_would():
    game = Game("id")
    game.set_controlled("FRANCE", "me")
    game.set_orders("GERMANY", ["A MUN - TYR"])
    game.process()
    game.set_orders("GERMANY", ["A TYR - VEN"])
    game.set_orders("AUSTRIA", ["F TRI S A TYR - VEN"])
    game.process()
    for power, orders in (("ITALY", ["A VEN R MUN"]), ("GERMANY", ["A MUN B", "A BER B"])):
        game.set_orders(power, orders)
        twin = pickle.loads(pickle.dumps(game))
        for name in ("dislodged", "ordered_units", "popped"):
            assert getattr(twin, name) == getattr(game, name)
        assert list(twin.lost) == list(game.lost)
        assert not differences(twin.to_dict() | {"error": []}, game.to_dict() | {"error": []})
        assert not differences(twin.process().to_dict(), game.process().to_dict())
    assert list(game.lost) == ["VEN"] and game.get_controllers()["FRANCE"] == "me"


def test_codes_are_drawn_on_request():
    assert ">BUR<" in Game().render(incl_abbrev=True) and ">BUR<" not in Game().render()


def test_saving_appends_a_line():
    for _ in range(2):
        to_saved_game_format(Game("id"), "games.jsonl")
    assert [it.game_id for it in load_saved_games_from_disk("games.jsonl")] == ["id", "id"]


def test_a_map_file_is_played_and_drawn():
    Path("duel.map").write_text("USE standard\nVICTORY 5\nFRANCE\nA BUR\n")
    game = Game(map_name=str(Path("duel.map").resolve()))
    game.set_orders("FRANCE", ["A BUR - BEL"])
    assert ElementTree.fromstring(game.render(output_path="map.svg")).tag.endswith("svg")
    game.process()
    assert "A BEL" in game.get_units("FRANCE") and game.win == 5
    Path("bad.map").write_text("USE standard\nLNAD XYZ ABUTS PAR\n")
    with pytest.raises(DiplomacyException, match=r"bad.map.*2"):
        Game(map_name="bad.map")


def test_what_is_not_offered_says_so():
    for line in (
        "from diplomacy import connect",
        "import diplomacy.client.connection",
        "import diplomacy; diplomacy.Game(registration_password='a').is_valid_password('b')",
        "import diplomacy.utils.network_data",
    ):
        Path("script.py").write_text(line)
        command = [sys.executable, "-m", "boardjudge.compat", "script.py"]
        assert (
            b"boardjudge's drop-in"
            in subprocess.run(command, capture_output=True, check=False).stderr
        )


def test_nothing_is_shadowed_until_install():
    code = "import boardjudge.compat as it; {}; from diplomacy.engine.game import Game; print(Game)"
    for call, is_ours in (("pass", False), ("it.install()", True)):
        printed = subprocess.check_output([sys.executable, "-c", code.format(call)])
        assert (b"boardjudge" in printed) == is_ours


def test_spawned_workers_get_the_drop_in_too():
    Path("script.py").write_text(
        "import multiprocessing\nfrom diplomacy.engine.game import Game\n"
        "def where(): return Game.__module__\n"
        "if __name__ == '__main__': print(multiprocessing.get_context('spawn').Pool(1).apply(where))"
    )
    command = [sys.executable, "-m", "boardjudge.compat", "script.py"]
    assert subprocess.check_output(command).startswith(b"boardjudge")
