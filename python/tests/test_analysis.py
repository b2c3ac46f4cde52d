"""Analyses, reviews and valuations. No test here depends on the search's weights."""

import json
import math
import subprocess
import sys
from dataclasses import asdict

import pytest

import boardjudge
from boardjudge import Game, JudgeError, Search

DUEL = "France vs Austria"


def to_gascony(position):
    return {"France": "A GAS" in position["units"].get("FRANCE", ()), "Austria": 0}


def test_an_analysis_is_the_commands():
    game = Game(DUEL)
    analysis = game.analyse(effort=2)
    command = [sys.executable, "-m", "boardjudge", "analyse", "--variant", DUEL, "--effort=2"]
    powers = json.loads(subprocess.check_output([*command, "--json"]))["powers"]
    assert [asdict(it) for it in analysis.powers.values()] == powers
    for power, outlook in analysis.powers.items():
        assert sum(plan.probability for plan in outlook.plans) == pytest.approx(1, abs=1e-4)
        assert not any(game.check(plan.orders, power) for plan in outlook.plans)
    assert str(analysis).startswith("Spring 1901 Movement")
    assert list(game.analyse(power="france", effort=1).powers) == ["FRANCE"]


def test_a_review_names_a_planted_blunder():
    game = Game(DUEL)
    game.edit("phase F1905M; clear; add France: A Par; add Austria: A Bur; centre France: Par")
    game.edit("centre Austria: Vie; centre Austria: Mar; centre Austria: Bre")
    game.play("A Par - Pic; A Bur - Par")
    review = game.review(power="France", effort=4)
    (mistake,) = review.mistakes
    assert (mistake.phase, mistake.changes[0][0]) == ("F1905M", "A PAR - PIC")
    assert review.powers["FRANCE"].centres_lost == mistake.centres_lost > 0
    assert review == game.review(power="France", effort=4, workers=1, top=None)


def test_a_valuation_steers_an_analysis_and_an_agent(tmp_path):
    game = Game(DUEL)
    france = game.analyse(effort=4, valuation=to_gascony).powers["FRANCE"]
    assert france.value == pytest.approx(1, abs=0.1)
    agent = Search(to_gascony, effort=4)
    game.run({"France": agent}, others="random", seed=1, max_turns=1)
    assert "A GAS" in game.position()["units"]["FRANCE"]

    boardjudge.tournament(DUEL, [agent, "random"], 1, max_turns=1, out=tmp_path)
    with pytest.raises(JudgeError, match="another version"):
        other = Search(lambda position: to_gascony(position), effort=4)
        boardjudge.tournament(DUEL, [other, "random"], 1, max_turns=1, out=tmp_path)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"FRANCE": 1}, "no value for AUSTRIA"),
        ({"FRANCE": math.nan, "AUSTRIA": 0}, "must be finite"),
        ({"FRANCE": 1e38, "AUSTRIA": 0}, "must be finite"),
        ({"FRANCE": None, "AUSTRIA": 0}, "no finite number"),
        ({"FRANCE": 0, "AUSTRIA": 0, "SPAIN": 0}, "no power"),
        (None, "a dict of values"),
    ],
)
def test_a_bad_value_is_a_clear_error(values, words, capfd):
    with pytest.raises(JudgeError, match=words):
        Game(DUEL).analyse(valuation=lambda position: values)
    assert capfd.readouterr().err == ""


def test_an_exception_in_a_valuation_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        Game(DUEL).analyse(valuation=lambda position: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Game(DUEL).run(Search(lambda position: 1 / 0))


def test_fog_and_monopoly_are_refused_with_a_way_out():
    game = Game("ClassicFog")
    for ask in (game.analyse, game.review):
        with pytest.raises(JudgeError, match="`seat`"):
            ask()
        assert list(ask(seat="France", effort=1).powers) == ["FRANCE"]
    with pytest.raises(JudgeError, match="Monopoly has no analysis"):
        Game("monopoly-us").analyse()
