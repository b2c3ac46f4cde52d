"""The event loop on which `async` agents run. Only they import it, since asyncio is slow to load."""

from __future__ import annotations

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from . import _native

Value = TypeVar("Value")


class AgentLoop:
    """A running event loop that takes work from other threads."""

    def __init__(self, loop: asyncio.AbstractEventLoop, thread: threading.Thread | None) -> None:
        self._loop = loop
        #: Its thread, unless that is the user's.
        self.thread = thread
        self._under_way: set[Future[None]] = set()
        self.is_closed = False

    def check(self) -> None:
        """Raises if the calling thread could not wait for work on the loop."""
        if self.is_closed:
            raise asyncio.CancelledError("`in_this_loop` has ended")
        try:
            running = asyncio.get_running_loop()
        except RuntimeError:
            return
        if running is self._loop:
            raise _native.JudgeError(
                "an async agent cannot wait for a game among async agents, since they share a loop; "
                "use `await boardjudge.in_this_loop(game.run, ...)`"
            )

    def start(self, work: Callable[[], Coroutine[Any, Any, None]]) -> Future[None]:
        self.check()
        future = asyncio.run_coroutine_threadsafe(work(), self._loop)
        self._under_way.add(future)
        future.add_done_callback(self._under_way.discard)
        if self.is_closed:
            future.cancel()
        return future

    def current_task(self) -> object:
        """The task whose code is running at this moment, if any."""
        return asyncio.current_task(self._loop)

    def close(self) -> None:
        """Cancels its work, and takes no more."""
        self.is_closed = True
        for future in self._under_way.copy():
            future.cancel()

    def __reduce__(self) -> tuple[Callable[[], AgentLoop], tuple[()]]:
        """Another process, such as Ray's, uses its own."""
        return shared_loop, ()


class _ThreadForEachCall(ThreadPoolExecutor):
    """For `asyncio.to_thread`. The usual pool may be smaller than a table, and delays the exit."""

    def submit(self, fn: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        future: Future[Value] = Future()

        def run() -> None:
            try:
                future.set_result(fn(*args, **kwargs))
            except BaseException as error:  # noqa: BLE001
                future.set_exception(error)

        future.set_running_or_notify_cancel()
        threading.Thread(target=run, daemon=True).start()
        return future


#: By process, since a fork does not copy threads.
_shared: dict[int, AgentLoop] = {}
_starting = threading.Lock()


def shared_loop() -> AgentLoop:
    """The one loop of all games. It is never closed, so a client that is bound to it stays usable."""
    with _starting:
        if os.getpid() not in _shared:
            loop = asyncio.new_event_loop()
            loop.set_default_executor(_ThreadForEachCall())
            thread = threading.Thread(target=_run, args=[loop], name="async agents", daemon=True)
            thread.start()
            _shared[os.getpid()] = AgentLoop(loop, thread)
        return _shared[os.getpid()]


def _run(loop: asyncio.AbstractEventLoop) -> None:
    asyncio.set_event_loop(loop)
    while True:
        # An agent's own task may raise what would end the loop for all.
        with suppress(SystemExit, KeyboardInterrupt, asyncio.CancelledError):
            loop.run_forever()
