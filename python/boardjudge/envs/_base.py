"""What the environments of both games share."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._batch import Batch, Step
from .._game import Game
from .._native import JudgeError
from .._results import FilePath


class Results(NamedTuple):
    """What a step has brought each agent."""

    rewards: dict[str, float]
    terminations: dict[str, bool]
    truncations: dict[str, bool]


class BaseEnv:
    """One game in a batch."""

    agents: list[str]
    observation_spaces: dict[str, Any]
    action_spaces: dict[str, Any]
    state_space: Any

    def __init__(
        self,
        kind: str,
        game: Game | FilePath,
        limit: int | None,
        seats: str | Sequence[str] | None,
        opponents: str | Mapping[str, str] | None,
        render_mode: str | None,
        affordable_bids: bool = False,
    ) -> None:
        start = game if isinstance(game, Game) else Game(game)
        if start.kind != kind:
            raise JudgeError(f"{start.variant} is no game of {kind.title()}")
        if render_mode not in (None, "ansi", "svg"):
            raise JudgeError(f'render_mode is "ansi" or "svg", and not {render_mode!r}')
        self.render_mode = render_mode
        self.batch = Batch(
            start,
            limit=limit,
            restart=False,
            opponents=_opponents_by_seat(start, seats, opponents),
            affordable_bids=affordable_bids,
        )
        self.possible_agents = [it for it in start.seats if it not in self.batch.opponents]
        if not self.possible_agents:
            raise JudgeError("the opponents have every seat; leave at least one to learn in")
        self._seat_indexes = {it: start.seats.index(it) for it in self.possible_agents}
        self._is_seeded = False
        self._was_reset = False
        self.agents = []

    def _restart(self, seed: int | None) -> None:
        # Trainers make their environments by copying one, and unseeded copies must not play alike.
        self._is_seeded |= seed is not None
        self.batch.reset(seed if self._is_seeded else secrets.randbits(64))
        self.agents = self.possible_agents[:]
        self._was_reset = True

    def _check_was_reset(self) -> None:
        if not self._was_reset:
            raise JudgeError("no game has begun; call `reset`")

    def _points_at_limit(self, step: Step) -> Sequence[float]:
        """By seat, on any scale."""
        raise NotImplementedError

    def _results(self, step: Step) -> Results:
        is_won, is_cut_off = bool(step.terminated[0]), bool(step.truncated[0])
        points = self._points_at_limit(step) if is_cut_off else step.winners[0].tolist()
        survivors = step.survivors[0].tolist()
        if is_cut_off:
            # Some systems give points to the eliminated, who are no longer there to be paid.
            points = [own * survives for own, survives in zip(points, survivors, strict=True)]
        total = sum(points) or 1
        seats = [(it, self._seat_indexes[it]) for it in self.agents]
        # A seat that is eliminated on the last step is truncated too, since RLlib ends an episode
        # only when all its agents are terminated or all are truncated.
        return Results(
            {agent: points[seat] / total for agent, seat in seats},
            {agent: is_won or not survivors[seat] for agent, seat in seats},
            dict.fromkeys(self.agents, is_cut_off),
        )

    def _masked(self, board: Any) -> Any:
        """The space of an observation that holds its mask."""
        mask = spaces.Box(0, 1, (self.batch.slices[-1].stop,), np.int8)
        return spaces.Dict(observation=board, action_mask=mask)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def state(self) -> NDArray[np.float32]:
        """The whole board from no seat's view, even under fog of war, as for a central critic."""
        board: NDArray[np.float32] = self.batch.observe(private=True)[0]
        return board

    def render(self) -> str | None:
        """The whole position as text (`ansi`) or as SVG (`svg`), even under fog of war."""
        if self.render_mode is None:
            return None
        game = self.batch.game(0)
        if self.render_mode == "svg":
            return game.draw(private=True).to_svg()
        return game.show(private=True)

    def close(self) -> None:
        pass


def _opponents_by_seat(
    game: Game, seats: str | Sequence[str] | None, opponents: str | Mapping[str, str] | None
) -> Mapping[str, str] | None:
    if seats is None:
        if isinstance(opponents, str):
            raise JudgeError(f"say which seats learn, as in `seats={game.seats[0]!r}`")
        return opponents
    if not isinstance(opponents, str):
        raise JudgeError(
            "with `seats`, `opponents` names the agent in all others, such as 'greedy'"
        )
    learners = {game._game.seat_index(it) for it in ([seats] if isinstance(seats, str) else seats)}
    return {seat: opponents for index, seat in enumerate(game.seats) if index not in learners}
