"""Entering a class in the judge's tournament, which seats, saves, resumes and counts the games."""

import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from .. import Game, _native
from .._agents import Entrant
from .._results import seed_of
from .._tournament import PlayedGame, on_threads
from . import _submissions
from ._agent_process import Classroom
from ._feedback import printable
from ._journal import LOG, Journal
from ._referee import ClassPlan, Contestant, Referee, try_out

_USUAL_TURNS = 100


@dataclass(frozen=True)
class Settings:
    folder: Path
    out: Path
    rounds: int
    turns: int
    seed: int
    threads: int
    built_ins: list[str]
    only_against_built_ins: bool
    #: By submission: which is its agent.
    picks: dict[str, str]


def hold(settings: Settings, room: Classroom) -> str:
    """Plays what is missing of the tournament, and returns its standings."""
    out = settings.out.resolve()
    handed_in = _submissions.collect(
        settings.folder.resolve(), out, settings.picks, settings.built_ins
    )
    everybody = [Contestant(it, Journal(out / "agents" / it.name)) for it in handed_in.submissions]
    with ThreadPoolExecutor(settings.threads) as pool:
        trials = list(zip(everybody, pool.map(lambda it: try_out(it, room), everybody)))
    contestants = [contestant for contestant, trial in trials if not trial.excuse]
    notes = handed_in.notes + [
        f"{it.submission.label} does not play: {trial.excuse}"
        for it, trial in trials
        if trial.excuse
    ]
    notes = sorted(map(printable, notes))
    if not contestants or len(contestants) + len(settings.built_ins) < 2:
        problem = "only one agent that plays; add --against greedy" if contestants else "no agent"
        raise _native.JudgeError("\n".join([f"{settings.folder} has {problem}", *notes]))

    tournament, games = _enter(contestants, settings, room)
    # Only now is the folder known to be this tournament's.
    for contestant, trial in trials:
        contestant.journal.write("Before the tournament", trial.log if trial.excuse else [])
    try:
        return _count(tournament, games, contestants, notes, settings.threads)
    finally:
        for contestant in contestants:
            contestant.journal.write_totals()


def _enter(
    contestants: list[Contestant], settings: Settings, room: Classroom
) -> tuple[_native.Tournament, int]:
    referee = Referee([*contestants, *settings.built_ins], room, settings.turns)
    entrants = [
        Entrant(it.submission.name, None, _for_the_referee_alone, it.submission.checksum())
        for it in contestants
    ]
    entrants += [Entrant(it, None, it) for it in settings.built_ins]
    baselines = settings.built_ins if settings.only_against_built_ins else []
    terms = {"turns": settings.turns, "timeout": room.seconds, "against": baselines}
    plan = ClassPlan(referee.play, settings.rounds, len(baselines), terms, settings.out)
    options = [] if settings.turns == _USUAL_TURNS else [f"turn_limit: {settings.turns}"]
    start = Game("monopoly-course", options=options)._game
    return _native.Tournament.of_class(start, entrants, seed_of(settings.seed), plan)


def _for_the_referee_alone() -> object:
    raise _native.JudgeError("a course agent plays only through the course's referee")


def _count(
    tournament: _native.Tournament,
    games: int,
    contestants: list[Contestant],
    notes: list[str],
    threads: int,
) -> str:
    exceptions: Counter[str] = Counter()

    def watched(played: Iterator[PlayedGame]) -> Iterator[PlayedGame]:
        for number, game in enumerate(played, 1):
            exceptions.update((game["result"] or {}).get("exceptions", {}))
            if sys.stderr.isatty():
                print(f"{number} of {games} games", end="\r", file=sys.stderr, flush=True)
            yield game

    def all_notes() -> list[str]:
        return notes + [
            f"{it.label} raised {count} exception{'s' * (count > 1)}; see agents/{it.name}/{LOG}"
            for it, _ in contestants
            if (count := exceptions[it.name])
        ]

    with closing(on_threads(tournament, games, threads, are_slow=True)) as played:
        _, text = tournament.standings(watched(played), None, all_notes)
    return text
