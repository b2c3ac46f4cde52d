"""The files that lie loose beside single files. Nobody knows whose they are."""

import ast
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from importlib.machinery import PathFinder
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from . import _sources
from ._child import STAND_INS
from ._protocol import METHODS

#: How much is copied for each game of each single file, in case it works out a name as it runs.
_MOST_SPARE_BYTES = 50_000_000
_MOST_SPARE_FILES = 1000


class Share(NamedTuple):
    """What one single file gets. The paths are counted from its folder."""

    #: The file, and what its code imports or names.
    parts: list[Path]
    #: Whatever else it might open.
    spare: list[Path]


class LooseFiles:
    """Those of one folder. It shares them out, and keeps what the teacher should know of that."""

    def __init__(self, folder: Path, out: Path, entered: Iterable[Path]) -> None:
        """`entered` is what the teacher has named: all its entries, or one file."""
        self._folder = folder
        entries = [it for it in sorted(folder.iterdir()) if not _sources.is_clutter(it)]
        self._entries = {it.name: it for it in entries if not out.is_relative_to(it.resolve())}
        #: The names of the entries that are, or may be, somebody's submission.
        self._submissions: set[str] = set()
        self._spare: list[Path] = []
        self._too_large: list[str] = []
        self._sort_out()
        #: By module: how many single files import it.
        self._demand: Counter[str] = Counter()
        for file in filter(_has_agent, entered):
            with suppress(OSError):
                self._demand.update(_imported(self._gather([file])))
        self._notes: list[str] = []
        #: By module, and by whether the loose one is used: the single files that import it.
        self._importers: dict[tuple[str, bool], list[str]] = {}

    def helpers(self, file: Path) -> list[Path]:
        """The Python files that one imports."""
        found = [file]
        self._gather(found)
        return [it for it in found[1:] if _sources.is_python(it)]

    def share(self, file: Path) -> Share:
        found = [file]
        trees = self._gather(found)
        for name in sorted(_imported(trees) & STAND_INS.keys()):
            if module := self._entries.get(f"{name}.py"):
                is_used = self._is_meant(module, trees)
                self._importers.setdefault((name, is_used), []).append(file.name)
                found += [module] * is_used
        self._gather(found)
        for it in found[1:]:
            if it.parent == self._folder and it.name in self._submissions:
                self._notes.append(f"{file.name} imports {it.name}, which may be a classmate's")
        spare = [it.relative_to(self._folder) for it in sorted(set(self._spare) - set(found))]
        return Share([it.relative_to(self._folder) for it in found], spare)

    def notes(self) -> list[str]:
        notes = list(self._notes)
        for (name, is_used), files in self._importers.items():
            verdict = "replaces the course's" if is_used else "is passed over"
            notes.append(
                f"{name}.py {verdict} for {_some(files)}; "
                "put it in a folder with its agent to say whose it is"
            )
        if self._too_large:
            notes.append(
                f"too large to copy for single files that do not name it: {_some(self._too_large)}"
            )
        return notes

    def _sort_out(self) -> None:
        """Tells the submissions from the rest, of which the smallest are spare."""
        others = []
        for name, entry in self._entries.items():
            with suppress(OSError):
                paths = list(islice(_sources.contents(entry), _MOST_SPARE_FILES + 1))
                if name.removesuffix(".py") in STAND_INS or unopened(entry):
                    continue
                if name[0] != "_" and any(map(_has_agent, paths)):
                    self._submissions.add(name)
                else:
                    others.append((sum(map(os.path.getsize, paths)), name, paths))
        room = _MOST_SPARE_BYTES
        for size, name, paths in sorted(others):
            if size <= room and len(self._spare) + len(paths) <= _MOST_SPARE_FILES:
                room -= size
                self._spare += paths
            else:
                self._too_large.append(name)

    def _gather(self, found: list[Path]) -> list[ast.Module]:
        """Adds what the Python files among these import or name, and returns the code of all."""
        trees = []
        for path in found:
            if _sources.is_python(path) and (tree := _sources.parse(path)):
                trees.append(tree)
                for entry in self._wanted_by(tree):
                    found += [] if entry in found else _sources.parts(entry)
        return trees

    def _wanted_by(self, tree: ast.Module) -> list[Path]:
        paths = _sources.possible_paths(tree)
        names = {it.parts[0] for it in paths}
        # Such as `.txt` of `f"w{id}.txt"`, or of `"w%d.txt" % id`.
        endings = tuple(re.split(r"[}*]|%\w+", it.name)[-1] for it in paths)
        endings = tuple(it for it in endings if re.search(r"\.\w+$", it))
        names |= {
            it for it, path in self._entries.items() if it.endswith(endings) and path.is_file()
        }
        names = {it for it in names - self._submissions if not it.endswith(".py")}
        for name in _sources.imports(tree) - STAND_INS.keys():
            if {name, f"{name}.py"} & self._entries.keys() and not self._is_installed(name):
                names |= {name, f"{name}.py"}
        return [self._entries[it] for it in sorted(names & self._entries.keys())]

    def _is_installed(self, name: str) -> bool:
        path = [it for it in sys.path if Path(it).resolve() != self._folder]
        return name in sys.stdlib_module_names or PathFinder.find_spec(name, path) is not None

    def _is_meant(self, module: Path, trees: list[ast.Module]) -> bool:
        """Whether this code was written for the loose `constants` or `config`, and not the course's."""
        code = _sources.parse(module)
        own = _sources.bound_names(code) if code else {"*"}
        used = {name for it in trees for name in _sources.names_used_from(module.stem, own, it)}
        offered = used if "*" in own else used & own
        if offered - vars(STAND_INS[module.stem]).keys():
            return True
        return self._demand[module.stem] <= 1 and offered == used


def unopened(entry: Path) -> str | None:
    """What to do about a file that may hold an agent."""
    name = entry.name.lower()
    if name.endswith((".zip", ".tar", ".tar.gz", ".tgz", ".rar", ".7z")):
        return "unpack it into a folder"
    return "export the notebook as a .py file" if name.endswith(".ipynb") else None


def _imported(trees: list[ast.Module]) -> set[str]:
    return {name for tree in trees for name in _sources.imports(tree)}


def _has_agent(path: Path) -> bool:
    with suppress(OSError):
        text = path.read_text("utf-8", "replace") if _sources.is_python(path) else ""
        return any(f"def {it}" in text for it in METHODS)
    return False


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
