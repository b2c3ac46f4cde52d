"""The course's `adjudicator`."""

import contextlib
import ctypes
import random
import sys
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from .. import Game
from ..course import _protocol, _stopwatch
from ..course._feedback import Feedback, Raised, Refusal
from . import config

#: Where the course's log tells of each method, if not under `bstm`.
_SECTIONS = {"buyProperty": "buy", "auctionProperty": "auction", "jailDecision": "jail"}


def _log(section: str, message: str) -> None:
    """Through the program's own `config`, if it has kept the course's."""
    own = sys.modules.get("config")
    (own if own and hasattr(own, "verbose") and hasattr(own, "log") else config).log(
        section, message
    )


class _Caller:
    """Calls agents on a thread of their own, which can be left behind if one never returns."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.calls: SimpleQueue[tuple[object, str, _protocol.State] | None] = SimpleQueue()
        self.replies: SimpleQueue[_protocol.Reply] = SimpleQueue()
        self.is_busy = False
        self.thread = threading.Thread(target=self.serve, daemon=True)
        self.thread.start()

    def serve(self) -> None:
        while call := self.calls.get():
            self.replies.put(_protocol.call(*call))

    def call(self, agent: object, method: str, state: _protocol.State) -> _protocol.Reply:
        self.is_busy = True
        self.calls.put((agent, method, state))
        for wait in _stopwatch.waits(self.seconds):
            with contextlib.suppress(Empty):
                reply = self.replies.get(timeout=wait)
                self.is_busy = False
                return reply
        return _protocol.Reply(missed_limit=self.seconds)

    def close(self) -> None:
        self.calls.put(None)
        if self.is_busy:
            # Or else an endless loop would slow down every later game.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self.thread.ident or 0), ctypes.py_object(SystemExit)
            )


@dataclass(frozen=True)
class _Player:
    """One agent in one game."""

    id: int
    agent: object
    caller: _Caller
    feedback: Feedback
    refusals: list[Refusal]

    def ask(self, method: str, items: list[Any], history: list[_protocol.Entry]) -> _protocol.Reply:
        _log("state", f"{method} of agent {self.id}: {items}")
        return self.caller.call(self.agent, method, (*items, tuple(history)))

    def tell(self, mistake: Refusal | Raised) -> None:
        if isinstance(mistake, Refusal):
            self.refusals.append(mistake)
        if words := self.feedback.words(mistake):
            print(f"Agent {self.id}, {words}", file=sys.stderr)
            _log(_SECTIONS.get(mistake.method, "bstm"), f"Agent {self.id}, {words}")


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
        #: And each answer in it that was refused.
        self.refusals: list[Refusal] = []
        #: By an agent's id and class. It lasts from game to game, so a mistake is not told again in each.
        self._feedback: defaultdict[tuple[int, type], Feedback] = defaultdict(Feedback)

    def runGame(
        self,
        agentOne: object,
        agentTwo: object,
        diceThrows: Sequence[Sequence[int]] | None = None,
        chanceCards: Sequence[int] | None = None,
        communityCards: Sequence[int] | None = None,
    ) -> list[Any]:
        """Returns the winner, which is 0 for a tie, and the final state with the reason as item 7."""
        script = (diceThrows, chanceCards or [], communityCards or [])
        terms = _protocol.Terms(self.TOTAL_NO_OF_TURNS, random.getrandbits(48), *script)
        caller = _Caller(self.TIME_LIMIT)
        self.refusals = []
        players = [
            _Player(id, agent, caller, self._feedback[id, type(agent)], self.refusals)
            for id, agent in enumerate([agentOne, agentTwo], 1)
        ]
        try:
            end = _protocol.play(players, terms, _log)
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
