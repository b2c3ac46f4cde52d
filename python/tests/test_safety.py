"""No secret leaks, no file is lost, and no record is misread."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from boardjudge import Game, JudgeError, llm, load, tournament


def command(*words):
    return subprocess.run(
        [sys.executable, "-m", "boardjudge", *words], capture_output=True, text=True, check=True
    ).stdout


def secretive(version):
    """The two versions differ in every private place of France and of the game master."""
    mark, plan = f"zq{version}", ["Pic", "Gas"][version]
    game = Game()
    game.note("contacts", f"{mark}note")
    game.say("France", f"{mark}message", to="Italy")
    game.say("France", "Peace to all")
    sheet = f"""A Par - Bur (so that {mark}remark)
        I will stab England, {mark}talk
        F Bre - Mun (as a {mark}excuse)
        Retreats:
        A Bur - {plan}

        > A Mar - {plan} {mark}quote"""
    game.order(sheet, "France", strict=False)
    game.order("A Mun - Ruh", "Germany")
    game.judge()
    game.play(f"A Bur - {plan} (for {mark}undone)")
    game.undo()
    game.order(f"A Bur - {plan} (for {mark}pending)", replace=True)
    return game


OUTPUTS = {
    "text": lambda game: str(game) + repr(game) + game._repr_svg_(),
    "report": lambda game: [str(game.report()), repr(game.report().results), game.report().events],
    "explain": lambda game: [game.explain(), game.explain("France"), game.explain("Bre")],
    "draw": lambda game: [
        it.to_svg() for it in (game.draw("S1901M"), game.draw(pending="Germany"))
    ],
    "chart": lambda game: game.chart().to_svg(),
    "fork": lambda game: [game.fork().to_json(), game.fork("S1901M", with_orders=True).to_json()],
    "fork for a seat": lambda game: game.fork(seat="Germany", with_orders=True).to_json(),
    "saved game": lambda game: [game.to_saved_game(), game.to_saved_game(seat="Germany")],
    "brief": lambda game: llm.brief(game, "germany"),
    "check": lambda game: repr(game.check("A Ruh - Mos; A Bur - Mos", "Germany")),
    "legal": lambda game: [game.legal_orders("France"), game.position(), game.question],
}


@pytest.mark.parametrize("name", OUTPUTS)
def test_no_output_depends_on_another_seats_secret(name):
    assert OUTPUTS[name](secretive(0)) == OUTPUTS[name](secretive(1))


def test_an_agent_is_told_no_other_seats_secret():
    def told(version):
        calls = []
        spy = lambda call: calls.append([call.position, call.events, call.messages])
        game = secretive(version)
        game.order("A Bur - Bel", replace=True)
        game.run({"Germany": spy}, others="greedy", seed=1, max_turns=2)
        return calls

    assert told(0) == told(1) != []


def test_secrets_are_given_when_they_are_asked_for():
    game = secretive(0)
    for copy in (game.fork(private=True), game.fork(seat="France")):
        for place in ("message", "remark", "talk", "excuse", "quote", "pending"):
            assert f"zq0{place}" in copy.to_json()
    assert game.fork(private=True).notes == game.notes != game.fork().notes
    assert "zq0message" in json.dumps(game.to_saved_game(seat="Italy"))
    assert "zq0message" in llm.brief(game, "italy")
    assert [it.text for it in game.fork().messages] == ["Peace to all"]


def test_a_copy_of_a_private_file_stays_private():
    secretive(0).save("g.json")
    Path("g.json").chmod(0o600)
    game = load("g.json")
    game.save("copy.json")
    game.fork(private=True).save("fork.json")
    game.draw(pending=True).save("plan.svg")
    assert {it.stat().st_mode & 0o777 for it in Path().iterdir()} == {0o600}


def test_save_replaces_no_other_game():
    game = Game()
    game.save("g.json")
    game.play("A Par - Bur")
    game.save("g.json")
    kept = Path("g.json").read_text()
    for other in (Game(), Game("pure"), load("g.json").fork("S1901M")):
        with pytest.raises(JudgeError, match="overwrite=True"):
            other.save("g.json")
    assert Path("g.json").read_text() == kept

    Game("pure").save("g.json", overwrite=True)
    assert load("g.json").variant == "Pure"
    Path("notes.json").write_text('{"mine": 1}')
    with pytest.raises(JudgeError, match="would be lost"):
        game.save("notes.json", overwrite=True)


def test_save_does_not_erase_what_another_command_wrote_meanwhile():
    Game().save("g.json")
    game = load("g.json")
    command("orders", "g.json", "-e", "A Mun - Bur")
    game.order("A Par - Bur")
    with pytest.raises(JudgeError, match="changed since it was opened"):
        game.save("g.json")
    assert load("g.json").pending == {"GERMANY": ["A MUN - BUR"]}


def test_a_picture_or_a_list_of_games_replaces_only_its_own_kind():
    for name, write in [
        ("a.svg", Game("rps").draw().save),
        ("a.csv", lambda csv: tournament("rps", ["random"], 1, max_years=1, csv=csv)),
    ]:
        write(name)
        write(name)
        Path(name).write_text("My own work")
        with pytest.raises(JudgeError, match="would be lost"):
            write(name)
        assert Path(name).read_text() == "My own work"


def pick(index, call):
    return call.legal[index]


def picker(index):
    return lambda call: call.legal[index]


class Picker:
    def __init__(self, index):
        self.index = index

    def __call__(self, call):
        return call.legal[self.index]


@pytest.mark.parametrize(
    "make",
    [
        lambda index: [lambda call: call.legal[0], lambda call: call.legal[-1]][index],
        lambda index: partial(pick, index),
        picker,
        Picker,
    ],
)
def test_a_folder_does_not_give_a_changed_agent_the_old_ones_results(make):
    def hold(index, games):
        agents = {"mine": make(index), "greedy": "greedy"}
        return tournament("rps", agents, games, max_years=1, out="league")

    hold(0, 2)
    assert hold(0, 3).report["games"] == 3
    with pytest.raises(JudgeError, match="another version"):
        hold(-1, 3)


def test_a_folder_knows_an_agent_again_in_another_run():
    script = """
