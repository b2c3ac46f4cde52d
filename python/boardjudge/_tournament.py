"""Many games among agents, on this machine's threads or on a Ray cluster."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

from . import _native
from ._agents import Agent, Entrant, entrant
from ._checksum import checksum
from ._game import Game
from ._guard import Watch, guarded
from ._results import FilePath, Limits, Picture, Texts, limits, lines, seed_of

Entrants: TypeAlias = Sequence[Agent] | Mapping[str, Agent]
#: One game's `outcome`, `scores`, `losses`, `result`, `counts`, `aftermath` and `file`.
PlayedGame: TypeAlias = dict[str, Any]
PlayedGames: TypeAlias = Generator[PlayedGame, None, None]
Task = TypeVar("Task")

#: The most games that a worker is given at once, and so the most that a lost worker costs.
MOST_GAMES_A_PART = 64


@dataclass(frozen=True)
class Tally:
    """The results of one agent, or one seat."""

    name: str
    games: int
    wins: int
    draws: int
    forfeits: int
    win_rate: float
    #: A 95% interval for the chance of winning. A table's games on the same dice count as one cluster.
    interval: list[float]
    #: In centres or net worth.
    mean_score: float
    #: This and the next three are only for the powers of Diplomacy.
    survival_rate: float | None = None
    survival_interval: list[float] | None = None
    #: By the tournament's scoring system.
    mean_points: float | None = None
    #: Half the width of a 95% interval for the mean, unless there are too few games.
    points_margin: float | None = None
    #: How many of its answers were refused, in whole or in part.
    refused: int = 0
    #: How many of its losses had each cause, such as `rent` or `timeout`.
    losses: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class CentreShares:
    """Who owns one supply centre at the end of a tournament's games."""

    #: Its code.
    centre: str
    name: str
    #: Who owns it when the games begin.
    first_owner: str | None
    #: Each power's share of the games, from 0 to 1.
    owners: dict[str, float]
    #: The share in which nobody owns it.
    unowned: float


class Standings:
    """The results of a tournament. As a string they are tables."""

    def __init__(self, report: dict[str, Any], text: str, start: Game) -> None:
        def tallies(rows: list[dict[str, Any]], key: str) -> list[Tally]:
            names = [it.name for it in fields(Tally)[1:]]
            return [Tally(row[key], **{it: row[it] for it in names if it in row}) for row in rows]

        self._text = text
        self._start = start
        #: As `tournament --json` has it.
        self.report = report
        #: In the sequence in which they were entered.
        self.agents = tallies(report["standings"], "agent")
        self.seats = tallies(report["seats"], "seat")
        #: The scoring system of the seats' `mean_points`. Monopoly has none.
        self.system: str | None = report.get("system")
        #: By code. Monopoly has none.
        self.centres = {it["centre"]: CentreShares(**it) for it in report.get("centres", [])}

    def draw(
        self,
        *,
        map: FilePath | None = None,
        labels: Literal["names", "codes"] | None = None,
        region: Texts | None = None,
    ) -> Picture:
        """A map of who owns each centre at the end. The arguments are as for `Game.draw`."""
        shown = {"file": map, "labels": labels, "region": lines(region)}
        centres = self.report.get("centres", [])
        return Picture(self._start._game.draw_centres(centres, self.report["games"], shown))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Standings) and self.report == other.report

    def __repr__(self) -> str:
        return self._text.rstrip()


@dataclass(frozen=True)
class _Plan:
    """All from which any game of a tournament follows, wherever it is played."""

    start: Game
    entrants: list[Entrant]
    #: The entrants' agents, as they were given.
    agents: list[Agent]
    seed: int
    limits: Limits
    out: FilePath | None
    keeps_files: bool
    system: str | None = None

    def tournament(self, watch: Watch | None = None) -> _native.Tournament:
        seed = seed_of(self.seed)
        entrants = list(self.entrants)
        for index, agent in enumerate(self.agents):
            if callable(agent):
                safe = entrant(guarded(agent, entrants[index].name, watch), warns=True)
                entrants[index] = entrants[index]._replace(agent=safe.agent)
        return _native.Tournament(
            self.start._game,
            entrants,
            seed,
            self.limits,
            self.out,
            self.keeps_files,
            self.system,
        )


