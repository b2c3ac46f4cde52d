import json
import shutil
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import numpy
import pytest
from conftest import ROOT, records

import boardjudge
from boardjudge.compat import config, constants
from boardjudge.compat.adjudicator import Adjudicator

SAMPLE = ROOT / "python/examples/course/sample_agent.py"


class Puppet:
    """Every method goes to one function."""

    def __init__(self, id, answer):
        self.id, self.answer = id, answer

    def __getattr__(self, method):
        return lambda state: self.answer(self.id, method, state)


def run(answer, *script, turns=100, seconds=3):
    adjudicator = Adjudicator()
    adjudicator.TOTAL_NO_OF_TURNS, adjudicator.TIME_LIMIT = turns, seconds
    return *adjudicator.runGame(Puppet(1, answer), Puppet(2, answer), *script), adjudicator


def plain(value):
    return json.loads(json.dumps(value))


def test_the_49_scenarios(outside):
    scenarios = json.loads(outside("monopoly/course-scenarios.json").read_text())["scenarios"]
    assert len(scenarios) == 49
    for case in scenarios:
        counts = Counter()

        def answer(id, method, _, case=case, counts=counts):
            given, number = case["answers"][str(id)].get(method, []), counts[id, method]
            counts[id, method] += 1
            if isinstance(given, dict):
                return given.get(str(number))
            return given[number] if number < len(given) else None

        winner, final, _ = run(answer, case["dice"], case["chance"], case["community_chest"])
        found = dict(
            zip(
                ("turn", "properties", "positions", "cash", "phase", "", "debt", "reason"),
                final,
                strict=True,
            )
        )
        found |= {"winner": winner, "calls": counts.total()}
        found["properties"] = {square: it for square, it in enumerate(final[1]) if it}
        assert plain({key: found[key] for key in case["expected"]}) == case["expected"], case[
            "name"
        ]


def test_the_240_recorded_games(outside, monkeypatch):
    monkeypatch.setattr(config, "verbose", {})
    games = 0
    for game in records(outside("monopoly/course-traces.jsonl.gz")):
        expected, calls = game["calls"][: game["comparable_calls"]], []

        def answer(id, method, state, expected=expected, calls=calls):
            calls.append([id, method, state[:7]])
            return expected[len(calls) - 1][3] if len(calls) <= len(expected) else None

        script = game["dice"], game["chance"], game["community_chest"]
        winner, final, _ = run(answer, *script, turns=game["turn_limit"])
        for _, method, state, _ in expected:
            # The original gives a trade's result the wrong phase (B9).
            state[4] = state[4] or int(method == "receiveState")
        assert plain(calls[: len(expected)]) == [call[:3] for call in expected], game["game"]
        if not game["bug"] or "repaired_winner" in game["bug"]:
            end = {"winner": winner, "reason": final[7], "state": plain(final[:7])}
            mended = {"winner": game["bug"]["repaired_winner"]} if game["bug"] else {}
            assert (end, len(calls)) == (game["final"] | mended, len(expected)), game["game"]
        games += 1
    assert games == 240


def test_the_constants(outside):
    known = json.loads(outside("monopoly/boards.json").read_text())["course_constants"]
    assert plain(constants.board) == known["board"]
    for deck in ("chanceCards", "communityChestCards"):
        cards = getattr(constants, deck)
        assert [{key: it[key] for key in it.keys() - {"content"}} for it in cards] == known[deck]


def test_states_can_be_kept_and_the_logs_are_written(monkeypatch):
    monkeypatch.setitem(config.verbose, "dice", False)
    kept, dice = [], [(1, 2), (1, 2)]

    def answer(id, method, state):
        kept.append((id, state))
        return method == "buyProperty"

    winner, final, adjudicator = run(answer, dice)
    assert (winner, final[3], final[7], dice) == (1, (1444, 1496), "Greater Assets", [])
    history = tuple((id, list(state[:7])) for id, state in kept)
    assert [state[7] for _, state in kept] == [history[:count] for count in range(len(kept))]
    assert adjudicator.state[7] == history
    assert Path("state_history.log").read_text().splitlines() == list(map(str, history))
    log = Path("monopoly.log").read_text()
    assert "Baltic" in log and "throws" not in log
    assert adjudicator.game.scores == {"P1": 1504, "P2": 1496}


