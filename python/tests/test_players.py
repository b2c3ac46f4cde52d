import pickle

import pytest
from conftest import ROOT

import boardjudge
from boardjudge import Game, JudgeError


def duel(**options):
    return Game("France vs Austria", players={"Austria": "Ann", "France": "Bob"}, **options)


def test_players_miss_phases_and_are_replaced():
    game = duel()
    game.order("", "France")
    assert "No orders were received from Austria." in str(game.judge())
    with pytest.raises(JudgeError, match="has not resigned"):
        game.replace("Austria", "Cy")
    game.resign("Austria")
    game.replace("Austria", "Cy")
    game.name_players({"France": "Di"})
    assert game.waiting_for == ["AUSTRIA", "FRANCE"]
    players = pickle.loads(pickle.dumps(game)).players
    assert [(it.name, it.missed, it.replaced) for it in players] == [
        ("Ann", 1, True),
        ("Cy", 0, False),
        ("Di", 0, False),
    ]


def test_a_report_can_be_brief_and_split():
    game = Game()
    game.play("A Mar - Spa")
    whole = game.play("A Par - Bur")
    brief = str(game.report(brief=True))
    assert brief.index("France 4 (+1)") < brief.index("takes Spain") < brief.index("A PAR - BUR")
    parts = boardjudge.split(whole, 500)
    assert "".join(parts) == str(whole)
    assert all(len(part) <= 500 and not part.startswith(" ") for part in parts)
    assert boardjudge.split(brief) == [brief]
    with pytest.raises(JudgeError, match="at least 20"):
        boardjudge.split(brief, 0)


def test_games_and_tables_are_ranked():
    won, drawn = duel(scoring="Draw Size"), duel()
    won.end("France")
    drawn.save("drawn.json")
    assert (won.scoring, drawn.scoring) == ("draw-size", None)
    ranking = boardjudge.score([won, "drawn.json"])
    assert [(it.rank, it.player, it.points) for it in ranking.standings] == [
        (1, "Bob", 150),
        (2, "Ann", 50),
    ]

    ranking = boardjudge.score(ROOT / "testdata/examples/results.csv", system="c-diplo")
    assert [it.rank for it in ranking.standings] == [1, 2, 3, 3, 5, 6, 7]
    assert (ranking.best[0].player, ranking.best[0].points) == ("Ann", 1 + 10 + 38)
    with pytest.raises(JudgeError, match="no board"):
        boardjudge.score([])
