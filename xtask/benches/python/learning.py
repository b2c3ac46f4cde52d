"""Making a batch, stepping an environment, and reading recorded games as arrays."""

import gzip
import json
import time
import timeit
from pathlib import Path

import numpy as np

from boardjudge import Game
from boardjudge.envs import DiplomacyEnv
from boardjudge.learn import Batch, recorded_phases

BATCH_SIZE = 256
PHASES = 30


def making_a_batch() -> tuple[float, float]:
    """The time to make a batch in the middle of a game, and to make one and spell its menus."""
    game = Game()
    game.run("greedy", seed=1, max_years=5)
    if Batch(game, BATCH_SIZE).game(BATCH_SIZE - 1).position() != game.position():
        raise SystemExit("a batch does not stand where its game does")
    plain = timeit.repeat(lambda: Batch(game, BATCH_SIZE), number=20, repeat=10)
    spelt = timeit.repeat(lambda: Batch(game, BATCH_SIZE).menus, number=1, repeat=10)
    return min(plain) / 20, min(spelt)


def stepping_an_environment() -> tuple[float, float]:
    """The time of a step with seven agents' observations and masks, and of a batch of one with one."""
    batch, env = Batch("classical", 1, seed=1), DiplomacyEnv()
    rows = []
    for _ in range(PHASES):
        rows.append(batch.sample())
        batch.step(rows[-1])
    by_agent = [dict.fromkeys(env.possible_agents, row[0]) for row in rows]

    def play_batch() -> None:
        batch.reset()
        for row in rows:
            batch.step(row)
            batch.observe(), batch.mask(), batch.actors()

    def play_env() -> None:
        env.reset()
        for actions in by_agent:
            env.step(actions)

    ours, bare = (min(timeit.repeat(it, number=3, repeat=20)) for it in (play_env, play_batch))
    if not np.array_equal(env.state(), batch.observe()[0]):
        raise SystemExit("the environment and the batch have played different games")
    return ours / (3 * PHASES), bare / (3 * PHASES)


def reading_records(path: Path) -> tuple[float, float, str]:
    """The time to read a file with every observation and mask, and only to parse its JSON."""
    phases = played = illegal = 0
    start = time.process_time()
    for part in recorded_phases(path):
        starts = np.array([it.start for it in part.batch.slices])
        part.batch.observe()
        if not np.take_along_axis(part.batch.mask(), starts + part.actions, axis=1).all():
            raise SystemExit("a played action is not in its mask")
        phases += len(part)
        played += int(np.count_nonzero(part.actions))
        illegal += int(part.illegal.sum())
    ours = time.process_time() - start

    start = time.process_time()
    with gzip.open(path, "rt", encoding="utf-8") as file:
        games = sum(1 for _ in map(json.loads, file))
    note = f"{games} games, {phases} phases, {played} actions in their masks, {illegal} illegal"
    return ours, time.process_time() - start, note
