"""Finding the agent in a team's folder. Nothing is run, since a runner or a test may lie beside it."""

import ast
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from . import _sources
from ._protocol import METHODS

#: With fewer of the six methods, a class is rather a part of an agent.
_ENOUGH_METHODS = 4
_TEST_WORDS = {"test", "tests", "testcase", "testcases", "testing", "conftest"}
#: Words in the names of opponents, of earlier tries, and of the files that hold those.
_SIDELINE_WORDS = {
    *("random", "dummy", "baseline", "opponent", "mock", "stub", "fake"),
    *("sample", "example", "examples", "template", "starter", "skeleton"),
    *("old", "backup", "bak", "copy", "archive", "run", "runner"),
}


class NoAgent(Exception):
    """Why a submission does not play."""


@dataclass
class Candidate:
    """A class that might be the agent."""

    #: Within the team's folder.
    file: Path
    name: str
    #: The course's methods that it gives a body, and at last also those that it inherits.
    methods: set[str]
    #: Whether any of those does more than give a fixed answer, as a template's do.
    thinks: bool = True
    base_names: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.name} in {self.file.as_posix()}"

    def has_word(self, words: set[str]) -> bool:
        text = f"{self.file.with_suffix('')} {self.name}"
        return any(it.lower() in words for it in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text))


def find_agent(folder: Path, pick: str | None) -> tuple[Candidate, list[Candidate]]:
    """The class that plays, and the others that could have. `pick` is `CLASS`, `FILE` or `FILE:CLASS`."""
    files = [it for it in _sources.contents(folder) if _sources.is_python(it)]
    if not files:
        raise NoAgent("it has no .py file")
    classes = [kind for it in files for kind in _classes(it, it.relative_to(folder))]
    bases = {id(it): _bases(it, classes) for it in classes}
    for kind in classes:
        kind.methods = kind.methods.union(*(it.methods for it in bases[id(kind)]))
        kind.thinks |= any(it.thinks for it in bases[id(kind)])
    if pick:
        candidates = [it for it in classes if _is_picked(it, pick)]
    else:
        candidates = [it for it in classes if it.methods]
    if not candidates:
        wanted = f"is {pick}" if pick else "has the course's methods, such as getBSMTDecision"
        raise NoAgent(f"no class in it {wanted}")

    def standing(kind: Candidate) -> tuple[bool, ...]:
        is_whole = len(kind.methods) >= _ENOUGH_METHODS
        is_test = kind.has_word(_TEST_WORDS)
        return not is_test, is_whole, not kind.has_word(_SIDELINE_WORDS), kind.thinks

    highest = max(map(standing, candidates))
    best = [it for it in candidates if standing(it) == highest]
    inherited_from = {id(base) for it in best for base in bases[id(it)]}
    best = [it for it in best if id(it) not in inherited_from] or best
    best = [it for it in best if it.file.stem.lower() == "agent"] or best
    best = [it for it in best if it.name == "Agent"] or best
    if len(best) > 1:
        names = ", or ".join(map(str, best))
        raise NoAgent(f"it is unclear whether its agent is {names}; choose one with --pick")
    others = [it for it in candidates if it is not best[0] and standing(it)[:2] >= highest[:2]]
    return best[0], others


def working_folder(folder: Path, file: Path) -> Path:
    """Of the folders from the agent's own up to the team's, that from which most of its data is found."""
    trees = (_sources.parse(it) for it in _sources.contents(folder) if _sources.is_python(it))
    paths = {path for tree in trees if tree for path in _sources.possible_paths(tree)}
    return max(file.parents, key=lambda it: sum(os.path.isfile(folder / it / p) for p in paths))


def _is_picked(kind: Candidate, pick: str) -> bool:
    file, _, name = (f"{pick}:" if pick.lower().endswith(".py") else pick).rpartition(":")
    parts = Path(file).parts
    is_in_file = not parts or kind.file.parts[-len(parts) :] == parts
    return is_in_file and (kind.name == name if name else bool(kind.methods))


def _classes(path: Path, file: Path) -> list[Candidate]:
    tree = _sources.parse(path)
    if tree is None:
        # It stays in the running, so that its error is told and no lesser agent plays in its place.
        text = path.read_text("utf-8", "replace")
        name = re.search(r"^class\s+(\w+)", text, re.MULTILINE)
        methods = {it for it in METHODS if f"def {it}" in text}
        return [Candidate(file, name[1] if name else "a class", methods)]
    aliases = {
        alias.asname: alias.name
        for node in tree.body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.asname
    }
    # Of two definitions with one name, the later stands.
    classes = {}
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            names = [ast.unparse(base).rpartition(".")[2] for base in node.bases]
            base_names = [aliases.get(it, it) for it in names]
            classes[node.name] = Candidate(
                file, node.name, _methods(node), _thinks(node), base_names
            )
    return list(classes.values())


def _methods(kind: ast.ClassDef) -> set[str]:
    names = set()
    for node in kind.body:
        if isinstance(node, ast.FunctionDef) and not isinstance(node.body[-1], ast.Raise):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            names |= {it.id for it in node.targets if isinstance(it, ast.Name)}
    return names.intersection(METHODS)


def _thinks(kind: ast.ClassDef) -> bool:
    methods = [it for it in kind.body if isinstance(it, ast.FunctionDef) and it.name in METHODS]
    nodes = (node for it in methods for line in it.body for node in ast.walk(line))
    return any(isinstance(it, ast.Name) and it.id != "NotImplementedError" for it in nodes)


def _bases(kind: Candidate, classes: list[Candidate]) -> list[Candidate]:
    """All that it inherits from. They are known by name, and one in the same file comes first."""
    found = [kind]
    for heir in found:
        for name in heir.base_names:
            named = [it for it in classes if it.name == name and it is not heir]
            for base in [it for it in named if it.file == heir.file] or named:
                if base not in found:
                    found.append(base)
    return found[1:]
