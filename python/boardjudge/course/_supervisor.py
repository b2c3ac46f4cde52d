"""A process that starts agents' processes by forking, one at a time, and ends them.

It has imported what every agent needs, so a game begins in milliseconds. It runs no student's code,
so nothing passes from one game to the next, and it is free to act when the teacher's process ends.
"""

import ctypes
import gc
import os
import signal
import socket
import struct
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from . import _child

#: The form of its replies: a new process's id, and later that process's exit code.
NUMBER = struct.Struct("i")
_PR_SET_CHILD_SUBREAPER = 36


def supervise(control_descriptor: int) -> None:
    """Waits in turn for a pipe, on which a new process is to serve, and for the word to end that."""
    control = socket.socket(fileno=control_descriptor)
    if sys.platform == "linux":
        # Whatever an agent starts and leaves behind becomes our child, even from another session.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    gc.freeze()
    with suppress(ConnectionError):
        while pipes := socket.recv_fds(control, 1, 1)[1]:
            pid = os.fork()
            if pid == 0:
                control.close()
                _serve(pipes[0])
            os.close(pipes[0])
            try:
                control.sendall(NUMBER.pack(pid))
                control.recv(1)
            finally:
                exit_code = _end(pid)
            control.sendall(NUMBER.pack(exit_code))


def _serve(pipe: int) -> None:
    try:
        os.setsid()
        os.set_inheritable(pipe, False)
        # It stays open until the process ends, so that the exit code is settled when it closes.
        connection = Connection(pipe)
        _child.serve(connection)
        os._exit(0)
    except (EOFError, ConnectionError):
        pass
    except BaseException:  # noqa: BLE001 - the exit below would hide it
        traceback.print_exc()
    finally:
        os._exit(1)


def kill_group(pid: int) -> None:
    """A process that is only just starting has no group yet."""
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)


def _end(pid: int) -> int:
    """Ends a process and all that it has started, and returns its exit code."""
    kill_group(pid)
    _, status = os.waitpid(pid, 0)
    # This raises once no child is left, which is usually at once.
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in _children():
                    kill_group(child)
                os.wait()
    return os.waitstatus_to_exitcode(status)


def _children() -> list[int]:
    children = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            _state, parent, *_ = (path / "stat").read_bytes().rpartition(b")")[2].split()
            if int(parent) == os.getpid():
                children.append(int(path.name))
    return children