import boardjudge
LIKED = {"H", "B", "-"}
def mine(call):
    return [it for it in call.legal if LIKED & set(it.split())][:1]
boardjudge.tournament("rps", [mine, "greedy"], 2, max_years=1, out="league")
"""

    def run(text):
        return subprocess.run([sys.executable, "-c", text], capture_output=True, check=False)

    assert run(script).returncode == run("# A note.\n" + script).returncode == 0
    assert b"another version" in run(script.replace('"-"', '"S"')).stderr


BEFORE_A_DRAW = {
    "S1901M": [],
    "F1901M": [{"FRANCE": ["A PAR - BUR"]}],
    "F1901R": [
        {"AUSTRIA": ["A VIE - TYR"]},
        {"AUSTRIA": ["A TYR - VEN", "F TRI S A TYR - VEN"]},
    ],
    "W1901A": [{}, {"FRANCE": ["A MAR - SPA"]}],
}


@pytest.mark.parametrize("phase", BEFORE_A_DRAW)
@pytest.mark.parametrize("pending", [[], ["A MUN - RUH"]])
def test_a_game_that_the_package_ended_by_a_draw_replays(peer, phase, pending):
    peer("game = Game(); 0")
    for orders in BEFORE_A_DRAW[phase]:
        peer("[game.set_orders(*it) for it in orders.items()]; game.process(); 0", orders=orders)
    assert peer("game.set_orders('GERMANY', it); game.get_current_phase()", it=pending) == phase
    Path("drawn.json").write_text(json.dumps(peer("game.draw(); to_saved_game_format(game)")))

    replay = json.loads(command("replay", "drawn.json", "--json"))
    assert (replay["phases"], replay["mismatches"]) == (len(BEFORE_A_DRAW[phase]), [])
    game = load("drawn.json")
    assert (game.phase, game.is_over, len(game.winners)) == (phase, True, 7)


def test_a_record_opens_under_the_rulebook_that_reproduces_it(outside):
    opened = partial(load, outside("corpus/saved-games/droidippy.jsonl.gz"), id="droidippy-10019")
    game = opened()
    assert game.rules == "godip"
    assert "A LVP - YOR [succeeds]" in game.explain("Lvp", "S1901M")
    assert opened(rules="datc").rules == "datc"
