"""What a class has handed in: single files, and teams' folders."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from .._native import JudgeError
from . import _sources
from ._child import STAND_INS
from ._choice import BadPick, NoAgent, find_agent
from ._feedback import printable
from ._loose import LooseFiles, unopened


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
    class_name: str
    #: Its files and folders. Those of a single file are what it imports or names beside it.
    parts: list[Path]
    #: For a single file: what else lies beside it, and is no submission.
    spare: list[Path] = field(default_factory=list)
    working_folder: Path = Path()
    is_team: bool = False

    @property
    def label(self) -> str:
        return _label(self.path)

    def checksum(self) -> str:
        digest = hashlib.sha256(ascii((self.file.as_posix(), self.class_name)).encode())
        for part in self.parts:
            path = self.root / part
            if path.is_file():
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
    if folder.is_relative_to(out):
        raise JudgeError(
            f"the results would go among the submissions in {out}; choose another --out"
        )
    if folder.is_file():
        entries = [folder]
    elif folder.is_dir():
        entries = [it for it in sorted(folder.iterdir()) if it != out and it.name[0] != "_"]
        entries = [it for it in entries if not _sources.is_clutter(it)]
    else:
        raise JudgeError(f"there is no folder {folder}")
    picked = {_picked_entry(name, entries, folder): pick for name, pick in picks.items()}
    loose = LooseFiles(folder if folder.is_dir() else folder.parent, out, entries)
    handed_in = HandedIn()
    # Some file systems do not tell capitals from small letters, and each name gets a folder.
    names = {it.casefold() for it in taken}
    for entry in entries:
        try:
            submission = _read(entry, loose, picked.get(entry), handed_in.notes)
        except BadPick as pick:
            raise JudgeError(f"--pick: {_label(entry)} has no agent that is {pick}") from None
        except (NoAgent, OSError) as error:
            handed_in.notes.append(f"{_label(entry)} does not play: {error}")
            continue
        if submission:
            _check_apart(submission, out)
            name = _free_name(submission, names)
            names.add(name.casefold())
            handed_in.submissions.append(replace(submission, name=name))
    if not all(it.is_team for it in handed_in.submissions):
        handed_in.notes += loose.notes()
    return handed_in


def _picked_entry(name: str, entries: list[Path], folder: Path) -> Path:
    found = [it for it in entries if it.name == name]
    found += [it for it in entries if _name(it) == name and (it.is_dir() or _sources.is_python(it))]
    if not found:
        raise JudgeError(f"--pick names {name!r}, which is not in {folder}")
    return found[0]


def _check_apart(submission: Submission, out: Path) -> None:
    for path in [submission.path, *(submission.root / it for it in submission.parts)]:
        if (real := path.resolve()).is_relative_to(out) or out.is_relative_to(real):
            raise JudgeError(
                f"the results in {out} would go among the files of {submission.label}; "
                "choose another --out"
            )


def _read(entry: Path, loose: LooseFiles, pick: str | None, notes: list[str]) -> Submission | None:
    if entry.is_dir():
        return _read_team(entry, pick, notes)
    if _sources.is_python(entry):
        return None if entry.stem in STAND_INS else _read_file(entry, loose, pick, notes)
    if advice := unopened(entry):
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
    parts = [it.relative_to(root) for it in _sources.parts(root)]
    # A file that links lead to as well counts once, and by its own path.
    code: dict[Path, Path] = {}
    for part in parts:
        real = (root / part).resolve()
        if _sources.is_python(root / part) and (real not in code or real == root / part):
            code[real] = part
    if not code:
        raise NoAgent("it has no .py file")
    files = list(code.values())
    agent, others = find_agent(root, files, [], pick)
    if others:
        notes.append(f"{_label(entry)} plays as {agent}, and not {', '.join(map(str, others))}")
    working_folder = _working_folder(root, files, agent.file)
    return Submission(
        _name(entry), entry, root, agent.file, agent.name, parts, [], working_folder, is_team=True
    )


def _working_folder(root: Path, code: list[Path], file: Path) -> Path:
    """Of the folders from the agent's own up to the team's, that from which most of its data is found."""
    trees = (_sources.parse(root / it) for it in code)
    paths = {path for tree in trees if tree for path in _sources.possible_paths(tree)}
    return max(file.parents, key=lambda it: sum(os.path.isfile(root / it / p) for p in paths))


def _read_file(file: Path, loose: LooseFiles, pick: str | None, notes: list[str]) -> Submission:
    root, own = file.parent, Path(file.name)
    helpers = [it.relative_to(root) for it in loose.helpers(file)]
    agent, others = find_agent(root, [own], helpers, pick)
    if names := ", ".join(it.name for it in others):
        notes.append(f"{_label(file)} plays as {agent.name}, and not {names}")
    return Submission(_name(file), file, root, own, agent.name, *loose.share(file))


def _free_name(submission: Submission, taken: set[str]) -> str:
    names = [submission.name, submission.label.removesuffix("/")]
    names += [f"{submission.name} ({number})" for number in range(2, len(taken) + 3)]
    return next(it for it in names if it.casefold() not in taken)


def _name(entry: Path) -> str:
    return printable(entry.name if entry.is_dir() else entry.stem)


def _label(entry: Path) -> str:
    return printable(entry.name) + ("/" if os.path.isdir(entry) else "")
