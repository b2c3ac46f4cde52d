"""Diplomacy as a PettingZoo environment."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from .._batch import Step
from .._game import Game
from .._native import JudgeError
from .._ranking import score
from .._results import FilePath
from ._base import BaseEnv

#: The bound of the channel `year` in an observation's space.
_MOST_DECADES = 1000


class OrdersSpace(spaces.MultiDiscrete):  # type: ignore[misc]
    """An action for each province. `sample` also takes the masks end to end, as trainers have them."""

    def sample(self, mask: Any = None, **options: Any) -> Any:
        if not isinstance(mask, np.ndarray):
            return super().sample(mask, **options)
        ends = self.nvec.cumsum()
        if mask.shape != (ends[-1],):
            raise JudgeError(f"a mask has the shape ({ends[-1]},), and not {mask.shape}")
        starts = ends - self.nvec
        is_legal = mask != 0
        legal = np.flatnonzero(is_legal)
        firsts = legal.searchsorted(starts)
        counts = legal.searchsorted(ends) - firsts
        # A slot with no legal action gets the default.
        actions = np.zeros(len(starts), self.dtype)
        slots = np.flatnonzero(counts)
        drawn = legal[firsts[slots] + self.np_random.integers(counts[slots])]
        actions[slots] = drawn - starts[slots]
        return actions


class DiplomacyEnv(BaseEnv, ParallelEnv):  # type: ignore[misc]
    """All powers order at once. An action has an entry for each province, as in a `Batch`.

    Each agent observes the board from its own seat, and under fog of war only what its power sees.
    `infos[agent]["action_mask"]` has the masks of all provinces end to end, which
    `action_space.sample` takes. With `mask_in_observation`, an observation is instead a dict of the
    `observation` and the `action_mask`. Entries for others' provinces are ignored, and an illegal
    one is the default.

    At `max_years`, each power is paid its share of the points under the system `scoring`. With
    `None`, nobody is paid.

    `opponents` names built-in agents by seat. With `seats`, it names the one that plays all others.

    With `keep_eliminated`, an eliminated power stays among the `agents` until the game ends, for
    trainers that need their number to stay the same.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "diplomacy_v1", "render_modes": ["ansi", "svg"]}

    def __init__(
        self,
        game: Game | FilePath = "classical",
        *,
        max_years: int | None = None,
        scoring: str | None = "sum-of-squares",
        seats: str | Sequence[str] | None = None,
        opponents: str | Mapping[str, str] | None = None,
        mask_in_observation: bool = False,
        keep_eliminated: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__("diplomacy", game, max_years, seats, opponents, render_mode)
        self.scoring = scoring
        # A wrong name is refused now, and not when the first game ends.
        self._points()
        self._mask_in_observation = mask_in_observation
        self._keep_eliminated = keep_eliminated
        sizes = [part.stop - part.start for part in self.batch.slices]
        self.action_spaces = {it: OrdersSpace(sizes) for it in self.possible_agents}
        self.observation_spaces = {
            it: self._masked(self._board()) if mask_in_observation else self._board()
            for it in self.possible_agents
        }
        self.state_space = self._board()

    def _board(self) -> Any:
        places, channels = self.batch.places, self.batch.channels
        low = np.zeros((len(places), len(channels)), np.float32)
        high = np.ones_like(low)
        for column, name in enumerate(channels):
            if name == "year":
                high[:, column] = _MOST_DECADES
            elif name.startswith("builds due"):
                low[:, column], high[:, column] = -len(places), len(places)
            elif name.endswith(" here"):
                high[:, column] = len(places)
        return spaces.Box(low, high)

    def _points(self) -> list[float]:
        if self.scoring is None:
            return [0.0] * len(self.batch.seats)
        game = self.batch.game(0)
        game.end()
        standings = score(game, system=self.scoring).standings
        points = {it.seat: it.points for player in standings for it in player.results}
        return [points[seat] for seat in self.batch.seats]

    def _points_at_limit(self, step: Step) -> Sequence[float]:
        return self._points()

    def _views(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The observations and the infos."""
        boards = self.batch.observe(seat=self.agents)[0]
        masks = self.batch.mask(seat=self.agents)[0].view(np.int8)
        views = list(zip(self.agents, boards, masks, strict=True))
        if self._mask_in_observation:
            observations = {
                it: {"observation": one, "action_mask": mask} for it, one, mask in views
            }
            return observations, {it: {} for it in self.agents}
        infos = {it: {"action_mask": mask} for it, _, mask in views}
        return {it: board for it, board, _ in views}, infos

    def reset(self, seed: int | None = None, options: object = None) -> tuple[dict[str, Any], ...]:
        self._restart(seed)
        return self._views()

    def _merged(self, actions: Mapping[str, Any]) -> NDArray[np.int64]:
        """One row of a batch's actions, in which each slot has the entry of the seat that fills it."""
        actors = self.batch.actors(private=True)[0]
        # The last row stays 0, for the slots whose actor is -1.
        by_seat = np.zeros((len(self.batch.seats) + 1, len(actors)), np.int64)
        for agent, action in actions.items():
            if agent not in self._seat_indexes:
                raise JudgeError(f"no agent is called {agent!r}; there are {self.possible_agents}")
            given = np.asarray(action)
            if given.shape != actors.shape or given.dtype.kind not in "iu":
                raise JudgeError(f"{agent}'s action must be {len(actors)} integers")
            by_seat[self._seat_indexes[agent]] = given
        merged: NDArray[np.int64] = by_seat[actors, np.arange(len(actors))]
        return merged[None]

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        self._check_was_reset()
        step = self.batch.step(self._merged(actions))
        rewards, terminations, truncations = self._results(step)
        if self._keep_eliminated and not all(terminations.values()):
            terminations = dict.fromkeys(terminations, False)
        observations, infos = self._views()
        self.agents = [it for it in self.agents if not (terminations[it] or truncations[it])]
        return observations, rewards, terminations, truncations, infos
