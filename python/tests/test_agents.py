import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from boardjudge import Game, JudgeError, load_all, score, self_play, tournament


def wanderer(call):
    return call.random.choice(call.legal) if call.legal else None


def test_an_agent_hears_of_its_mistakes_and_of_messages():
    heard = []

    def guinea(call):
        call.say("peace?", to="Liberia")
        heard.extend(call.faults)
        return "A Con - Fre" if call.is_retry else "A Con - Frx"

    def liberia(call):
        heard.extend(call.messages)
        assert call.game.position() == call.position

    game = Game("RPS")
    game.run({"Guinea": guinea, "Liberia": liberia}, retries=1, max_turns=2)
    assert {getattr(it, "fault", None) or it.text for it in heard} >= {"peace?"}
    assert "Frx" in str(heard[0]) or "Frx" in str(heard[1])
    assert game.position()["units"]["GUINEA"] == ["A FRE"]
    assert game.messages[0].to == ["LIBERIA"]


def test_a_message_to_nobody_at_the_table_is_a_fault_and_no_forfeit():
    faults = []

    def confused(call):
        faults.extend(call.faults)
        call.say("hello", to="Atlantis")

    standings = tournament("RPS", [confused, "random"], 1, max_turns=2)
    assert "Atlantis" in faults[0].message
    assert standings.agents[0].forfeits == 0


def test_an_exception_reaches_the_caller_and_the_game_keeps_what_was_played():
    def brittle(call):
        return None if call.phase == "S1901M" else 1 / 0

    game = Game()
    with pytest.raises(ZeroDivisionError):
        game.run({"France": brittle}, others="greedy")
    assert game.phases == ["S1901M"]


def test_in_a_tournament_it_forfeits():
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        standings = tournament("monopoly-us", {"broken": lambda _: 1 / 0, "sound": "greedy"}, 4)
    assert [(it.name, it.forfeits, it.wins) for it in standings.agents] == [
        ("broken", 4, 0),
        ("sound", 0, 4),
    ]


def test_each_seat_gets_its_own_instance():
    seen = []

    class Remembering:
        def __init__(self):
            seen.append(set())
            self.seats = seen[-1]

        def __call__(self, call):
            self.seats.add(call.seat)

    tournament("RPS", [Remembering], 3, max_years=1, workers=1)
    assert [len(seats) for seats in seen] == [1] * 6


@pytest.mark.parametrize("variant", ["France vs Austria", "monopoly-us"])
def test_the_standings_are_the_commands(variant):
    ours = tournament(variant, ["greedy", "random"], 12, seed=7, max_turns=80, workers=3).report
    flags = "--agent greedy --agent random --games 12 --seed 7 --max-turns 80 --json".split()  # noqa: SIM905
    command = [sys.executable, "-m", "boardjudge", "tournament", "--variant", variant, *flags]
    assert ours == json.loads(subprocess.check_output(command))


def test_the_balance_is_that_of_the_games():
    table, terms = ("Pure", ["greedy", "random"], 6), {"seed": 3, "max_years": 8}
    standings = tournament(*table, system="Carnage", workers=2, **terms)
    games = list(self_play(*table, **terms))
    assert standings.system == "carnage"
    assert standings.agents[0].mean_points is None
    results = [it for player in score(games, system="carnage").standings for it in player.results]
    for seat in standings.seats:
        own = [it for it in results if it.seat == seat.name]
        assert seat.mean_points == pytest.approx(sum(it.points for it in own) / 6)
        assert seat.survival_rate == sum(it.score > 0 for it in own) / 6
        shares = [it.owners[seat.name] for it in standings.centres.values()]
        assert sum(shares) == pytest.approx(seat.mean_score)
    svg = standings.draw(labels="codes").to_svg()
    assert "over 6 games" in svg
    assert pickle.loads(pickle.dumps(standings)).draw(labels="codes").to_svg() == svg


def test_monopoly_has_no_balance():
    with pytest.raises(JudgeError, match="no scoring systems"):
        tournament("monopoly-us", ["greedy"], 1, system="tribute")
    standings = tournament("monopoly-us", ["greedy"], 1, max_turns=2)
    assert (standings.system, standings.centres) == (None, {})
    with pytest.raises(JudgeError, match="no centres"):
        standings.draw()


def test_saved_games_are_those_of_self_play():
    terms = {"seed": 4, "max_years": 2}
    first = tournament("Pure", [wanderer, "greedy"], 5, out="games", **terms)
    played = [it.to_json() for it in self_play("Pure", [wanderer, "greedy"], 5, **terms)]
    assert [it.to_json() for it in load_all("games")] == played
    assert tournament("Pure", [wanderer, "greedy"], 5, out="games", **terms) == first
    with pytest.raises(JudgeError, match="seed"):
        tournament("Pure", [wanderer, "greedy"], 5, out="games", seed=5, max_years=2)


def test_ray_gives_the_same_standings_though_a_worker_is_killed(tmp_path):
    home, mark = os.getpid(), tmp_path / "killed"

    def doomed(call):
        if os.getpid() != home and call.phase == "F1902M" and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), 9)
        return call.random.choice(call.legal)

    def hold(**place):
        return tournament("France vs Austria", [doomed, "greedy"], 24, max_years=4, **place)

    assert hold(ray="local", workers=2) == hold()
    assert Path(mark).exists()
