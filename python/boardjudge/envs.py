"""PettingZoo environments. They need `pip install 'boardjudge[pettingzoo]'`.

The winner is rewarded with 1, and a shared win is split. A seat with nothing left is terminated.
"""

from typing import Any, ClassVar

import numpy as np

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv, ParallelEnv
except ImportError as error:
    raise ImportError("this needs PettingZoo: pip install 'boardjudge[pettingzoo]'") from error

from ._game import Game
from ._native import JudgeError
from ._results import FilePath
from .learn import Batch, Step

__all__ = ["DiplomacyEnv", "MonopolyEnv"]


class _Table:
    """One game in a batch."""

    observation_spaces: dict[str, Any]
    action_spaces: dict[str, Any]

    def __init__(
        self, kind: str, game: Game | FilePath, limit: int | None, render_mode: str | None
    ) -> None:
        start = game if isinstance(game, Game) else Game(game)
        if start.kind != kind:
            raise JudgeError(f"{start.variant} is no game of {kind.title()}")
        self.batch = Batch(
            start, 1, limit=limit, restart=False, seed=int(np.random.default_rng().integers(2**63))
        )
        self.possible_agents = list(start.seats)
        if render_mode not in (None, "ansi", "svg"):
            raise JudgeError(f'render_mode is "ansi" or "svg", and not {render_mode!r}')
        self.render_mode = render_mode

    def _board_space(self, top: float) -> Any:
        return spaces.Box(0, top, (len(self.batch.places), len(self.batch.channels)), np.float32)

    def _fate(self, step: Step, agent: str) -> tuple[float, bool, bool]:
        """Its reward, and whether it is terminated or truncated."""
        seat = self.possible_agents.index(agent)
        is_out = bool(step.terminated[0] or self._is_out(step, seat))
        reward = float(step.winners[0, seat] / max(step.winners[0].sum(), 1))
        return reward, is_out, bool(step.truncated[0]) and not is_out

    def _is_out(self, step: Step, seat: int) -> bool:
        raise NotImplementedError

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def render(self) -> str | None:
        """The whole position as text (`ansi`) or as SVG (`svg`), even under fog of war."""
        if self.render_mode is None:
            return None
        game = self.batch.game(0)
        return (
            game.draw(private=True).to_svg()
            if self.render_mode == "svg"
            else game.show(private=True)
        )

    def close(self) -> None:
        pass


class DiplomacyEnv(_Table, ParallelEnv):  # type: ignore[misc]
    """All powers order at once. An action has an entry for each province, as in a `Batch`.

    `infos[agent]["action_mask"]` has a mask for each province, as `action_space.sample` takes it.
    Entries for others' provinces are ignored, and an illegal one is the default. Under fog of war
    each agent observes only what its power sees.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "diplomacy_v0", "render_modes": ["ansi", "svg"]}

    def __init__(
        self,
        game: Game | FilePath = "classical",
        *,
        max_years: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__("diplomacy", game, max_years, render_mode)
        sizes = [len(menu) for menu in self.batch.menus]
        self.observation_spaces = {it: self._board_space(1) for it in self.possible_agents}
        self.action_spaces = {it: spaces.MultiDiscrete(sizes) for it in self.possible_agents}

    def _is_out(self, step: Step, seat: int) -> bool:
        name, board = self.possible_agents[seat], self.batch.observe(private=True)[0]
        units = [self.batch.channels.index(f"{state} {name}") for state in ("unit", "dislodged")]
        return bool(step.scores[0, seat] == 0 and not board[:, units].any())

    def _views(self) -> tuple[dict[str, Any], dict[str, Any]]:
        mask, actors = self.batch.mask(private=True)[0], self.batch.actors(private=True)[0]

        def masks(seat: int) -> tuple[Any, ...]:
            own = tuple(
                (mask[part] & (actor == seat)).view(np.int8)
                for part, actor in zip(self.batch.slices, actors, strict=True)
            )
            for part in own:
                part[0] = 1
            return own

        infos = {it: {"action_mask": masks(self.possible_agents.index(it))} for it in self.agents}
        return {it: self.batch.observe(seat=it)[0] for it in self.agents}, infos

    def reset(self, seed: int | None = None, options: object = None) -> tuple[dict[str, Any], ...]:
        self.batch.reset(seed)
        self.agents: list[str] = self.possible_agents[:]
        return self._views()

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        actors = self.batch.actors(private=True)
        merged = np.zeros(actors.shape, np.int64)
        for agent, action in actions.items():
            if agent not in self.possible_agents:
                raise JudgeError(f"no agent is called {agent!r}; there are {self.possible_agents}")
            if np.shape(action) != actors.shape[1:] or np.asarray(action).dtype.kind not in "iu":
                raise JudgeError(f"{agent}'s action must be {actors.shape[1]} integers")
            merged += np.where(
                actors == self.possible_agents.index(agent), np.asarray(action, np.int64), 0
            )
        step = self.batch.step(merged)
        fates = {agent: self._fate(step, agent) for agent in self.agents}
        observations, infos = self._views()
        self.agents = [agent for agent, (_, *ends) in fates.items() if not any(ends)]
        rewards, terminations, truncations = (
            {it: fate[part] for it, fate in fates.items()} for part in range(3)
        )
        return observations, rewards, terminations, truncations, infos


class MonopolyEnv(_Table, AECEnv):  # type: ignore[misc]
    """Players decide in turn, from the fixed menu `env.batch.menus[0]`. An illegal action is the default."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "monopoly_v0",
        "render_modes": ["ansi", "svg"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: Game | FilePath = "monopoly-us",
        *,
        max_turns: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__("monopoly", game, max_turns, render_mode)
        size, top = len(self.batch.menus[0]), float(np.finfo(np.float32).max)
        self.action_spaces = {it: spaces.Discrete(size) for it in self.possible_agents}
        self.observation_spaces = {
            it: spaces.Dict(
                observation=self._board_space(top), action_mask=spaces.Box(0, 1, (size,), np.int8)
            )
            for it in self.possible_agents
        }

    def _is_out(self, step: Step, seat: int) -> bool:
        playing = self.batch.channels.index(f"playing {self.possible_agents[seat]}")
        return bool(step.scores[0, seat] == 0 and not self.batch.observe()[0, 0, playing])

    def _select(self) -> None:
        actor = self.batch.actors()[0, 0]
        self.agent_selection = self.possible_agents[actor] if actor >= 0 else self.agents[0]

    def observe(self, agent: str) -> dict[str, Any]:
        is_asked = self.batch.actors()[0, 0] == self.possible_agents.index(agent)
        mask = (self.batch.mask()[0] & is_asked).view(np.int8)
        return {"observation": self.batch.observe()[0], "action_mask": mask}

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self.batch.reset(seed)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._select()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._cumulative_rewards[self.agent_selection] = 0
        step = self.batch.step([action or 0])
        for it in self.agents:
            self.rewards[it], self.terminations[it], self.truncations[it] = self._fate(step, it)
        self._select()
        self._accumulate_rewards()
        self._deads_step_first()
