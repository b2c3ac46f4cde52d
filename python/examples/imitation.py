"""Trains a Diplomacy policy to imitate recorded games, and shows it getting better at playing.

    python imitation.py                 # learns from games that the built-in agent `greedy` plays
    python imitation.py games.jsonl.gz  # learns from your own file or folder of classical games

The policy is linear and needs only NumPy. It scores an order by its kind and by what is in and
around the province at which it is aimed. Put your own network in its place.
"""

import re
import sys
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardjudge import Game
from boardjudge.learn import Batch, SparseMask, recorded_phases

Floats = NDArray[np.float32]

#: An order has the kind of the first pattern that it matches. The last is for giving no order.
KINDS = [r" S .* - ", r" S ", r" C ", r" VIA$", r" - ", r" R ", r" H$", r" B$", r" D$", r"^$"]
CHANNELS = ["centre", "water", "own centre", "own unit", "unit army", "unit fleet"]
LEARNING_RATE = 0.3
ROUNDS = 4
PARTS_IN_A_ROUND = 8


class Choices(NamedTuple):
    """One seat's legal actions in a batch, and how likely the policy is to take each."""

    legal: SparseMask
    #: Each action's index in a whole mask.
    indexes: NDArray[np.intp]
    #: Where each slot's actions begin in these arrays.
    firsts: NDArray[np.intp]
    probabilities: Floats
    features: Floats


class Policy:
    def __init__(self) -> None:
        batch = Batch("classical")
        orders = [order for menu in batch.menus for order in menu]
        self.starts = np.array([part.start for part in batch.slices])
        self.kinds = np.array([kind_of(order) for order in orders])
        self.targets = np.array([target_of(order, batch.places) for order in orders])
        self.channels = [batch.channels.index(name) for name in CHANNELS]
        borders = batch.adjacency().astype(np.float32)
        self.spread = borders / borders.sum(axis=1, keepdims=True)
        self.weights = np.zeros((3 * len(CHANNELS) + 1, len(KINDS)), np.float32)
        self.squared_gradients = np.full_like(self.weights, 1e-8)

    def choices(self, batch: Batch, seat: str) -> Choices:
        here = batch.observe(seat=seat)[:, :, self.channels]
        near = self.spread @ here
        features = np.concatenate([here, near, self.spread @ near, np.ones_like(here[..., :1])], 2)
        legal = batch.sparse_mask(seat=seat)
        indexes = self.starts[legal.slots] + legal.actions
        values = features @ self.weights
        odds = np.exp(values[legal.games, self.targets[indexes], self.kinds[indexes]])
        # Each slot's actions begin with 0.
        firsts = np.flatnonzero(legal.actions == 0)
        totals = np.repeat(np.add.reduceat(odds, firsts), np.diff(firsts, append=len(odds)))
        return Choices(legal, indexes, firsts, odds / totals, features)

    def learn(self, batch: Batch, played: NDArray[np.int32], seat: str) -> None:
        """One step of AdaGrad on the cross-entropy of the seat's orders."""
        legal, indexes, _, probabilities, features = self.choices(batch, seat)
        own = np.where(batch.actors(seat=seat) >= 0, played, 0)
        errors = np.zeros((*features.shape[:2], len(KINDS)), np.float32)
        cells = (legal.games, self.targets[indexes], self.kinds[indexes])
        np.add.at(errors, cells, probabilities - (legal.actions == own[legal.games, legal.slots]))
        gradient = np.tensordot(features, errors, axes=([0, 1], [0, 1]))
        self.squared_gradients += gradient**2
        self.weights -= LEARNING_RATE * gradient / np.sqrt(self.squared_gradients)

    def act(self, batch: Batch, seat: str, rng: np.random.Generator) -> NDArray[np.int32]:
        """Draws an action for each slot."""
        legal, _, firsts, probabilities, _ = self.choices(batch, seat)
        # The probabilities of each slot add up to 1, so slot n has the stretch from n to n + 1.
        draws = np.arange(len(firsts)) + rng.uniform(0.001, 0.999, len(firsts))
        chosen = probabilities.cumsum(dtype=np.float64).searchsorted(draws)
        return legal.actions[chosen].reshape(batch.size, -1)


def kind_of(order: str) -> int:
    return next(kind for kind, pattern in enumerate(KINDS) if re.search(pattern, order))


def target_of(order: str, places: list[str]) -> int:
    """The last province that an order names."""
    names = re.findall(r"\b[A-Z]{3}\b", order.removesuffix(" VIA"))
    return places.index(names[-1]) if names else 0


def centres_won(policy: Policy) -> float:
    """France's mean centres after five years against six random players."""
    others = {power: "random" for power in Game().seats if power != "FRANCE"}
    batch = Batch("classical", 32, limit=5, restart=False, opponents=others)
    rng = np.random.default_rng(1)
    while True:
        step = batch.step(policy.act(batch, "FRANCE", rng))
        if len(step.ended) == batch.size:
            return float(step.scores[:, batch.seats.index("FRANCE")].mean())


def greedy_games() -> Iterator[Game]:
    for seed in count():
        game = Game()
        game.run("greedy", seed=seed, max_years=6)
        yield game


def main() -> None:
    parts = recorded_phases(sys.argv[1:] or greedy_games(), 32, variant="classical")
    policy = Policy()
    phases = 0
    for _ in range(ROUNDS):
        print(f"after {phases:4} phases: {centres_won(policy):4.1f} centres")
        for part in islice(parts, PARTS_IN_A_ROUND):
            phases += len(part)
            for seat in part.batch.seats:
                policy.learn(part.batch, part.actions, seat)
    print(f"after {phases:4} phases: {centres_won(policy):4.1f} centres")


if __name__ == "__main__":
    main()
