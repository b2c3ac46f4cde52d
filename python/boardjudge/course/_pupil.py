"""One student's agent, in a process of its own."""

import importlib.util
import multiprocessing
import os
import random
import sys
import traceback
from importlib.machinery import SourceFileLoader
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from .. import compat
from . import _protocol, _stopwatch


class StartError(Exception):
    """The file gives no agent."""


class Pupil:
    """The teacher's end. A process that is late or dies is replaced for the next game."""

    def __init__(self, name: str, file: Path, folder: Path, start_seconds: float) -> None:
        self.name, self.file, self.folder, self.start_seconds = name, file, folder, start_seconds
        self.process: BaseProcess | None = None
        #: How much of this game's history it has been sent.
        self.told = 0
        #: How many of its calls have raised an exception.
        self.errors = 0
        #: The names of those in its file that could be agents. The first plays.
        self.classes: list[str] = []

    def sit_down(self, id: int, seed: int) -> None:
        """Makes a fresh agent for a game."""
        if self.process is None:
            self.folder.mkdir(parents=True, exist_ok=True)
            context = multiprocessing.get_context("spawn")
            self.pipe, theirs = context.Pipe()
            self.process = context.Process(target=_serve, args=(theirs, self.file, self.folder))
            self.process.start()
            theirs.close()
        self.told = 0
        reply = self._exchange((id, seed), self.start_seconds)
        if isinstance(reply, list):
            self.classes = reply
        else:
            self.dismiss()
            raise StartError(reply or f"it ended, or did not start within {self.start_seconds:g} s")

    def ask(
        self, method: str, items: list[Any], history: list[_protocol.Entry], seconds: float
    ) -> str | None:
        reply = self._exchange((method, items, history[self.told :]), seconds)
        self.told = len(history)
        self.errors += bool(reply and reply[1])
        return reply[0] if reply else None

    def _exchange(self, request: object, seconds: float) -> Any:
        try:
            if self.process:
                self.pipe.send(request)
                if any(self.pipe.poll(wait) for wait in _stopwatch.waits(seconds)):
                    return self.pipe.recv()
        except (EOFError, OSError):
            pass
        self.dismiss()
        return None

    def dismiss(self) -> None:
        if process := self.process:
            self.process = None
            process.kill()
            process.join()
            self.pipe.close()


def _serve(pipe: Connection, file: Path, folder: Path) -> None:
    os.chdir(folder)
    with open("agent.log", "ab") as log, open(os.devnull, "rb") as nothing:
        for source, target in ((nothing, 0), (log, 1), (log, 2)):
            os.dup2(source.fileno(), target)
    sys.stdout = sys.stderr = open(1, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115
    sys.dont_write_bytecode = True
    compat.install()
    # Before the folder is on the path, so that no student's file can stand in for them.
    for name in ("config", "constants"):
        importlib.import_module(name)
    sys.path.insert(0, str(file.parent))
    kinds: list[type] = []
    agent = None
    history: list[_protocol.Entry] = []
    while True:
        try:
            request = pipe.recv()
        except EOFError:
            return
        match request:
            case (id, seed):
                try:
                    kinds = kinds or _agent_classes(file)
                    random.seed(seed + id)
                    agent, history = kinds[0](id), []
                    pipe.send([kind.__name__ for kind in kinds])
                except BaseException as error:  # noqa: BLE001 - a file may call `exit()`
                    traceback.print_exc()
                    place = f" (line {error.lineno})" if isinstance(error, SyntaxError) else ""
                    pipe.send(f"{type(error).__name__}: {getattr(error, 'msg', error)}{place}")
            case (method, items, news):
                history += news
                answer, failure = _protocol.call(agent, method, (*items, tuple(history)))
                print(failure or "", end="")
                pipe.send((answer, failure is not None))


def _agent_classes(file: Path) -> list[type]:
    """The file's own that have any of the course's methods, the likeliest first."""
    spec = importlib.util.spec_from_loader("student", SourceFileLoader("student", str(file)))
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} is no Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    def rank(kind: type) -> tuple[int, int, bool]:
        count = sum(callable(getattr(kind, name, None)) for name in _protocol.METHODS)
        return count, len(kind.__mro__), "agent" in kind.__name__.lower()

    own = [
        it for it in vars(module).values() if isinstance(it, type) and it.__module__ == spec.name
    ]
    if kinds := [it for it in dict.fromkeys(own) if rank(it)[0]]:
        return sorted(kinds, key=rank, reverse=True)
    raise LookupError("it defines no class with the course's methods, such as getBSMTDecision")
