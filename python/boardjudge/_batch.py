"""Many games stepped in one call."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import index as integer
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._game import Game
from ._native import JudgeError
from ._positions import native_game
from ._results import FilePath, natural, seed_of

if TYPE_CHECKING:
    from .compat.diplomacy import Game as DropInGame

#: A game, a drop-in's game, a variant's name or a file.
Start: TypeAlias = "Game | DropInGame | FilePath"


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
    #: By seat: whether it is still in the game.
    survivors: NDArray[np.bool_]
    #: The games that have just restarted, as they ended, or `None` if none has. So
    #: `step.final.observe()` has the last observation of each game in `step.ended`.
    final: Batch | None

    @property
    def ended(self) -> NDArray[np.intp]:
        """The indexes of the games that are terminated or truncated."""
        return np.flatnonzero(self.terminated | self.truncated)


class SparseMask(NamedTuple):
    """The legal actions, as three arrays of one length. They are sorted by game, slot and action."""

    games: NDArray[np.int32]
    slots: NDArray[np.int32]
    actions: NDArray[np.int32]


class _Settings(NamedTuple):
    limit: int
    opponents: list[tuple[str, str]]
    affordable_bids: bool


class Batch:
    """`size` copies of one game, or one row for each of a list of games of one variant.

    A row begins at a variant's start or where its game stands, without the pending orders.

    A game has *slots*: one for each province in Diplomacy, and a single one in Monopoly. An action
    is an index into its slot's menu, and 0 is always the default. A Diplomacy step is a phase of
    all powers. A Monopoly step is one player's decision, and the dice are thrown in between.

    A row is cut off `limit` years or turns after it began, by default 20 or 400. One that has ended
    begins again within the same step, unless `restart` is off.

    `opponents` names a built-in agent for some seats, as in `{"Italy": "greedy"}`. The batch plays
    those seats by itself, and they fill no slot. With `affordable_bids`, masks and samples leave
    out the bids that are above the bidder's cash.

    Under fog of war, each method that takes a `seat` tells what that seat may know, or with
    `private` everything. With neither it is a spectator's, who sees nothing. `sample`, `step` and
    `game` are the game master's.
    """

    def __init__(
        self,
        game: Start | Iterable[Start],
        size: int | None = None,
        *,
        seed: int = 0,
        limit: int | None = None,
        restart: bool = True,
        opponents: Mapping[str, str] | None = None,
        affordable_bids: bool = False,
    ) -> None:
        if isinstance(game, Mapping):
            raise JudgeError(
                "a dict names no variant; use `Batch(variant, size).set(rows, position)`"
            )
        if isinstance(game, Iterable) and not isinstance(game, str):
            starts, copies = [_game_of(it) for it in cast(Iterable[object], game)], 1
            if not starts:
                raise JudgeError("the list has no game")
            if size not in (None, len(starts)):
                raise JudgeError(f"the size is {size}, but the list has {len(starts)} games")
        else:
            starts, copies = [_game_of(game)], 1 if size is None else natural(size, "size")
            if starts[0].is_over:
                raise JudgeError("the game is over")
        self._prepare(starts[0], limit, restart, opponents, affordable_bids)
        self._batch.push([it._game for it in starts], copies)
        self.reset(seed)

    def _prepare(
        self,
        example: Game,
        limit: int | None = None,
        restart: bool = True,
        opponents: Mapping[str, str] | None = None,
        affordable_bids: bool = False,
    ) -> None:
        """Makes a batch with no rows, for games of the example's variant."""
        if limit is None:
            limit = 20 if example.kind == "diplomacy" else 400
        if limit < 1:
            raise JudgeError("the limit is at least 1")
        self.seats = example.seats
        self._example = example.copy()
        self._has_fog = example.has_fog
        self._restart = restart
        by_seat = self._agents_by_seat({} if opponents is None else opponents)
        #: The built-in agent of each seat that the batch plays by itself.
        self.opponents = {seat: it for seat, it in zip(self.seats, by_seat, strict=True) if it}
        self._settings = _Settings(
            natural(limit, "limit"), list(self.opponents.items()), bool(affordable_bids)
        )
        self._batch = _native.Batch(example._game, *self._settings)

    def _with_rows(self, rows: _native.Batch) -> Batch:
        twin = object.__new__(Batch)
        vars(twin).update(vars(self), _batch=rows)
        return twin

    # What the indexes stand for

    @property
    def size(self) -> int:
        return self._batch.size()

    def __len__(self) -> int:
        return self._batch.size()

    @cached_property
    def menus(self) -> list[list[str]]:
        """By slot: its actions in words. They are spelt when they are first read."""
        return self._batch.menus()

    @cached_property
    def slices(self) -> list[slice]:
        """By slot: its part of a mask."""
        return [slice(*ends) for ends in pairwise(self._batch.starts())]

    @cached_property
    def places(self) -> list[str]:
        """The names of an observation's rows, which are provinces or squares."""
        return self._batch.axes()[0]

    @cached_property
    def channels(self) -> list[str]:
        """The names of an observation's columns."""
        return self._batch.axes()[1]

    def adjacency(self, unit: Literal["army", "fleet"] | None = None) -> NDArray[np.bool_]:
        """Of shape (places, places): whether a move leads from the first place to the second.

        In Diplomacy that is a move without a convoy, by either kind of unit or by the one given.
        In Monopoly each square leads to the next.
        """
        return self._batch.adjacency(unit)

    # The rows

    def reset(self, seed: int | None = None) -> None:
        """Takes every row back to where it began. Without a seed, the dice go on where they were."""
        self._batch.reset(None if seed is None else seed_of(seed))

    def set(self, rows: ArrayLike, game: Start | Mapping[str, Any]) -> None:
        """Makes one row, or several, begin anew where a game stands, or in a position's dict."""
        if isinstance(game, list | tuple):
            raise JudgeError(
                "`set` takes one game; call it for each, or make a `Batch` of the list"
            )
        if isinstance(game, Mapping):
            if game.get("visible") == []:
                raise JudgeError(
                    "under fog of war a spectator's position is empty; "
                    "give `position` a `seat` or `private`"
                )
            start = self._batch.game_in(json.dumps(dict(game)))
        else:
            start = _game_of(game)._game
        self._batch.set(self._rows(rows), start)

    def copy_rows(self, source: ArrayLike, target: ArrayLike) -> None:
        """Copies one row to several, or each of some rows to the target in the same place.

        All are read before any is written. A copy has its source's limit and restarts where that
        does, but throws its own dice.
        """
        sources, targets = self._rows(source), self._rows(target)
        if len(sources) not in (1, len(targets)):
            raise JudgeError(f"{len(sources)} rows cannot be copied to {len(targets)}")
        self._batch.copy_rows(sources * len(targets) if len(sources) == 1 else sources, targets)

    def select(self, rows: ArrayLike) -> Batch:
        """A new batch with copies of these rows, which may repeat.

        It has dice and samples of its own, which follow from this batch's seed.
        """
        return self._with_rows(self._batch.select(self._rows(rows)))

    def game(self, index: int) -> Game:
        """A game that stands where this row does, to be drawn or played on.

        In Diplomacy its past begins with the last movement phase, and in Monopoly it has none.
        """
        return Game._of(self._batch.game(*self._rows(integer(index))))

    def _rows(self, given: ArrayLike) -> list[int]:
        rows = np.atleast_1d(given)
        if rows.dtype.kind == "b" and rows.shape == (self.size,):
            rows = np.flatnonzero(rows)
        if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "iu"):
            raise JudgeError(
                f"rows are an index, a list of indexes or {self.size} booleans, "
                f"and not {rows.dtype} of shape {rows.shape}"
            )
        listed: list[int] = rows.tolist()
        size = self.size
        for row in listed:
            if not -size <= row < size:
                raise JudgeError(f"there is no row {row} in a batch of {size}")
        return [row % size for row in listed]

    # What a policy is given

    def _seat_index(self, seat: object) -> int:
        if not isinstance(seat, str):
            raise JudgeError(f"a seat is a name from `seats`, and not {seat!r:.80}")
        if seat in self.seats:
            return self.seats.index(seat)
        return self._example._game.seat_index(seat)

    def _viewers(self, seat: str | Sequence[str] | None, private: bool) -> list[int | None]:
        """For each view that is wanted: a bit for each of its seats, or `None` if it shows all."""
        if seat is not None:
            names = seat if isinstance(seat, Iterable) and not isinstance(seat, str) else [seat]
            return [1 << self._seat_index(name) for name in names]
        if private or not self._has_fog:
            return [None]
        warnings.warn(
            "under fog of war a spectator sees nothing; give `seat` or `private`", stacklevel=3
        )
        return [0]

    def observe(
        self, *, seat: str | Sequence[str] | None = None, private: bool = False
    ) -> NDArray[np.float32]:
        """Of shape (size, places, channels). With a `seat`, some channels say whose view it is.

        A list of seats gives a view for each, in the shape (size, seats, places, channels). Under
        fog of war the last channel is `visible`.
        """
        views = self._batch.observe(self._viewers(seat, private))
        return views[:, 0] if isinstance(seat, str | None) else views

    def mask(
        self, *, seat: str | Sequence[str] | None = None, private: bool = False
    ) -> NDArray[np.bool_]:
        """Of shape (size, all menus end to end): whether each action is legal by itself.

        With a `seat`, the slots that it does not fill have only the default. A list of seats gives
        a mask for each, in the shape (size, seats, all menus end to end).
        """
        masks = self._batch.mask(self._viewers(seat, private))
        return masks[:, 0] if isinstance(seat, str | None) else masks

    def sparse_mask(self, *, seat: str | None = None, private: bool = False) -> SparseMask:
        """Just the true entries of `mask`, which in Diplomacy are one or two in a hundred."""
        return SparseMask(*self._batch.sparse_mask(self._viewers(_one(seat), private)[0]))

    def actors(self, *, seat: str | None = None, private: bool = False) -> NDArray[np.int8]:
        """Of shape (size, slots): the index of the seat that fills each slot, or -1.

        With a `seat`, all others' slots have -1.
        """
        actors = self._batch.actors()
        if (bits := self._viewers(_one(seat), private)[0]) is not None:
            actors[actors != bits.bit_length() - 1] = -1
        return actors

    def last_actions(self, *, seat: str | None = None, private: bool = False) -> NDArray[np.int32]:
        """Of shape (size, slots): the actions of Diplomacy's last movement phase.

        A unit that had no legal order held. A slot has 0 if no player's unit stood there, if the
        row has no past, or under fog of war if the order was not seen.
        """
        return self._batch.last_actions(self._viewers(_one(seat), private)[0])

    # Playing

    def sample(self, agent: str | Mapping[str, str] = "random") -> NDArray[np.int32]:
        """Of shape (size, slots): the actions of a built-in agent, all legal together.

        `agent` is `"random"`, `"greedy"`, `"search"` or `"search:EFFORT"`. A dict names one for each
        of some seats, and the slots of the others get 0. In Monopoly an agent's answer becomes the
        nearest action on the menu, and its trades are left out.
        """
        if agent == "random":
            return self._batch.sample(None)
        agents = dict.fromkeys(self.seats, agent) if isinstance(agent, str) else agent
        return self._batch.sample(self._agents_by_seat(agents))

    def _agents_by_seat(self, agents: Mapping[str, str]) -> list[str | None]:
        if not isinstance(agents, Mapping) or not all(
            isinstance(it, str) for it in agents.values()
        ):
            raise JudgeError(
                f"give built-in agents by seat, such as {{{self.seats[-1]!r}: 'greedy'}}, "
                f"and not {agents!r:.80}"
            )
        by_index = {self._seat_index(seat): agent for seat, agent in agents.items()}
        return [by_index.get(index) for index in range(len(self.seats))]

    def step(self, actions: ArrayLike) -> Step:
        """Plays an action for each game and slot. With one slot, a flat array will do."""
        given, shape = np.asarray(actions), (self.size, len(self.slices))
        if given.ndim == 1 and shape[1] == 1:
            given = given[:, None]
        if given.shape != shape or given.dtype.kind not in "iu":
            raise JudgeError(
                f"actions are integers of shape {shape}, and not {given.dtype} of shape {given.shape}"
            )
        if given.dtype != np.int32:
            given = np.maximum(np.minimum(given.astype(np.int64), 2**31 - 1), -(2**31))
        results, final = self._batch.step(np.ascontiguousarray(given, np.int32), self._restart)
        return Step(*results, final=None if final is None else self._with_rows(final))

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "_batch": self._batch.save()}
        state.pop("menus", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._batch = _native.Batch(self._example._game, *self._settings)
        self._batch.restore(*state["_batch"])

    def __repr__(self) -> str:
        return f"<Batch of {self.size} games of {self._example.variant}>"


def _game_of(start: object) -> Game:
    return Game(start) if isinstance(start, str | os.PathLike) else Game._of(native_game(start))


def _one(seat: str | None) -> str | None:
    if not isinstance(seat, str | None):
        raise JudgeError(f"`seat` is one seat's name here, and not {seat!r:.80}")
    return seat
