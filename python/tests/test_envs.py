import pickle

import numpy as np
import pytest
import supersuit
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.test.state_test import state_test
from pettingzoo.test.state_test import test_parallel_env as check_parallel_state
from pettingzoo.utils.conversions import parallel_to_aec, turn_based_aec_to_parallel

from boardjudge import Game, JudgeError
from boardjudge.envs import DiplomacyEnv, MonopolyEnv


def sampled(env, infos):
    return {it: env.action_space(it).sample(infos[it]["action_mask"]) for it in env.agents}


def episode(env, seed):
    """Each agent's total reward in a random game of Diplomacy."""
    _, infos = env.reset(seed)
    for agent in env.agents:
        env.action_space(agent).seed(seed)
    totals = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        _, rewards, _, _, infos = env.step(sampled(env, infos))
        totals = {it: total + rewards.get(it, 0) for it, total in totals.items()}
    return totals


def monopoly_episode(env, seed):
    env.reset(seed)
    env.action_space(env.agent_selection).seed(seed)
    space, totals = env.action_space(env.agent_selection), dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():
        observation, reward, is_out, is_cut_off, _ = env.last()
        totals[agent] += reward
        env.step(None if is_out or is_cut_off else space.sample(observation["action_mask"]))
    return totals


def italy_is_doomed():
    """A fall in which Italy has no unit, and loses its last centre whatever anybody orders."""
    game = Game()
    game.judge()
    position = game.position()
    position["units"] = {"FRANCE": ["A PAR"], "GERMANY": ["A BER"], "AUSTRIA": ["A ROM"]}
    position["centers"] = {
        "FRANCE": ["PAR"],
        "GERMANY": ["BER"],
        "ITALY": ["ROM"],
        "AUSTRIA": [],
    }
    env = DiplomacyEnv()
    env.batch.set(0, position)
    return env.batch.game(0)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoos_own_tests():
    parallel_api_test(DiplomacyEnv(max_years=5), num_cycles=50)
    parallel_api_test(DiplomacyEnv("Pure"), num_cycles=100)
    parallel_api_test(DiplomacyEnv("Pure", seats="France", opponents="greedy"), num_cycles=100)
    parallel_seed_test(DiplomacyEnv)
    state_test(parallel_to_aec(DiplomacyEnv("Pure")), DiplomacyEnv("Pure"))
    check_parallel_state(DiplomacyEnv())
    api_test(MonopolyEnv(), num_cycles=500)
    api_test(MonopolyEnv(Game("monopoly-us", players=3), max_turns=20), num_cycles=500)
    api_test(MonopolyEnv(seats=Game("monopoly-us").seats[1:3], opponents="greedy"), num_cycles=300)
    seed_test(MonopolyEnv)


def test_a_win_is_rewarded():
    game = Game("RPS")
    game.judge()
    env = DiplomacyEnv(game)
    env.reset()
    move = [env.batch.menus[0].index("A CON - FRE"), 0, 0]
    _, rewards, terminations, _, _ = env.step({"GUINEA": move, "LIBERIA": [0, 0, 0]})
    assert rewards == {"GUINEA": 1, "LIBERIA": 0}
    assert all(terminations.values()) and not env.agents


@pytest.mark.parametrize(
    ("scoring", "russia"), [("sum-of-squares", 16 / 70), ("draw-size", 1 / 7), (None, 0)]
)
def test_the_limit_pays_by_the_scoring_system(scoring, russia):
    env = DiplomacyEnv(max_years=1, scoring=scoring)
    env.reset()
    assert not any(env.step({})[1].values())
    _, rewards, terminations, truncations, _ = env.step({})
    assert rewards["RUSSIA"] == pytest.approx(russia)
    assert sum(rewards.values()) == pytest.approx(0 if scoring is None else 1)
    assert all(truncations.values()) and not any(terminations.values())


@pytest.mark.parametrize("scoring", ["net-worth", "richest"])
def test_monopolys_limit_pays_by_net_worth(scoring):
    env = MonopolyEnv(max_turns=8, scoring=scoring)
    totals = monopoly_episode(env, 1)
    worths = env.batch.game(0).scores
    if scoring == "richest":
        worths = {seat: worth == max(worths.values()) for seat, worth in worths.items()}
    assert totals == pytest.approx({it: n / sum(worths.values()) for it, n in worths.items()})


def test_the_survivors_share_the_whole_reward():
    env = DiplomacyEnv(italy_is_doomed(), max_years=2, scoring="c-diplo")
    env.reset()
    while env.agents:
        rewards = env.step({})[1]
    assert rewards == pytest.approx(dict.fromkeys(["AUSTRIA", "FRANCE", "GERMANY"], 1 / 3))


