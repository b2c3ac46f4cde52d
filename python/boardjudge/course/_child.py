"""What runs in an agent's process, which plays one game."""

import gc
import importlib
import importlib.util
import io
import os
import random
import re
import sys
import traceback
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy.random

from .. import compat
from ..compat import config, constants
from . import _protocol

#: The course's modules that a student may have a version of.
STAND_INS = {"config": config, "constants": constants}


class Assignment(NamedTuple):
    """The first message to the process."""

    file: Path
    class_name: str
    #: For a team: the copy of its folder.
    team_folder: Path | None
    #: The folder that it was handed in to, from which nothing is to be imported.
    class_folder: Path
    working_folder: Path
    #: The file that takes all that it prints.
    output: Path
    id: int
    seed: int


def serve(pipe: Connection) -> None:
    """Replies to the assignment with why there is no agent, or else with `None`.

    Then it answers calls until it is sent `None`.
    """
    assignment: Assignment = pipe.recv()
    _move_in(assignment)
    _seed(assignment.seed + assignment.id)
    try:
        agent = _load(assignment)(assignment.id)
    except BaseException as error:  # noqa: BLE001 - a file may call `exit()`
        _print_traceback(error)
        _flush()
        pipe.send(_describe(error))
        return
    _flush()
    pipe.send(None)
    history: list[_protocol.Entry] = []
    while request := pipe.recv():
        method, items, news = request
        history += news
        reply = _protocol.call(agent, method, (*items, tuple(history)))
        _flush()
        pipe.send(reply)
    # The process is ended without Python's usual tidying.
    for it in gc.get_objects():
        if type(it) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(OSError, ValueError):
                it.flush()


def _move_in(assignment: Assignment) -> None:
    os.chdir(assignment.working_folder)
    with open(assignment.output, "ab") as output, open(os.devnull, "rb") as nothing:
        for source, target in ((nothing, 0), (output, 1), (output, 2)):
            os.dup2(source.fileno(), target)
    sys.stdout = sys.stderr = open(1, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115
    sys.argv = [str(assignment.file)]
    sys.path[:] = [it for it in sys.path if Path(it).resolve() != assignment.class_folder]
    sys.dont_write_bytecode = True
    compat.install()


def _flush() -> None:
    with suppress(Exception):
        sys.stdout.flush()


def _seed(seed: int) -> None:
    """Seeds `random` and `numpy.random`, and any generator that is made later with no seed."""
    random.seed(seed)
    numpy.random.seed(seed % 2**32)
    entropy = random.Random(f"entropy {seed}")
    seed_as_usual = random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_as_usual(self, entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    random.seed = seed_repeatably.__get__(vars(random)["_inst"])
    vars(numpy.random.bit_generator)["randbits"] = entropy.getrandbits


def _print_traceback(error: BaseException) -> None:
    """From the student's first frame on."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((__file__, "<frozen importlib")):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def _describe(error: BaseException) -> str:
    words = str(error)
    if isinstance(error, SyntaxError):
        words = f"{error.msg} ({Path(error.filename or '').name}, line {error.lineno})"
    first_line = words.strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:300]}".removesuffix(": ")


def _load(assignment: Assignment) -> Any:
    """The agent's class."""
    _lend_names_to_main(assignment.file)
    if assignment.team_folder:
        module = _import_from_team(assignment.file, assignment.team_folder)
    else:
        module = _import_single_file(assignment.file)
    kind = getattr(module, assignment.class_name)
    if not hasattr(kind, "__getattr__") and not any(hasattr(kind, it) for it in _protocol.METHODS):
        raise LookupError(f"{assignment.class_name} has none of the course's methods")
    return kind


def _lend_names_to_main(file: Path) -> None:
    """What the file pickled when it was run as a script has its classes in `__main__`."""

    def find(name: str) -> object:
        if not name.startswith("__"):
            for module in list(sys.modules.values()):
                names = getattr(module, "__dict__", {})
                if names.get("__file__") == str(file) and name in names:
                    return names[name]
        raise AttributeError(f"neither __main__ nor {file.name} has {name!r}")

    vars(sys.modules["__main__"])["__getattr__"] = find


def _import_single_file(file: Path) -> ModuleType:
    # What lies beside it may be a classmate's, so it stands in for nothing that is installed.
    sys.path.append(str(file.parent))
    for name, module in STAND_INS.items():
        if not file.with_name(f"{name}.py").exists():
            sys.modules[name] = module
    return _import_file(file, "student")


def _import_from_team(file: Path, team_folder: Path) -> ModuleType:
    """As if it were run from its own folder, or from any above it."""
    folders = [it for it in file.parents if it.is_relative_to(team_folder)]
    sys.path[:] = [*map(str, folders), *sys.path, str(team_folder.parent)]
    package = _package_of(file, team_folder)
    if package is None:
        return _import_file(file, _free_name(file.stem))
    # It is made here, since a search would find `agent/agent.py` in place of `agent/`.
    name = _free_name(package.name)
    if (package / "__init__.py").exists():
        _import_file(package / "__init__.py", name)
    else:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(package)]
    parts = file.with_suffix("").relative_to(package).parts
    return importlib.import_module(".".join([name, *parts]).removesuffix(".__init__"))


def _package_of(file: Path, team_folder: Path) -> Path | None:
    """The outermost folder of the package that a file needs to be in, for its relative imports."""
    dots = re.findall(rb"^\s*from\s+(\.+)", file.read_bytes(), re.MULTILINE)
    if not dots and file.stem != "__init__":
        return None
    folders = [it for it in file.parents if it.is_relative_to(team_folder)]
    index = min(max(map(len, dots), default=1), len(folders)) - 1
    while index + 1 < len(folders) and (folders[index + 1] / "__init__.py").exists():
        index += 1
    return folders[index]


def _free_name(name: str) -> str:
    return "student" if name in sys.modules or "." in name else name


def _import_file(file: Path, name: str) -> ModuleType:
    spec = importlib.util.spec_from_loader(name, SourceFileLoader(name, str(file)))
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} is no Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
