"""Monopoly as a PettingZoo environment."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from .._batch import Step
from .._game import Game
from .._native import JudgeError
from .._results import FilePath
from ._base import BaseEnv


class MonopolyEnv(BaseEnv, AECEnv):  # type: ignore[misc]
    """Players decide in turn, from the fixed menu `env.batch.menus[0]`.

    An observation is a dict of the `observation` and the `action_mask`. An illegal action is the
    default. The rules allow a bid above one's cash, but the mask leaves those out unless
    `affordable_bids` is off.

    At `max_turns`, the `scoring` `"net-worth"` pays each player its share of all net worth,
    `"richest"` pays only the richest, and `None` pays nobody.

    `opponents` names built-in agents by seat. With `seats`, it names the one that plays all others.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "monopoly_v1",
        "render_modes": ["ansi", "svg"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: Game | FilePath = "monopoly-us",
        *,
        max_turns: int | None = None,
        scoring: Literal["net-worth", "richest"] | None = "net-worth",
        seats: str | Sequence[str] | None = None,
        opponents: str | Mapping[str, str] | None = None,
        affordable_bids: bool = True,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(
            "monopoly", game, max_turns, seats, opponents, render_mode, affordable_bids
        )
        if scoring not in ("net-worth", "richest", None):
            raise JudgeError(f'scoring is "net-worth", "richest" or None, and not {scoring!r}')
        self.scoring = scoring
        actions = self.batch.slices[0].stop
        self.action_spaces = {it: spaces.Discrete(actions) for it in self.possible_agents}
        self.observation_spaces = {it: self._masked(self._board()) for it in self.possible_agents}
        self.state_space = self._board()

    def _board(self) -> Any:
        shape = (len(self.batch.places), len(self.batch.channels))
        return spaces.Box(0, float(np.finfo(np.float32).max), shape, np.float32)

    def _points_at_limit(self, step: Step) -> Sequence[float]:
        worths: list[float] = step.scores[0].tolist()
        if self.scoring == "richest":
            return [worth == max(worths) for worth in worths]
        return worths if self.scoring else [0] * len(worths)

    def _select(self) -> None:
        actor = int(self.batch.actors()[0, 0])
        self.agent_selection = self.batch.seats[actor] if actor >= 0 else self.agents[0]

    def observe(self, agent: str) -> dict[str, Any]:
        mask = self.batch.mask(seat=agent)[0].view(np.int8)
        return {"observation": self.batch.observe(seat=agent)[0], "action_mask": mask}

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self._restart(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._select()

    def step(self, action: int | None) -> None:
        self._check_was_reset()
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        step = self.batch.step([action or 0])
        self._cumulative_rewards[self.agent_selection] = 0
        self.rewards, self.terminations, self.truncations = self._results(step)
        self._select()
        self._accumulate_rewards()
        self._deads_step_first()
