from itertools import islice

import numpy as np
import pytest
from conftest import records

import boardjudge
from boardjudge import Game, JudgeError
from boardjudge.learn import Batch, recorded_phases


def played(variant, seed, years=3):
    game = Game(variant)
    game.run("greedy", seed=seed, max_years=years)
    return game


def test_the_actions_are_the_orders_in_the_file(outside):
    path = outside("corpus/saved-games/dipnet-bots.jsonl.gz")
    recorded = {
        (game["id"], phase["name"]): phase
        for game in islice(records(path), 12)
        for phase in game["phases"]
    }
    part = next(recorded_phases(path, 200))
    menus = part.batch.menus
    for row, key in enumerate(zip(part.ids, part.phases, strict=True)):
        orders = {it for own in recorded[key]["orders"].values() for it in own or []}
        actions = {menus[slot][action] for slot, action in enumerate(part.actions[row]) if action}
        assert actions == orders - {"WAIVE"}
        units = part.batch.game(row).position()["units"]
        for power, own in recorded[key]["state"]["units"].items():
            assert set(units.get(power, [])) == set(own)
    assert len(part) == 200 and not part.illegal.any()


def test_peoples_actions_are_in_the_mask_and_lead_to_the_next_position(outside):
    part = next(recorded_phases(outside("corpus/saved-games/droidippy.jsonl.gz"), 600))
    batch = part.batch
    starts = np.array([it.start for it in batch.slices])
    assert np.take_along_axis(batch.mask(), starts + part.actions, axis=1).all()
    before = batch.observe()
    assert not batch.step(part.actions).illegal.any()
    goes_on = part.games[1:] == part.games[:-1]
    assert np.array_equal(batch.observe()[:-1][goes_on], before[1:][goes_on])
    assert 500 < goes_on.sum() < 599


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_every_phase_comes_once_whatever_the_size(size, tmp_path):
    games = [played("classical", seed) for seed in range(3)]
    games[0].end("France")
    games[1].save(tmp_path / "one.json")
    parts = list(recorded_phases([games[0], tmp_path, Game(), games[2]], size))
    assert all(len(part) == len(part.batch) == size for part in parts[:-1])
    found = [it for part in parts for it in zip(part.games, part.phases, strict=True)]
    numbered = zip([0, 1, 3], games, strict=True)
    assert found == [(n, phase) for n, game in numbered for phase in played_phases(game)]
    assert parts[0].winners[0].tolist() == [seat == "FRANCE" for seat in games[0].seats]
    assert parts[-1].final_scores[-1].tolist() == list(games[2].scores.values())
    last = games[2].fork(games[2].phases[-1])
    assert np.array_equal(parts[-1].batch.observe()[-1], Batch(last).observe()[0])


def played_phases(game):
    return [phase for phase in game.phases if phase != game.phase]


def test_an_illegal_order_is_counted_and_has_no_action():
    game = Game()
    game.order("France: A Par - Bur; A Mar - Mun", strict=False)
    game.judge()
    (part,) = recorded_phases(game)
    assert part.illegal.tolist() == [1]
    assert part.actions[0].nonzero()[0].tolist() == [part.batch.places.index("PAR")]


def test_games_of_another_variant():
    games = [played("classical", 1, 1), played("Pure", 1, 1)]
    with pytest.raises(JudgeError, match=r"game 1 does not fit .* Pure.*give `variant`"):
        list(recorded_phases(games))
    (part,) = recorded_phases(games, variant="Pure")
    assert set(part.games) == {1} and len(part.batch.places) == 7
    with pytest.raises(JudgeError, match="only Diplomacy"):
        list(recorded_phases(Game("monopoly-us")))


def test_games_are_read_as_they_are_needed():
    endless = (boardjudge.Game.copy(game) for game in [played("Pure", 1)] for _ in iter(int, 1))
    assert len(next(recorded_phases(endless, 20))) == 20
