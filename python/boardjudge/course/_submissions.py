"""What a class has handed in: single files, and teams' folders."""

import ast
import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from .._native import JudgeError
from . import _sources, _team
from ._feedback import printable
from ._team import NoAgent

#: What to do about files that may hold an agent, by suffix.
_UNOPENED = {
    **dict.fromkeys((".zip", ".tar", ".gz", ".tgz", ".rar", ".7z"), "unpack it into a folder"),
    ".ipynb": "export the notebook as a .py file",
}


@dataclass(frozen=True)
class Submission:
    #: What the standings call it.
    name: str
    #: A file, or a team's folder.
    path: Path
    #: The folder from which the paths below are counted: the team's, or the one that the file is in.
    root: Path
    #: The agent's.
    file: Path
    #: Unless it is to be found by importing the file.
    class_name: str | None
    #: Its files and folders. Those of a single file are what it imports or names beside it.
    parts: list[Path]
    working_folder: Path = Path()
    is_team: bool = False

    @property
    def label(self) -> str:
        return _label(self.path)

    @property
    def helpers(self) -> list[str]:
        """The names of the modules in `root` that it may import."""
        return [it.stem for it in self.parts if it.suffix == ".py" and it.parent == Path()]

    def checksum(self, *, with_data: bool = True) -> str:
        digest = hashlib.sha256(ascii((self.file.as_posix(), self.class_name)).encode())
        for part in self.parts:
            path = self.root / part
            if path.is_file() and (with_data or _sources.is_python(path)):
                digest.update(ascii((part.as_posix(), path.stat().st_size)).encode())
                with path.open("rb") as file:
                    while chunk := file.read(1 << 20):
                        digest.update(chunk)
        return digest.hexdigest()[:16]


@dataclass
class HandedIn:
    submissions: list[Submission] = field(default_factory=list)
    #: For the teacher: what does not play, and what had to be decided.
    notes: list[str] = field(default_factory=list)


def collect(folder: Path, out: Path, picks: Mapping[str, str], taken: Iterable[str]) -> HandedIn:
    """The submissions in a folder, or the one that a file is. None gets a name that is `taken`."""
    if folder.is_file():
        entries = [folder]
    elif folder.is_dir():
        entries = [it for it in sorted(folder.iterdir()) if it != out and it.name[0] != "_"]
        entries = [it for it in entries if not _sources.is_clutter(it)]
    else:
        raise JudgeError(f"there is no folder {folder}")
    if strangers := picks.keys() - {name for it in entries for name in (it.name, _name(it))}:
        raise JudgeError(f"--pick names {min(strangers)!r}, which is not in {folder}")
    handed_in = HandedIn()
    # Some file systems do not tell capitals from small letters, and each name gets a folder.
    names = {it.casefold() for it in taken}
    for entry in entries:
        pick = picks.get(entry.name) or picks.get(_name(entry))
        try:
            submission = _read(entry, out, pick, handed_in.notes)
        except (NoAgent, OSError) as error:
            handed_in.notes.append(f"{_label(entry)} does not play: {error}")
            continue
        if submission:
            name = _free_name(submission, names)
            names.add(name.casefold())
            handed_in.submissions.append(replace(submission, name=name))
    handed_in.notes += _shared_modules(handed_in.submissions)
    return handed_in


def _read(entry: Path, out: Path, pick: str | None, notes: list[str]) -> Submission | None:
    if entry.is_dir():
        return _read_team(entry, pick, notes)
    if _sources.is_python(entry):
        return _read_file(entry, out, pick)
    if advice := _UNOPENED.get(entry.suffix.lower()):
        raise NoAgent(advice)
    if ".py" in entry.suffixes:
        raise NoAgent("its name does not end in .py")
    return None


def _read_team(entry: Path, pick: str | None, notes: list[str]) -> Submission:
    root = entry.resolve()
    # Unzipping often leaves a folder that holds nothing but the team's own.
    while len(inside := [it for it in root.iterdir() if not _sources.is_clutter(it)]) == 1:
        if not inside[0].is_dir() or inside[0].is_symlink():
            break
        root = inside[0]
    agent, others = _team.find_agent(root, pick)
    if others:
        notes.append(f"{_label(entry)} plays as {agent}, and not {', '.join(map(str, others))}")
    parts = [it.relative_to(root) for it in _sources.contents(root)]
    working_folder = _team.working_folder(root, agent.file)
    return Submission(
        _name(entry), entry, root, agent.file, agent.name, parts, working_folder, is_team=True
    )


def _read_file(file: Path, out: Path, pick: str | None) -> Submission | None:
    tree = _sources.parse(file)
    if file.stem in ("config", "constants"):
        return None
    if tree and not any(isinstance(it, ast.ClassDef) for it in ast.walk(tree)):
        # It may be a runner, so it is not run to make sure.
        raise NoAgent("it defines no class")
    root = file.parent
    beside = {it.name: it for it in root.iterdir() if it != out and not _sources.is_clutter(it)}
    found = [file]
    for path in found:
        if _sources.is_python(path) and (tree := _sources.parse(path)):
            names = {it.parts[0] for it in _sources.possible_paths(tree)}
            names |= {name for it in _sources.imports(tree) for name in (it, f"{it}.py")}
            for name in sorted(names & beside.keys()):
                found += [it for it in _sources.contents(beside[name]) if it not in found]
    parts = [it.relative_to(root) for it in found]
    class_name = pick.rpartition(":")[2] if pick else None
    return Submission(_name(file), file, root, Path(file.name), class_name, parts)


def _shared_modules(submissions: list[Submission]) -> list[str]:
    notes = []
    for name in ("config", "constants"):
        users = [it.label for it in submissions if not it.is_team and name in it.helpers]
        if len(users) > 1:
            notes.append(
                f"{name}.py comes before the course's for all {len(users)} single files that "
                "import it; if it is one student's, put it in a folder with that agent"
            )
    return notes


def _free_name(submission: Submission, taken: set[str]) -> str:
    names = [submission.name, submission.label.removesuffix("/")]
    names += [f"{submission.name} ({number})" for number in range(2, len(taken) + 3)]
    return next(it for it in names if it.casefold() not in taken)


def _name(entry: Path) -> str:
    return printable(entry.name if entry.is_dir() else entry.stem)


def _label(entry: Path) -> str:
    return printable(entry.name) + ("/" if os.path.isdir(entry) else "")
