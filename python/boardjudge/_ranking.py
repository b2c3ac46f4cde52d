"""Standings over several boards."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import _native
from ._game import Game
from ._results import FilePath


@dataclass(frozen=True)
class BoardScore:
    """How one player did on one board."""

    player: str
    seat: str
    #: The centres, or the net worth.
    score: float
    points: float
    #: The file, or for a `Game` its place among the boards, as in `game 2`.
    source: str
    round: str | None
    board: str | None


@dataclass(frozen=True)
class RankedPlayer:
    """A line of the standings. Players with equal points have the same rank."""

    rank: int
    player: str
    points: float
    results: list[BoardScore]


class Ranking:
    """The players of several boards by their total points. As a string it is ready for posting."""

    def __init__(self, ranking: dict[str, Any], text: str) -> None:
        self._text = text
        self.system: str = ranking["system"]
        self.boards: int = ranking["boards"]
        self.rounds: list[str] = ranking["rounds"]
        self.standings = [
            RankedPlayer(it["rank"], it["player"], it["points"], _scores(it["results"]))
            for it in ranking["standings"]
        ]
        #: For each power, its best result and any that are level with it.
        self.best = _scores(ranking["best"])
        #: What a reader should know of how the boards were counted.
        self.notes: list[str] = ranking["notes"]

    def __repr__(self) -> str:
        return self._text.rstrip()


def _scores(results: list[dict[str, Any]]) -> list[BoardScore]:
    return [BoardScore(**result) for result in results]


def score(
    boards: Game | FilePath | Iterable[Game | FilePath],
    *,
    system: str | None = None,
    variant: FilePath | None = None,
) -> Ranking:
    """Ranks the players of some games, game files, or CSV files of centre counts.

    Without `system`, it is the one that the games name, or else `sum-of-squares`. `variant` is
    that of the CSV files, and of other judges' records.
    """
    listed = [boards] if isinstance(boards, Game | str | os.PathLike) else list(boards)
    paths = [it for it in listed if not isinstance(it, Game)]
    games = [(f"game {n}", it._game) for n, it in enumerate(listed, 1) if isinstance(it, Game)]
    name = None if variant is None else os.fspath(variant)
    return Ranking(*_native.rank(paths, games, system, name))