@pytest.mark.parametrize("junk", [False, "P", (), ("B", 3), float("nan"), object(), [[[[[[]]]]]]])
def test_junk_is_the_default_answer(junk):
    dice, cards = [(3, 4), (1, 2), (1, 2), (4, 6)], [9]
    assert run(lambda *_: junk, list(dice), cards)[:2] == run(lambda *_: None, dice, cards)[:2]


@pytest.mark.parametrize(
    ("method", "wrong", "told"),
    [
        ("jailDecision", "P", 'return ("P",), with the comma'),
        ("jailDecision", ("C", 40), "only its holder"),
        ("buyProperty", numpy.True_, "numpy.bool"),
        ("buyProperty", None, "on every path"),
        ("auctionProperty", float("nan"), "a bid is a number"),
        ("getBSMTDecision", ("B", [(39, 1)]), "Boardwalk"),
        ("getBSMTDecision", ("T", 9999, [], 0, []), "offer less cash"),
    ],
)
def test_a_refused_answer_is_told_at_home(method, wrong, told, capsys):
    defaults = {"jailDecision": ("R",), "buyProperty": False, "auctionProperty": 0}

    def play(answers):
        # Chance sends agent 1 to jail, and agent 2 lands on Baltic.
        return run(lambda _, called, __: answers.get(called), [(3, 4), (1, 2), (1, 2)], [9])

    *expected, adjudicator = play(defaults)
    assert adjudicator.refusals == [] and capsys.readouterr().err == ""
    *found, adjudicator = play(defaults | {method: wrong})
    assert found == expected
    assert {(it.method, it.answer) for it in adjudicator.refusals} == {(method, repr(wrong))}
    for text in (capsys.readouterr().err, Path("monopoly.log").read_text()):
        assert told in text and text.count(f"{method}: {wrong!r} is refused") in (1, 2)


@pytest.mark.parametrize("error", [ZeroDivisionError, SystemExit])
def test_an_exception_does_not_escape(error, capsys):
    def answer(*_):
        raise error

    assert run(answer, [(4, 6)])[1][7] == "Greater Assets"
    assert error.__name__ in capsys.readouterr().err


@pytest.mark.parametrize("method", ["getBSMTDecision", "receiveState", "auctionProperty"])
def test_an_endless_loop_loses_and_is_ended(method):
    threads = threading.active_count()

    def answer(id, called, _):
        while (id, called) == (2, method):
            pass

    winner, final, _ = run(answer, [(1, 2)], seconds=0.3)
    assert (winner, final[7]) == (1, "Timeout")
    for _ in range(1000):
        time.sleep(0.01 * (threading.active_count() > threads))
    assert threading.active_count() <= threads


TROUBLE = {
    "sleeps": "def buyProperty(self, state):\n        __import__('time').sleep(60)",
    "raises": "def getBSMTDecision(self, state):\n        raise KeyError('oops')",
    "types": "def receiveState(self, state):\n        input('your move? ')",
    "writes": "def receiveState(self, state):\n        print('hi', file=open('notes', 'w'))",
    "typo": "def buyProperty(self, state)\n        return True",
}


def test_a_class_of_12():
    Path("class").mkdir()
    for number in range(12 - len(TROUBLE)):
        shutil.copy(SAMPLE, f"class/student {number}.py")
    for name, method in TROUBLE.items():
        text = f"{SAMPLE.read_text()}\n\nclass Mine(Agent):\n    {method}\n"
        Path(f"class/{name}.py").write_text(text, "utf-8-sig", newline="\r\n")
    Path("class/constants.py").write_text("x = 1")
    Path("class/test_it.py").write_text("from writes import Mine")
    Path("class/student 0.py").write_text(
        SAMPLE.read_text() + SAMPLE.read_text().replace("class Agent", "class Dummy")
    )
    command = [Path(sys.executable).with_name("boardjudge-class"), "class", "--turns", "2"]
    printed = subprocess.check_output([*command, "--timeout=0.4", "--threads=6"], text=True)

    rows = json.loads(Path("results/standings.json").read_text())["standings"]
    assert {it["games"] for it in rows} == {20} and len(rows) == 11
    assert next(it for it in rows if it["agent"] == "sleeps")["forfeits"] > 0
    assert "typo.py does not play: SyntaxError" in printed and "raises.py raised" in printed
    assert "student 0.py plays as Agent, and not Dummy" in printed
    assert "EOFError" in Path("results/agents/types/agent.log").read_text()
    assert Path("results/agents/writes/notes").exists()
    assert len(Path("results/games.csv").read_text().splitlines()) > 11 * 10
    assert boardjudge.load(next(Path("results/games").glob("000110 * v *.json"))).phases
