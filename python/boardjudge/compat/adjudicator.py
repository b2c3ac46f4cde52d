"""The course's `adjudicator`."""

import contextlib
import ctypes
import random
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from .. import Game
from ..course import _protocol, _stopwatch
from . import config


def _log(section: str, message: str) -> None:
    """Through the program's own `config`, if it has kept the course's."""
    own = sys.modules.get("config")
    (own if own and hasattr(own, "verbose") and hasattr(own, "log") else config).log(
        section, message
    )


class _Caller:
    """Calls agents on a thread of their own, which can be left behind if one never returns."""

    def __init__(self, agents: Sequence[object], seconds: float) -> None:
        self.agents, self.seconds = agents, seconds
        self.calls: SimpleQueue[tuple[int, str, _protocol.State] | None] = SimpleQueue()
        self.answers: SimpleQueue[tuple[str, str | None]] = SimpleQueue()
        self.is_busy = False
        self.errors: set[str] = set()
        self.thread = threading.Thread(target=self.serve, daemon=True)
        self.thread.start()

    def serve(self) -> None:
        while call := self.calls.get():
            id, method, state = call
            self.answers.put(_protocol.call(self.agents[id - 1], method, state))

    def ask(
        self, id: int, method: str, items: list[Any], history: list[_protocol.Entry]
    ) -> str | None:
        _log("state", f"{method} of agent {id}: {items}")
        self.is_busy = True
        self.calls.put((id, method, (*items, tuple(history))))
        reply = self.reply()
        if reply is None:
            return None
        answer, error = reply
        self.is_busy = False
        if error and len(self.errors) < 5 and error not in self.errors:
            self.errors.add(error)
            print(
                f"Agent {id} gets the default answer, since its {method} failed.\n{error}",
                file=sys.stderr,
            )
        return answer

    def reply(self) -> tuple[str, str | None] | None:
        """The answer and its error, or `None` if they are late."""
        for wait in _stopwatch.waits(self.seconds):
            with contextlib.suppress(Empty):
                return self.answers.get(timeout=wait)
        return None

    def close(self) -> None:
        self.calls.put(None)
        if self.is_busy:
            # Or else an endless loop would slow down every later game.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self.thread.ident or 0), ctypes.py_object(SystemExit)
            )


class Adjudicator:
    """Plays games between two course agents. `docs/course.md` has the protocol."""

    def __init__(self) -> None:
        self.TOTAL_NO_OF_TURNS = 100
        #: Seconds for each call.
        self.TIME_LIMIT: float = 3
        #: After a game: its final state, with the history as item 7.
        self.state: _protocol.State = ()
        #: The same as a boardjudge game, to be saved, drawn or explained.
        self.game: Game | None = None

    def runGame(
        self,
        agentOne: object,
        agentTwo: object,
        diceThrows: Sequence[Sequence[int]] | None = None,
        chanceCards: Sequence[int] | None = None,
        communityCards: Sequence[int] | None = None,
    ) -> list[Any]:
        """Returns the winner, which is 0 for a tie, and the final state with the reason as item 7."""
        caller = _Caller([agentOne, agentTwo], self.TIME_LIMIT)
        script = (diceThrows, chanceCards or [], communityCards or [])
        try:
            end = _protocol.play(
                caller.ask, self.TOTAL_NO_OF_TURNS, random.getrandbits(48), script, _log
            )
        finally:
            caller.close()
        if isinstance(diceThrows, list):
            del diceThrows[: end.throws]
        _log(
            "win",
            f"{f'Agent {end.winner} wins' if end.winner else 'The game is tied'}: {end.reason}",
        )
        Path("state_history.log").write_text(
            "".join(f"{entry}\n" for entry in end.history), "utf-8"
        )
        self.state, self.game = (*end.items, tuple(end.history)), end.game
        return [end.winner, (*end.items, end.reason)]
