"""Agents written in Python."""

from __future__ import annotations

import inspect
import random
import traceback
import warnings
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native
from ._results import Fault, Message, Orders, Texts, lines
from ._thinker import Answer, AsyncWork, Thinker, lent_loop, loop_or_shared

if TYPE_CHECKING:
    from ._event_loop import AgentLoop
    from ._game import Game


class TalkRound(NamedTuple):
    """One of the rounds of talk before a phase's orders."""

    #: Counted from one.
    round: int
    rounds: int


class Recollection:
    """A seat's messages and the last results. They are worked out when they are first read."""

    def __init__(self, recollect: Callable[[], dict[str, Any]]) -> None:
        self._recollect = recollect

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self._recollect()

    @property
    def messages(self) -> list[Message]:
        return [Message._of(message) for message in self._data["messages"]]

    @property
    def events(self) -> list[dict[str, Any]]:
        return list(self._data["events"])

    def __reduce__(self) -> tuple[type[Recollection], tuple[object]]:
        return Recollection, (partial(dict, self._data),)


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

    @property
    def talk(self) -> TalkRound | None:
        """The round, if this is a call to talk. Only `say` counts then, and orders are ignored."""
        talk = self._call.talk()
        return None if talk is None else TalkRound(*talk)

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
    def conversation(self) -> list[Message]:
        """All that the seat has sent and received before this answer, the oldest first."""
        return Recollection(self._call.recollect).messages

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

        game = Game._of(self._call.game())
        # For `llm.brief`, since the game itself has no past.
        vars(game)["_recollection"] = Recollection(self._call.recollect)
        return game

    def say(self, text: str, to: Texts | None = None) -> None:
        """Sends a message to some seats, or with no `to` to all. It arrives with their next calls.

        A message to an empty list reaches nobody.
        """
        self._outbox.append((None if to is None else lines(to), _checked(text)))

    def _answer(self, orders: Orders | None) -> Answer:
        is_talk = self._call.talk() is not None
        return "" if is_talk else "\n".join(lines(orders)), self._outbox


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a message is a text, and not {text!r}")
    return lines(text)[0]


#: `"random"`, `"greedy"`, `"search"` or `"search:EFFORT"`; a function from a call to its orders,
#: or to `None` for the default; or a class of such callables, of which each seat in each game gets one.
#: A function, or a class's `__call__`, may be `async`.
Agent: TypeAlias = str | Callable[[Call], Orders | Awaitable[Orders | None] | None] | type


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

    #: `finished` by the rules, cut off by a `limit`, or `abandoned` when all have forfeited.
    ending: str
    winners: list[str]
    turns: int
    scores: dict[str, float]
    seed: int | None
    #: By seat: what its agent did, such as `gave no answer within 3 s`.
    forfeits: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def _of(result: dict[str, Any]) -> Outcome:
        scores = {it["seat"]: it["score"] for it in result["seats"]}
        forfeits = {it["seat"]: it["forfeit"] for it in result["seats"] if it["forfeit"]}
        return Outcome(
            result["ending"], result["winners"], result["turns"], scores, result["seed"], forfeits
        )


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
    is_async = is_async_agent(agent)
    if is_async:
        loop_or_shared(lent_loop.get()).check()
    return Entrant(
        name or str(getattr(agent, "__name__", type(agent).__name__)),
        pin,
        partial(_Callback, agent, is_async, warns, lent_loop.get()),
    )


def is_async_agent(agent: Callable[..., Any]) -> bool:
    kind = agent if isinstance(agent, type) else type(agent)
    return inspect.iscoroutinefunction(agent) or inspect.iscoroutinefunction(kind.__call__)


class _Callback:
    """An agent in one seat of one game, as the runner calls it."""

    def __init__(
        self, agent: Callable[..., Any], is_async: bool, warns: bool, lent: AgentLoop | None
    ) -> None:
        self._agent = agent
        self._is_async = is_async
        self._warns = warns
        self._thinker = Thinker(lent)

    def __call__(self, native: _native.Call) -> Answer | Thinker:
        """The answer, or the thinker that will give it."""
        call = Call(native)
        if self._is_async:
            self._thinker.start_on_loop(native, partial(self._answer_on_loop, call))
        elif native.needs_thread():
            self._thinker.start_on_thread(native, partial(self._answer, call))
        elif isinstance(answer := self._answer(call), tuple):
            return answer
        else:
            self._thinker.start_on_loop(native, answer)
        return self._thinker

    def _act(self, call: Call) -> Any:
        # An instance is made where it will be called, since it may belong to a thread or a loop.
        if isinstance(self._agent, type):
            self._agent = self._agent()
        return self._agent(call)

    def _answer(self, call: Call) -> Answer | AsyncWork:
        try:
            orders = self._act(call)
            if hasattr(orders, "__await__"):
                return partial(self._answer_on_loop, call, orders)
            return call._answer(orders)
        except Exception:
            self._warn()
            raise

    async def _answer_on_loop(self, call: Call, begun: Awaitable[Any] | None = None) -> Answer:
        try:
            return call._answer(await self._orders_on_loop(call, begun))
        except Exception:
            self._warn()
            raise

    async def _orders_on_loop(self, call: Call, begun: Awaitable[Any] | None) -> Any:
        from asyncio import CancelledError

        try:
            return await (self._act(call) if begun is None else begun)
        except CancelledError as error:
            if self._thinker.is_cancelled:
                raise
            # Something that the agent awaited was cancelled, which is its own failure.
            raise RuntimeError("the agent awaited something that was cancelled") from error

    def _warn(self) -> None:
        if self._warns and not self._thinker.is_stopped:
            warnings.warn(f"an agent forfeits:\n{traceback.format_exc()}", stacklevel=1)
