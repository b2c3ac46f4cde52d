"""Many games stepped in one call, or many plans judged on one position, with NumPy arrays."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import slices_of
from ._game import Game
from ._plans import Outcomes, PlanFault, PlanJudge
from ._results import FilePath, natural, seed_of

__all__ = ["Batch", "Outcomes", "PlanFault", "PlanJudge", "Step"]


@dataclass(frozen=True)
class Step:
    """What came of a step, with a row for each game. It describes a game before any restart."""

    #: By seat: whether it has won, or shares the win.
    winners: NDArray[np.bool_]
    #: By seat: its centres, or its net worth.
    scores: NDArray[np.float32]
    #: Whether the rules have ended the game.
    terminated: NDArray[np.bool_]
    #: Whether the limit has.
    truncated: NDArray[np.bool_]
    #: How many actions were illegal, and so gave way to the default.
    illegal: NDArray[np.uint32]


class Batch:
    """`size` games of a variant, or from where a game stands. They keep no past.

    A game has *slots*: one for each province in Diplomacy, and a single one in Monopoly. An action
    is an index into its slot's menu, and 0 is always the default. A Diplomacy step is a phase of
    all powers. A Monopoly step is one player's decision, and the dice are thrown in between.

    A game is cut off after `limit` years or turns, by default 20 or 400. One that has ended starts
    again within the same step, unless `restart` is off.

    Under fog of war, `observe`, `mask` and `actors` tell what a `seat` may know, or with `private`
    everything. With neither they are a spectator's, who sees nothing. `sample`, `step` and `game`
    are the game master's.
    """

    def __init__(
        self,
        game: Game | FilePath,
        size: int,
        *,
        seed: int = 0,
        limit: int | None = None,
        restart: bool = True,
    ) -> None:
        start = game.copy() if isinstance(game, Game) else Game(game)
        if limit is None:
            limit = 20 if start.kind == "diplomacy" else 400
        if limit < 1:
            raise _native.JudgeError("the limit is at least 1")
        self._batch, self._restart = (
            _native.Batch(start._game, natural(size, "size"), natural(limit, "limit")),
            restart,
        )
        self.size = size
        self.seats = start.seats
        self._start = start
        self._has_fog = start.has_fog
        #: By slot: its actions in words.
        self.menus = self._batch.menus()
        #: By slot: its part of a mask.
        self.slices = slices_of(self.menus)
        #: The names of an observation's rows, which are provinces or squares, and of its columns.
        self.places, self.channels = self._batch.axes()
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        """Starts all games again. Without a seed, the dice go on where they were."""
        self._batch.reset(None if seed is None else seed_of(seed))

    def _viewers(self, seat: str | None, private: bool) -> list[int] | None:
        """The indexes of the seats for which something is made, or `None` if it is for all."""
        if seat is not None:
            return [self._start._game.seat_index(seat)]
        if private or not self._has_fog:
            return None
        warnings.warn(
            "under fog of war a spectator sees nothing; give `seat` or `private`", stacklevel=3
        )
        return []

    def observe(self, *, seat: str | None = None, private: bool = False) -> NDArray[np.float32]:
        """Of shape (size, places, channels). Under fog of war the last channel is `visible`."""
        viewers = self._viewers(seat, private)
        return self._batch.observe(None if viewers is None else sum(1 << it for it in viewers))

    def mask(self, *, seat: str | None = None, private: bool = False) -> NDArray[np.bool_]:
        """Of shape (size, all menus end to end): whether each action is legal by itself.

        With a `seat`, the slots that it does not fill have only the default.
        """
        mask = self._batch.mask()
        viewers = self._viewers(seat, private)
        if viewers is not None:
            is_own = np.isin(self._batch.actors(), viewers)
            mask &= np.repeat(is_own, [len(menu) for menu in self.menus], axis=1)
            mask[:, [part.start for part in self.slices]] = True
        return mask

    def actors(self, *, seat: str | None = None, private: bool = False) -> NDArray[np.int8]:
        """Of shape (size, slots): the index of the seat that fills each slot, or -1.

        With a `seat`, all others' slots have -1.
        """
        actors = self._batch.actors()
        viewers = self._viewers(seat, private)
        if viewers is not None:
            actors[~np.isin(actors, viewers)] = -1
        return actors

    def sample(self) -> NDArray[np.int32]:
        """Of shape (size, slots): random actions, all legal together."""
        return self._batch.sample()

    def step(self, actions: ArrayLike) -> Step:
        """Plays an action for each game and slot. With one slot, a flat array will do."""
        given, shape = np.asarray(actions), (self.size, len(self.menus))
        if given.ndim == 1 and shape[1] == 1:
            given = given[:, None]
        if given.shape != shape or given.dtype.kind not in "iu":
            raise _native.JudgeError(
                f"actions are integers of shape {shape}, and not {given.dtype} of shape {given.shape}"
            )
        if given.dtype != np.int32:
            given = given.astype(np.int64).clip(-(2**31), 2**31 - 1)
        return Step(*self._batch.step(np.ascontiguousarray(given, np.int32), self._restart))

    def game(self, index: int) -> Game:
        """A game that begins where this one stands, to be drawn or played on."""
        return Game._of(self._batch.game(natural(index, "index")))