def test_each_agent_has_its_own_observation_and_a_flat_mask():
    env = DiplomacyEnv(max_years=3)
    observations, infos = env.reset(seed=1)
    while env.agents:
        assert len({it.tobytes() for it in observations.values()}) == len(observations)
        assert env.state_space.contains(env.state())
        actions = sampled(env, infos)
        for agent, action in actions.items():
            assert env.observation_space(agent).contains(observations[agent])
            legal = set(env.batch.game(0).legal_orders(agent)) | {""}
            assert {menu[it] for menu, it in zip(env.batch.menus, action, strict=True)} <= legal
        observations, _, _, _, infos = env.step(actions)
    assert infos["FRANCE"]["action_mask"].shape == (env.action_space("FRANCE").nvec.sum(),)


def test_fixed_opponents_play_and_are_no_agents():
    env = DiplomacyEnv("France vs Austria", seats="france", opponents="greedy")
    assert env.possible_agents == ["FRANCE"]
    assert episode(env, 1) == {"FRANCE": 0}
    assert env.batch.game(0).winners == ["AUSTRIA"]


def test_unseeded_copies_throw_their_own_dice_and_seeded_ones_the_same():
    def boards(seed):
        original = MonopolyEnv()
        for env in (pickle.loads(pickle.dumps(original)) for _ in range(2)):
            env.reset(seed)
            for _ in range(40):
                env.step(0)
            yield env.state().tobytes()

    assert len(set(boards(None))) == 2 and len(set(boards(3))) == 1


@pytest.mark.parametrize("cpus", [0, 2])
@pytest.mark.parametrize(
    "make",
    [
        lambda: DiplomacyEnv(italy_is_doomed(), max_years=2, keep_eliminated=True),
        lambda: supersuit.black_death_v3(DiplomacyEnv(italy_is_doomed(), max_years=2)),
        lambda: DiplomacyEnv("Pure", max_years=2, keep_eliminated=True, mask_in_observation=True),
    ],
)
def test_supersuit_vectorises_diplomacy(make, cpus):
    one = supersuit.pettingzoo_env_to_vec_env_v1(make())
    envs = supersuit.concat_vec_envs_v1(one, 2, num_cpus=cpus)
    envs.reset(seed=1)
    ends = paid = 0
    for _ in range(6):
        _, rewards, terminated, truncated, _ = envs.step(
            np.zeros((14, *one.action_space.shape), int)
        )
        ends += (terminated | truncated).all()
        paid += rewards.sum()
    envs.close()
    assert ends and paid == pytest.approx(2 * ends)


def test_supersuit_vectorises_monopoly():
    one = supersuit.pettingzoo_env_to_vec_env_v1(
        turn_based_aec_to_parallel(MonopolyEnv(max_turns=4))
    )
    envs = supersuit.concat_vec_envs_v1(one, 2)
    envs.reset(seed=1)
    steps = [envs.step(np.zeros(envs.num_envs, int)) for _ in range(60)]
    assert any(truncated.any() for _, _, _, truncated, _ in steps)


def test_rllib_sees_the_end_of_every_game():
    from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv, PettingZooEnv
    from ray.rllib.utils.pre_checks.env import check_multiagent_environments

    env = ParallelPettingZooEnv(DiplomacyEnv(italy_is_doomed(), max_years=1))
    check_multiagent_environments(ParallelPettingZooEnv(DiplomacyEnv(mask_in_observation=True)))
    env.reset()
    _, rewards, terminated, truncated, _ = env.step({})
    assert terminated["ITALY"] and not terminated["FRANCE"] and truncated["__all__"]
    assert rewards["ITALY"] == 0 and rewards["FRANCE"] == pytest.approx(1 / 3)

    rng = np.random.default_rng(1)
    for seed in range(12):
        env = PettingZooEnv(MonopolyEnv(max_turns=6, affordable_bids=False))
        observations, _ = env.reset(seed=seed)
        paid = 0
        while env.env.agents:
            agent = env.env.agent_selection
            action = rng.choice(observations[agent]["action_mask"].nonzero()[0])
            observations, rewards, terminated, truncated, _ = env.step({agent: action})
            paid += sum(rewards.values())
        assert terminated["__all__"] or truncated["__all__"]
        assert paid == pytest.approx(1)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: DiplomacyEnv(scoring="squares"), "sum-of-squares"),
        (lambda: MonopolyEnv(scoring="draw-size"), "net-worth"),
        (lambda: DiplomacyEnv(opponents="greedy"), "which seats learn"),
        (lambda: DiplomacyEnv(seats="France"), "names the agent in all others"),
        (lambda: DiplomacyEnv(seats=[], opponents="greedy"), "leave at least one"),
        (lambda: DiplomacyEnv().step({}), "call `reset`"),
        (lambda: MonopolyEnv().step(0), "call `reset`"),
        (lambda: DiplomacyEnv("monopoly-us"), "no game of Diplomacy"),
    ],
)
def test_what_an_environment_refuses(attempt, words):
    with pytest.raises(JudgeError, match=words):
        attempt()
