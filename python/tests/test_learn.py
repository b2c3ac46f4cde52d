import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import boardjudge
from boardjudge import Game, JudgeError
from boardjudge.envs import DiplomacyEnv, MonopolyEnv
from boardjudge.learn import Batch

EDITIONS = [name for name in boardjudge.variants() if name.startswith("Monopoly")]
TOO_LARGE = ["Europa Renovatio", "World War IV", "World War IV: Sea Lanes", "World War IV v6"]
MAPS = [name for name in boardjudge.variants() if name not in EDITIONS and name not in TOO_LARGE]


def test_a_map_with_too_many_orders_is_refused():
    with pytest.raises(boardjudge.JudgeError, match="too many for a batch"):
        Batch(TOO_LARGE[1], 1)


@pytest.mark.parametrize("variant", MAPS)
def test_masks_are_the_legal_orders_and_steps_are_phases(variant):
    batch = Batch(variant, 1, seed=1, restart=False)
    words = np.array([word for menu in batch.menus for word in menu], dtype=object)
    for _ in range(12):
        game, actions = batch.game(0), batch.sample()
        legal = {order for seat in game.seats for order in game.legal_orders(seat)}
        assert set(words[batch.mask(private=True)[0]]) == legal - {"WAIVE"} | {""}
        actors = batch.actors(private=True)[0]
        for menu, action, actor in zip(batch.menus, actions[0], actors, strict=True):
            if action:
                game.order(menu[action], batch.seats[actor])
        game.judge()
        step = batch.step(actions)
        assert not step.illegal.any()
        assert batch.game(0).position(private=True) == game.position(private=True)
        assert list(step.scores[0]) == list(game.scores.values())
        if step.terminated[0] or step.truncated[0]:
            break


def test_only_a_variant_with_transforms_has_actions_for_them():
    assert "F ZIN T A ZIN" in {word for menu in Batch("vdip-Duo", 1).menus for word in menu}
    assert not any(" T " in word for menu in Batch("classical", 1).menus for word in menu)


def test_an_observation_shows_the_board():
    batch = Batch("classical", 2)
    row = batch.observe()[1, batch.places.index("STP")]
    assert {name for name, value in zip(batch.channels, row, strict=True) if value} == {
        *("land", "water", "centre", "spring", "movement"),
        *("unit fleet", "unit coast 2", "unit RUSSIA", "owner RUSSIA", "home RUSSIA"),
    }


@pytest.mark.parametrize("edition", EDITIONS)
def test_masked_monopoly_actions_are_legal_and_games_end(edition):
    batch, rng, ended = Batch(edition, 4, seed=2, limit=15), np.random.default_rng(2), 0
    for _ in range(600):
        mask = batch.mask()
        assert (batch.actors() >= 0).all() and (batch.observe() >= 0).all()
        step = batch.step((rng.random(mask.shape) * mask * (rng.random() < 0.5)).argmax(1))
        assert not step.illegal.any()
        ended += (step.terminated | step.truncated).sum()
    assert ended


def test_a_seed_repeats_a_batch():
    def run(seed):
        batch = Batch("monopoly-us", 3, seed=seed)
        for _ in range(200):
            batch.step(batch.sample())
        return batch.observe()

    assert (run(1) == run(1)).all() and (run(1) != run(2)).any()


def test_wrong_actions():
    batch = Batch("RPS", 1)
    assert batch.step([[0, 1, 0]]).illegal[0] == 1
    for actions in ([[0, 0]], [[0.0, 0, 0]], [[0, 0, 99]], [[0, -1, 0]], [[2**40, 0, 0]]):
        with pytest.raises(JudgeError, match="actions"):
            batch.step(actions)


def test_a_win_is_rewarded():
    game = Game("RPS")
    game.judge()
    env = DiplomacyEnv(game)
    env.reset()
    move = [env.batch.menus[0].index("A CON - FRE"), 0, 0]
    _, rewards, terminations, _, _ = env.step({"GUINEA": move, "LIBERIA": [0, 0, 0]})
    assert rewards == {"GUINEA": 1, "LIBERIA": 0}
    assert all(terminations.values()) and not env.agents


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoos_own_tests():
    parallel_api_test(DiplomacyEnv(max_years=5), num_cycles=50)
    parallel_api_test(DiplomacyEnv("Pure"), num_cycles=100)
    parallel_seed_test(DiplomacyEnv)
    api_test(MonopolyEnv(), num_cycles=1000)
    api_test(MonopolyEnv(Game("monopoly-us", players=3), max_turns=20), num_cycles=1000)
    seed_test(MonopolyEnv)
