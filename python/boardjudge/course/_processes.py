"""Fresh processes for agents, as the teacher's process sees them."""

import multiprocessing
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import Empty, SimpleQueue
from typing import NamedTuple

from . import _child
from ._supervisor import NUMBER, kill_group

#: It takes our module path, where `-m` would import from the working folder first.
_SUPERVISOR = """\
import sys
sys.path[:] = sys.argv[2:]
from boardjudge.course._supervisor import supervise
supervise(int(sys.argv[1]))
"""
#: With one thread each, libraries leave the other games their cores, and add up in one sequence.
_THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Process(NamedTuple):
    """One that runs `_child.serve`."""

    pipe: Connection
    pid: int | None
    #: Ends it, and returns its exit code if that is known. It is called once.
    end: Callable[[], int | None]


class Launcher:
    """Starts processes, from any thread."""

    def __init__(self, seed: int) -> None:
        self._variables = dict.fromkeys(_THREAD_COUNTS, "1")
        # The sequence of a set of strings follows from it.
        self._variables["PYTHONHASHSEED"] = str(seed % 2**32)
        self._idle: SimpleQueue[_Supervisor] = SimpleQueue()

    def start(self) -> Process:
        return self._fork() if hasattr(os, "fork") else self._spawn()

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    def _fork(self) -> Process:
        try:
            supervisor = self._idle.get_nowait()
        except Empty:
            supervisor = _Supervisor(self._variables)
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            pid = supervisor.request(theirs.fileno())
        if pid is None:
            supervisor.close()
            raise OSError("cannot start a process for an agent")

        def end() -> int | None:
            exit_code = supervisor.request()
            ours.close()
            if exit_code is None:
                kill_group(pid)
                supervisor.close()
            else:
                self._idle.put(supervisor)
            return exit_code

        return Process(ours, pid, end)

    def _spawn(self) -> Process:
        """For Windows, where each game has to start Python anew."""
        os.environ.update(self._variables)
        ours, theirs = multiprocessing.Pipe()
        process = multiprocessing.get_context("spawn").Process(target=_child.serve, args=(theirs,))
        with theirs:
            process.start()

        def end() -> int | None:
            process.kill()
            process.join()
            ours.close()
            return process.exitcode

        return Process(ours, process.pid, end)


class _Supervisor:
    """Our end of a process that runs `_supervisor.supervise`. Ctrl-C does not reach it."""

    def __init__(self, variables: dict[str, str]) -> None:
        self._control, theirs = socket.socketpair()
        path = [os.path.abspath(it) for it in sys.path]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _SUPERVISOR, str(theirs.fileno()), *path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=os.environ | variables,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def request(self, *descriptors: int) -> int | None:
        """Its next reply, or `None` if it has ended."""
        with suppress(ConnectionError):
            if descriptors:
                socket.send_fds(self._control, [b"."], descriptors)
            else:
                self._control.sendall(b".")
            if reply := self._control.recv(NUMBER.size, socket.MSG_WAITALL):
                return int(NUMBER.unpack(reply)[0])
        return None

    def close(self) -> None:
        self._control.close()
        self._process.wait()
