"""Letting an agent think elsewhere while the runner asks the other seats, and stopping it."""

from __future__ import annotations

import contextvars
import threading
import warnings
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, ParamSpec, TypeAlias, TypeVar

from . import _native

if TYPE_CHECKING:
    from concurrent.futures import Future

    from ._event_loop import AgentLoop

#: The orders, and each message with its addressees.
Answer: TypeAlias = tuple[str, list[tuple[list[str] | None, str]]]
#: The part of an agent's work that is done on an event loop.
AsyncWork: TypeAlias = Callable[[], Awaitable[Answer]]
Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

#: The loop that `in_this_loop` has lent to the game that is being set up.
lent_loop: contextvars.ContextVar[AgentLoop | None] = contextvars.ContextVar("loop", default=None)


async def in_this_loop(
    function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    """Awaits `game.run` or `tournament`, whose `async` agents then run on the caller's event loop.

    That loop goes on meanwhile, and the agents can use clients that are bound to it. If this is
    cancelled, so are they, and that stops the game.
    """
    import asyncio

    from ._event_loop import AgentLoop

    loop = AgentLoop(asyncio.get_running_loop(), None)
    token = lent_loop.set(loop)
    try:
        result = await asyncio.to_thread(function, *args, **kwargs)
        if isinstance(result, Iterator):
            raise _native.JudgeError(
                "the games must be played within the call, as by `lambda: list(self_play(...))`"
            )
        return result
    finally:
        lent_loop.reset(token)
        loop.close()


def loop_or_shared(lent: AgentLoop | None) -> AgentLoop:
    from ._event_loop import shared_loop

    return lent or shared_loop()


class Thinker:
    """Works out one seat's answers in one game, on a thread of its own or on an event loop."""

    def __init__(self, lent: AgentLoop | None) -> None:
        #: Whether the last call went straight to the loop, and so holds up no other seat.
        self.is_async = False
        self.is_stopped = False
        self._lent = lent
        self._seat = ""
        self._thread: threading.Thread | None = None
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._is_thread_busy = False
        self._future: Future[None] | None = None
        #: The task that has begun an answer and not finished it.
        self._task: object = None

    @property
    def is_cancelled(self) -> bool:
        """Whether the game or its caller has broken off the answer that is under way."""
        return self.is_stopped or loop_or_shared(self._lent).is_closed

    def start_on_thread(self, call: _native.Call, work: Callable[[], Answer | AsyncWork]) -> None:
        self._seat = call.seat()
        if self._thread is None:
            # As a daemon, one that never answers does not keep the interpreter from exiting.
            serve = partial(contextvars.copy_context().run, self._serve)
            self._thread = threading.Thread(target=serve, name=self._seat, daemon=True)
            self._thread.start()
        self._jobs.put(partial(self._think, call, work))

    def start_on_loop(self, call: _native.Call, work: AsyncWork) -> None:
        self._seat = call.seat()
        self.is_async = self._thread is None
        loop = loop_or_shared(self._lent)
        self._future = loop.start(partial(self._await, call, work, loop))
        self._future.add_done_callback(partial(_fail_if_cancelled, call))

    def forfeit(self, reason: str) -> None:
        self.stop()
        warnings.warn(f"{self._seat} forfeits: its agent {reason}", stacklevel=1)

    def stop(self) -> None:
        """Ends the thread, and breaks off any answer that is under way. It does not wait."""
        self.is_stopped = True
        if self._thread is not None and self._is_thread_busy:
            _raise_in(self._thread, SystemExit)
        self._jobs.put(None)
        if self._future is not None and self._future.cancel():
            from asyncio import CancelledError

            # A task that never awaits cannot be cancelled, and would block all later games.
            loop = loop_or_shared(self._lent)
            if loop.thread and self._task and loop.current_task() is self._task:
                _raise_in(loop.thread, CancelledError)

    def _serve(self) -> None:
        with suppress(SystemExit):
            while (job := self._jobs.get()) and not self.is_stopped:
                job()

    def _think(self, call: _native.Call, work: Callable[[], Answer | AsyncWork]) -> None:
        try:
            self._is_thread_busy = True
            try:
                answer = work()
            finally:
                self._is_thread_busy = False
            if isinstance(answer, tuple):
                call.reply(answer)
            elif not self.is_stopped:
                self.start_on_loop(call, answer)
        except BaseException as error:  # noqa: BLE001
            call.fail(error)

    async def _await(self, call: _native.Call, work: AsyncWork, loop: AgentLoop) -> None:
        try:
            self._task = loop.current_task()
            try:
                answer = await work()
            finally:
                self._task = None
            call.reply(answer)
        except BaseException as error:  # noqa: BLE001
            call.fail(error)


def _fail_if_cancelled(call: _native.Call, future: Future[None]) -> None:
    """A task that is cancelled before it begins gives no answer of its own."""
    if future.cancelled():
        from asyncio import CancelledError

        call.fail(CancelledError())


def _raise_in(thread: threading.Thread, kind: type[BaseException]) -> None:
    """As Ctrl-C does in the main thread. A thread that waits or sleeps gets it when it wakes."""
    import ctypes

    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(kind))
