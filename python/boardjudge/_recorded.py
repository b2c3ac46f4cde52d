"""Recorded games of Diplomacy as arrays, for imitation learning."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._batch import Batch
from ._game import Game, load_all
from ._native import JudgeError
from ._results import FilePath, natural


@dataclass(frozen=True)
class RecordedPhases:
    """Phases that were played, in sequence. Each array has a row for each phase."""

    #: The positions in which they were played, with their observations, masks and actors.
    batch: Batch
    #: By slot: the action that was played. It is 0 where no legal order was given.
    actions: NDArray[np.int32]
    #: How many of the recorded orders were illegal, and so have no action.
    illegal: NDArray[np.uint32]
    #: The phase's name, such as `S1901M`.
    phases: NDArray[np.str_]
    #: Which game it is from, counted from 0 among all that were read.
    games: NDArray[np.int64]
    #: That game's id, or an empty text if it has none.
    ids: NDArray[np.str_]
    #: By seat: its centres where the record ends.
    final_scores: NDArray[np.float32]
    #: By seat: whether it won the game or shared its draw. Many records end with no result.
    winners: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.actions)


def recorded_phases(
    games: Game | FilePath | Iterable[Game | FilePath],
    size: int = 256,
    *,
    variant: Game | FilePath | None = None,
) -> Iterator[RecordedPhases]:
    """The phases of some games, `size` at a time. Only the last part may have fewer.

    `games` are `Game`s, or the files and folders that `load_all` takes. They are read as they are
    needed, so a collection of any size takes little memory. All must be of one variant. With
    `variant`, the games of any other are passed over.
    """
    if natural(size, "size") == 0:
        raise JudgeError("size cannot be 0")
    example = variant if isinstance(variant, Game | None) else Game(variant)
    return _phases(games, size, example)


def _phases(
    games: Game | FilePath | Iterable[Game | FilePath], size: int, example: Game | None
) -> Iterator[RecordedPhases]:
    waiting = None if example is None else _Waiting(example)
    for number, (place, game) in enumerate(_each_game(games)):
        waiting = waiting or _Waiting(game)
        if misfit := waiting.batch._batch.misfit(game._game):
            if example is not None:
                continue
            raise JudgeError(
                f"{place} does not fit the arrays of the first game: {misfit}; "
                "give `variant` to pass over the games of any other"
            )
        waiting.add(game, number)
        yield from waiting.take(size)
    if waiting is not None and waiting.batch.size:
        yield from waiting.take(waiting.batch.size)


def _each_game(games: Game | FilePath | Iterable[Game | FilePath]) -> Iterator[tuple[str, Game]]:
    """Each game, with what an error calls it."""
    sources = [games] if isinstance(games, Game | str | os.PathLike) else games
    for index, source in enumerate(sources):
        if isinstance(source, Game):
            yield f"game {index}", source
        else:
            for number, game in enumerate(load_all(source)):
                yield f"game {number} of {os.fspath(source)}", game


class _Waiting:
    """The phases that have been read, and are yet to be handed out."""

    def __init__(self, example: Game) -> None:
        self.batch = object.__new__(Batch)
        self.batch._prepare(example)
        #: For each game: the arrays of a `RecordedPhases`, in the sequence of its fields.
        self._arrays: list[list[NDArray[Any]]] = []

    def add(self, game: Game, number: int) -> None:
        names, actions, illegal = self.batch._batch.push_past(game._game)
        count = len(names)
        winners = game.winners
        scores = np.array(list(game.scores.values()), np.float32)
        self._arrays.append(
            [
                actions,
                np.array(illegal, np.uint32),
                np.array(names, np.str_),
                np.full(count, number, np.int64),
                np.full(count, str(game.notes.get("id", ""))),
                np.tile(scores, (count, 1)),
                np.tile([seat in winners for seat in self.batch.seats], (count, 1)),
            ]
        )

    def take(self, size: int) -> list[RecordedPhases]:
        """As many whole parts of this size as there are."""
        count = self.batch.size
        if count < size:
            return []
        arrays = [np.concatenate(it) for it in zip(*self._arrays, strict=True)]
        end = count - count % size
        parts = [
            RecordedPhases(self.batch.select(rows), *(it[rows] for it in arrays))
            for rows in np.arange(end).reshape(-1, size)
        ]
        self.batch = self.batch.select(np.arange(end, count))
        self._arrays = [[it[end:] for it in arrays]]
        return parts
