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
from ._feedback import printable
from ._journal import LOG, Journal
from ._pupil import Classroom
from ._referee import ClassPlan, Referee, Student, Trial, try_out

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
    everybody = [Student(it, Journal(out / "agents" / it.name)) for it in handed_in.submissions]
    with ThreadPoolExecutor(settings.threads) as pool:
        trials = list(zip(everybody, pool.map(lambda it: try_out(it, room), everybody)))
    students = [student for student, trial in trials if not trial.excuse]
    notes = handed_in.notes + [note for it in trials for note in _notes_on_trial(*it)]
    notes = sorted(map(printable, notes))
    if not students or len(students) + len(settings.built_ins) < 2:
        problem = "only one agent that plays; add --against greedy" if students else "no agent"
        raise _native.JudgeError("\n".join([f"{settings.folder} has {problem}", *notes]))

    code = [it.submission.checksum(with_data=False) for it in students]
    tournament, games = _enter(students, settings, room)
    # Only now is the folder known to be this tournament's.
    for student, trial in trials:
        student.journal.write("Before the tournament", trial.log if trial.excuse else "")
    try:
        return _count(tournament, games, students, notes, settings.threads)
    finally:
        for student in students:
            student.journal.write_totals()
        # A single file that rewrites its data beside it is still the agent that played here.
        if code == [it.submission.checksum(with_data=False) for it in students]:
            tournament.accept_checksums([it.submission.checksum() for it in students])


def _notes_on_trial(student: Student, trial: Trial) -> Iterator[str]:
    label = student.submission.label
    if trial.excuse:
        yield f"{label} does not play: {trial.excuse}"
    elif others := ", ".join(trial.classes[1:]):
        yield f"{label} plays as {trial.classes[0]}, and not {others}"


def _enter(
    students: list[Student], settings: Settings, room: Classroom
) -> tuple[_native.Tournament, int]:
    referee = Referee([*students, *settings.built_ins], room, settings.turns)
    entrants = [
        Entrant(it.submission.name, None, _for_the_referee_alone, it.submission.checksum())
        for it in students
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
    students: list[Student],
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
            for it, _ in students
            if (count := exceptions[it.name])
        ]

    with closing(on_threads(tournament, games, threads, are_slow=True)) as played:
        _, text = tournament.standings(watched(played), None, all_notes)
    return text
