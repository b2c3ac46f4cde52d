"""What stands between a tournament and an agent that may try to end the process."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

from ._agents import Call, is_async_agent

#: Takes an agent's name, its seat, and how many calls that has had in this game. The agent thinks
#: within the result.
Watch: TypeAlias = Callable[[str, str, int], AbstractContextManager[object]]

_UNWATCHED = nullcontext()


class AgentExit(Exception):
    """An agent has ended its process, or tried to. Like any exception, that forfeits the game."""


def guarded(agent: Callable[..., Any], name: str, watch: Watch | None) -> type:
    """The agent as a class whose calls are watched, and in which `sys.exit` is an exception."""

    def thinking(call: Call, number: int) -> AbstractContextManager[object]:
        return _UNWATCHED if watch is None else watch(name, call.seat, number)

    class Guarded:
        def __init__(self) -> None:
            self.calls = 0
            # A class is made in its first call, so that it answers for its `__init__` too.
            self.act = None if isinstance(agent, type) else agent

        def __call__(self, call: Call) -> Any:
            number = self.calls
            self.calls += 1
            try:
                with thinking(call, number):
                    if self.act is None:
                        self.act = agent()
                    answer = self.act(call)
            except SystemExit as error:
                raise _instead_of(error) from error
            # `inspect.isawaitable` would take longer than a simple agent does.
            if hasattr(answer, "__await__"):
                return _awaited(answer, thinking(call, number))
            return answer

    class GuardedAsync(Guarded):
        async def __call__(self, call: Call) -> Any:
            return await super().__call__(call)

    return GuardedAsync if is_async_agent(agent) else Guarded


async def _awaited(answer: Awaitable[object], thinking: AbstractContextManager[object]) -> object:
    try:
        with thinking:
            return await answer
    except SystemExit as error:
        raise _instead_of(error) from error


def _instead_of(error: SystemExit) -> AgentExit:
    return AgentExit(f"the agent called sys.exit({error.code!r})")