def tournament(
    game: Game | FilePath,
    agents: Entrants,
    games: int = 100,
    *,
    seed: int = 1,
    pins: Mapping[str, str] | None = None,
    max_turns: int | None = None,
    max_years: int | None = None,
    retries: int = 0,
    talk_rounds: int = 0,
    timeout: float | None = None,
    at_once: bool | None = None,
    system: str | None = None,
    out: FilePath | None = None,
    csv: FilePath | None = None,
    workers: int | None = None,
    ray: str | None = None,
) -> Standings:
    """Plays many games of a variant, or from where a game stands, and ranks the agents.

    `agents` is a list, or a dict by name. Seats rotate, but for `pins` from an agent's name to its
    seat. An agent that raises an exception or calls `sys.exit` forfeits that game. `out` is a folder
    for the games, from which a second run goes on, unless an agent's code or data has changed.
    `talk_rounds`, `timeout` and `at_once` are as for `Game.run`.

    In Diplomacy, `system` is the scoring system of each power's `mean_points`. By default it is the
    game's own, or else sum-of-squares.

    The games are played on `workers` threads, by default one for each core. With `ray` they go to
    processes instead: `"local"` starts Ray here, and anything else is a cluster's address. The
    standings are the same either way. An agent that kills its process, as by a segmentation fault,
    ends your program on threads, and only forfeits that game on Ray.
    """
    start, entrants, listed = _table(game, agents, pins or {})
    checksums = [] if out is None else _checksums(agents)
    for index, it in enumerate(checksums):
        entrants[index] = entrants[index]._replace(checksum=it)
    terms = limits(max_turns, max_years, retries, talk_rounds, timeout, at_once)
    plan = _Plan(start, entrants, listed, seed, terms, out, False, system)
    _check_counts(games, workers)
    native = plan.tournament()
    try:
        with closing(_play(plan, native, games, workers, ray)) as played:
            return Standings(*native.standings(played, csv), start)
    finally:
        # An agent that keeps count or learns as it plays is still the agent that played here.
        if out is not None and (now := _checksums(agents)) != checksums:
            native.accept_checksums(now)


def self_play(
    game: Game | FilePath,
    agents: Entrants,
    games: int = 100,
    *,
    seed: int = 1,
    max_turns: int | None = None,
    max_years: int | None = None,
    talk_rounds: int = 0,
    timeout: float | None = None,
    at_once: bool | None = None,
    workers: int | None = None,
    ray: str | None = None,
) -> Iterator[Game]:
    """The games that `tournament` would play, each with its whole past, as they become ready."""
    terms = limits(max_turns, max_years, 0, talk_rounds, timeout, at_once)
    plan = _Plan(*_table(game, agents, {}), seed, terms, None, True)
    _check_counts(games, workers)
    played = _play(plan, plan.tournament(), games, workers, ray)
    return (Game.from_json(it["file"]) for it in played)


def _table(
    game: Game | FilePath, agents: Entrants, pins: Mapping[str, str]
) -> tuple[Game, list[Entrant], list[Agent]]:
    if isinstance(agents, str) or callable(agents):
        raise TypeError("the agents come as a list, or as a dict by name")
    named = agents.items() if isinstance(agents, Mapping) else [(None, it) for it in agents]
    entrants = [entrant(it, name, warns=True) for name, it in named]
    entrants = [it._replace(pin=pins.get(it.name)) for it in entrants]
    if strangers := pins.keys() - {it.name for it in entrants}:
        raise _native.JudgeError(f"no agent is called {min(strangers)!r}")
    if not isinstance(game, Game):
        seats = max(len(entrants), 2)
        game = Game._of(_native.Game(os.fspath(game), None, [], None, [], [], seats))
    return game, entrants, [it for _, it in named]


def _checksums(agents: Entrants) -> list[str]:
    listed = agents.values() if isinstance(agents, Mapping) else agents
    return ["" if isinstance(it, str) else checksum(it) for it in listed]


def _check_counts(games: int, workers: int | None) -> None:
    if games < 1 or (workers is not None and workers < 1):
        raise _native.JudgeError("there must be at least one game, and one worker")


def _play(
    plan: _Plan, native: _native.Tournament, games: int, workers: int | None, address: str | None
) -> PlayedGames:
    """Threads share `native`. Ray's processes make their own from the plan."""
    if address is not None:
        return _on_ray(plan, Path.cwd(), games, workers, address)
    return on_threads(native, games, workers or os.cpu_count() or 1)


def on_threads(
    native: _native.Tournament, games: int, workers: int, are_slow: bool = False
) -> PlayedGames:
    with ThreadPoolExecutor(workers) as pool:
        try:
            yield from _in_parts(
                games,
                workers,
                lambda *part: pool.submit(native.play, *part),
                _result_of,
                are_slow,
            )
        finally:
            native.cancel()


def _result_of(part: Future[list[PlayedGame]]) -> list[PlayedGame]:
    # Ctrl-C does not end a wait if it comes just before that begins, or goes to another thread.
    while not part.done():
        wait([part], timeout=0.1)
    return part.result()


def _on_ray(
    plan: _Plan, folder: Path, games: int, workers: int | None, address: str
) -> PlayedGames:
    from . import _ray

    with _ray.connected(plan, folder, workers, address) as (cluster, size):
        yield from _in_parts(games, size, cluster.start, cluster.finish)


def _in_parts(
    games: int,
    workers: int,
    start: Callable[[int, int], Task],
    finish: Callable[[Task], list[PlayedGame]],
    are_slow: bool = False,
) -> PlayedGames:
    """The games in sequence. Only a few parts are ahead of the reader, so memory stays flat.

    If some games `are_slow`, each is a part by itself, and the workers may get far ahead of one.
    """
    size = 1 if are_slow else max(min(games // (8 * workers), MOST_GAMES_A_PART), 1)
    most_parts = 4 * workers * (MOST_GAMES_A_PART if are_slow else 1)
    under_way: deque[Task] = deque()
    for first in range(0, games, size):
        under_way.append(start(first, min(first + size, games)))
        if len(under_way) > most_parts:
            yield from finish(under_way.popleft())
    while under_way:
        yield from finish(under_way.popleft())
