"""Playing a class's games, as the judge's tournament asks for them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from .. import _native
from . import _protocol
from ._agent_process import AgentProcess, Classroom
from ._journal import Journal, Passage
from ._submissions import Submission


class Contestant(NamedTuple):
    """A submission, and its folder among the results."""

    submission: Submission
    journal: Journal


class Trial(NamedTuple):
    """What came of starting an agent once, before the tournament."""

    #: Why it did not start.
    excuse: str | None
    log: list[Passage]


class ClassPlan(NamedTuple):
    """What the judge's tournament needs of a class."""

    #: `Referee.play`
    play: Callable[[int, list[int], int], tuple[_native.Game, dict[str, Any]]]
    rounds: int
    #: How many of the last entrants are the only opponents of the others.
    baselines: int
    #: The settings that a second run must repeat.
    terms: dict[str, Any]
    folder: Path


def try_out(contestant: Contestant, room: Classroom) -> Trial:
    try:
        agent = AgentProcess(contestant.submission, room)
    except OSError as error:
        return Trial(f"its files cannot be copied: {error}", [])
    with closing(agent):
        agent.start(1, 0)
        return Trial(agent.excuse, agent.finish())


def _name(entrant: Contestant | str) -> str:
    return entrant if isinstance(entrant, str) else entrant.submission.name


class Referee(NamedTuple):
    #: A string is the name of a built-in agent.
    entrants: Sequence[Contestant | str]
    room: Classroom
    turns: int

    def play(self, index: int, seats: list[int], seed: int) -> tuple[_native.Game, dict[str, Any]]:
        """The game with this index, between the entrants with these, and its outcome."""
        table = [self.entrants[it] for it in seats]
        names = [_name(it) for it in table]
        players: list[AgentProcess | str] = []
        with ExitStack() as stack:
            for id, entrant in enumerate(table, 1):
                if isinstance(entrant, str):
                    players.append(entrant)
                    continue
                agent = stack.enter_context(closing(AgentProcess(entrant.submission, self.room)))
                agent.start(id, seed)
                players.append(agent)
            end = _protocol.play(players, _protocol.Terms(self.turns, seed, names=names))
            # A game that is broken off leaves no trace, since it will be played again.
            for id, (entrant, player) in enumerate(zip(table, players, strict=True), 1):
                if isinstance(entrant, Contestant) and isinstance(player, AgentProcess):
                    title = f"Game {index + 1}, as agent {id} against {names[2 - id]}"
                    entrant.journal.write(title, player.finish())
                    entrant.journal.keep(player.written_files(), index + 1)
        counts = [0 if isinstance(it, str) else it.exceptions for it in players]
        exceptions = dict(zip(names, counts, strict=True))
        end.game.note("agents", names)
        result = {"winner": end.winner, "reason": end.reason, "exceptions": exceptions}
        end.game.note("result", result)
        return end.game._game, end.outcome
