"""Agents written in Python."""

from __future__ import annotations

import random
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native
from ._results import Fault, Message, Orders, Texts, lines

if TYPE_CHECKING:
    from ._game import Game


class Call:
    """What an agent is asked."""

    def __init__(self, call: _native.Call) -> None:
        self._call = call
        self._outbox: list[tuple[list[str] | None, str]] = []

    @cached_property
    def seat(self) -> str:
        return self._call.seat()

    @cached_property
    def phase(self) -> str:
        return self._call.phase()

    @cached_property
    def question(self) -> dict[str, Any]:
        """A `kind` such as `orders`, `buy` or `bid`, what it is `about`, and a `text`."""
        return self._call.question()

    @cached_property
    def position(self) -> dict[str, Any]:
        """Under fog of war it has only what the seat sees, and `visible` lists those provinces."""
        return self._call.position()

    @cached_property
    def legal(self) -> list[str]:
        """As `Game.legal_orders`."""
        return self._call.legal()

    @cached_property
    def events(self) -> list[dict[str, Any]]:
        """What has happened since the seat's last call, each with a `kind` and a `text`."""
        return self._call.events()

    @cached_property
    def messages(self) -> list[Message]:
        """What others have said to the seat since its last call."""
        return [Message._of(message) for message in self._call.messages()]

    @cached_property
    def faults(self) -> list[Fault]:
        """What was wrong with the seat's last answer."""
        return [Fault(**fault) for fault in self._call.faults()]

    @property
    def is_retry(self) -> bool:
        """Whether that answer was set aside, and this is another try."""
        return self._call.is_retry()

    @property
    def is_optional(self) -> bool:
        """Whether nothing waits for the answer, as when a Monopoly player may deal before a throw."""
        return self._call.is_optional()

    @cached_property
    def random(self) -> random.Random:
        """A generator that follows from the game's seed, so that games repeat."""
        return random.Random(self._call.seed())

    @cached_property
    def game(self) -> Game:
        """A game of the agent's own that begins in this position, for trying things out.

        Under fog of war it has only the units and owners that the seat sees.
        """
        from ._game import Game

        return Game._of(self._call.game())

    def say(self, text: str, to: Texts = ()) -> None:
        """Sends a message to some seats, or to all. It arrives with their next calls."""
        self._outbox.append((lines(to) or None, text))


#: `"random"`, `"greedy"`, `"search"` or `"search:EFFORT"`; a function from a call to its orders,
#: or to `None` for the default; or a class of such callables, of which each seat in each game gets one.
Agent: TypeAlias = str | Callable[[Call], Orders | None] | type


class Entrant(NamedTuple):
    name: str
    pin: str | None
    #: A built-in agent's name, or a function that makes the agent for one seat in one game.
    agent: str | Callable[[], object]
    #: Tells a tournament's folder whether the agent has changed.
    checksum: str = ""


@dataclass(frozen=True)
class Outcome:
    """How a game among agents ended."""

    #: `finished` by the rules, or cut off by a `limit`.
    ending: str
    winners: list[str]
    turns: int
    scores: dict[str, float]
    seed: int | None

    @staticmethod
    def _of(result: dict[str, Any]) -> Outcome:
        scores = {it["seat"]: it["score"] for it in result["seats"]}
        return Outcome(result["ending"], result["winners"], result["turns"], scores, result["seed"])


def entrant(
    agent: Agent, name: str | None = None, pin: str | None = None, warns: bool = False
) -> Entrant:
    if isinstance(agent, str):
        if agent.partition(":")[0] not in ("random", "greedy", "search"):
            raise _native.JudgeError(
                f"no agent is called {agent!r}; there are random, greedy and search"
            )
        return Entrant(name or agent, pin, agent)
    if not callable(agent):
        raise TypeError(f"an agent is a name, a function or a class, and not {agent!r}")
    return Entrant(
        name or str(getattr(agent, "__name__", type(agent).__name__)),
        pin,
        partial(_make_callback, agent, warns),
    )


def _make_callback(agent: Callable[..., Any], warns: bool) -> Callable[[_native.Call], object]:
    act = agent() if isinstance(agent, type) else agent

    def answer(native: _native.Call) -> object:
        call = Call(native)
        try:
            orders = act(call)
        except Exception:
            if warns:
                warnings.warn(f"an agent forfeits:\n{traceback.format_exc()}", stacklevel=1)
            raise
        return "\n".join(lines(orders)), call._outbox

    return answer
