"""One student's agent for one game, in a process of its own."""

import signal
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _stopwatch
from ._feedback import Raised, Refusal, printable
from ._journal import Passage, Printed
from ._processes import Launcher, Process
from ._protocol import Entry, Reply
from ._submissions import Submission
from ._workspace import MOST_OUTPUT, Workspace

#: For an agent to finish writing its files after a game.
_SECONDS_TO_LEAVE = 1


class Interrupted(Exception):
    """The teacher has stopped the tournament."""


@dataclass(frozen=True)
class Classroom:
    """What all the agents of a run share."""

    launcher: Launcher
    #: For a call.
    seconds: float
    #: To import a file and make its agent.
    start_seconds: float
    is_interrupted: threading.Event


class AgentProcess:
    """The teacher's end. One that cannot start loses at its first call."""

    def __init__(self, submission: Submission, room: Classroom) -> None:
        self._room = room
        self._workspace = Workspace(submission)
        self._process: Process | None = None
        #: How much of the game's history it has been sent.
        self._told = 0
        #: Our remarks for its log and its mistakes, each with how much it had printed by then.
        self._remarks: list[tuple[int, Passage]] = []
        #: Why it did not start.
        self.excuse: str | None = None
        #: How many of its calls have raised an exception.
        self.exceptions = 0

    def start(self, id: int, seed: int) -> None:
        self._process = self._room.launcher.start()
        seconds = self._room.start_seconds
        try:
            reply = self._exchange(self._workspace.assignment(id, seed), seconds)
        except TimeoutError:
            reply = f"it did not start within {seconds:g} s"
        except EOFError as ending:
            reply = f"it {ending}"
        if reply is not None:
            self.excuse = printable(self._workspace.with_own_paths(reply))
            self._remark(f"It could not start: {self.excuse}")
            self._end()

    def ask(self, method: str, items: list[Any], history: list[Entry]) -> Reply:
        if self.excuse:
            return Reply(crash=f"could not start: {self.excuse}")
        news = history[self._told :]
        self._told = len(history)
        seconds = self._room.seconds
        try:
            reply: Reply = self._exchange((method, items, news), seconds)
            return reply
        except TimeoutError:
            self._remark(f"turn {items[0]}, {method}: no answer within {seconds:g} s, so it loses.")
            return Reply(missed_limit=seconds)
        except EOFError as ending:
            self._remark(f"turn {items[0]}, {method}: it {ending}, so it loses.")
            return Reply(crash=f"{ending} in {method}")

    def tell(self, mistake: Refusal | Raised) -> None:
        if isinstance(mistake, Raised):
            self.exceptions += 1
            mistake = mistake._replace(traceback=self._workspace.with_own_paths(mistake.traceback))
        self._remark(mistake)

    def finish(self) -> list[Passage]:
        """Lets it finish writing its files, ends its process, and returns what is for its log."""
        with suppress(TimeoutError, EOFError, Interrupted):
            self._exchange(None, _SECONDS_TO_LEAVE)
        self._end()
        return self._passages()

    def written_files(self) -> list[tuple[Path, Path]]:
        return self._workspace.written_files()

    def close(self) -> None:
        self._end()
        self._workspace.remove()

    def _exchange(self, request: object, seconds: float) -> Any:
        """Raises `TimeoutError`, or `EOFError` with how the process ended. It is gone after either."""
        if self._process is None:
            raise EOFError("has ended")
        pipe = self._process.pipe
        try:
            pipe.send(request)
            for wait in _stopwatch.waits(seconds, self._process.pid):
                has_replied = pipe.poll(wait)
                self._workspace.limit_output()
                if self._room.is_interrupted.is_set():
                    raise Interrupted
                if has_replied:
                    return pipe.recv()
        except (EOFError, OSError):
            raise EOFError(_ending(self._end())) from None
        self._end()
        raise TimeoutError

    def _end(self) -> int | None:
        process, self._process = self._process, None
        return process.end() if process else None

    def _remark(self, remark: Passage) -> None:
        self._remarks.append((self._workspace.limit_output(), remark))

    def _passages(self) -> list[Passage]:
        """What it printed, with our remarks in their places."""
        output = self._workspace.output()
        remarks = list(self._remarks)
        is_cut = len(output) > MOST_OUTPUT
        remarks.append((len(output), "[It printed more, which is left out.]" if is_cut else ""))
        passages: list[Passage] = []
        begin = 0
        for end, remark in remarks:
            printed = output[begin:end].decode("utf-8", "replace")
            passages += [Printed(self._workspace.with_own_paths(printed)), remark]
            begin = end
        return passages


def _ending(exit_code: int | None) -> str:
    if exit_code is None:
        return "ended"
    if exit_code >= 0:
        return f"ended with exit status {exit_code}"
    with suppress(ValueError):
        return f"was ended by {signal.Signals(-exit_code).name}"
    return f"was ended by signal {-exit_code}"
