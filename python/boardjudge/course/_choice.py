"""Finding the agent among a submission's classes. Nothing is run, since a runner may be among them."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import _sources
from ._protocol import METHODS

#: With fewer of the six methods, a class is rather a part of an agent.
_ENOUGH_METHODS = 4
_TEST_WORDS = {"test", "tests", "testcase", "testcases", "testing", "conftest"}
#: Words in the names of opponents, of earlier tries, and of the files that hold those.
_SIDELINE_WORDS = {
    *("random", "dummy", "baseline", "opponent", "passive", "mock", "stub", "fake"),
    *("sample", "example", "examples", "template", "starter", "skeleton"),
    *("old", "backup", "bak", "copy", "archive", "run", "runner"),
}


class NoAgent(Exception):
    """Why a submission does not play."""


class BadPick(Exception):
    """The teacher has picked a class that is not there."""


@dataclass(eq=False)
class Candidate:
    """A class that might be the agent."""

    #: Within the submission.
    file: Path
    name: str
    #: The course's methods that it gives a body, and at last also those that it inherits.
    methods: set[str]
    #: Whether any of those does more than give a fixed answer, as a template's do.
    thinks: bool = True
    base_names: list[str] = field(default_factory=list)
    #: All that it inherits from.
    bases: list["Candidate"] = field(default_factory=list)
    #: Those in its name, and those in its file's that tell it from another candidate's.
    words: set[str] = field(default_factory=set)

    def __str__(self) -> str:
        return f"{self.name} in {self.file.as_posix()}"

    @property
    def is_sidelined(self) -> bool:
        return bool(self.words & _SIDELINE_WORDS)

    @property
    def names_as_agent(self) -> int:
        """How many of its two names, the class's and the file's, say that it is the agent."""
        return (self.name == "Agent") + (self.file.stem.lower() == "agent")

    def does_more_than(self, other: "Candidate") -> bool:
        has_more_methods = self.file == other.file and len(self.methods) > len(other.methods)
        return self.thinks if self.thinks != other.thinks else has_more_methods


def find_agent(
    root: Path, files: Sequence[Path], helpers: Sequence[Path], pick: str | None
) -> tuple[Candidate, list[Candidate]]:
    """The class in `files` that plays, and the others that could have. `helpers` may have its bases.

    `pick` is `CLASS`, `FILE` or `FILE:CLASS`.
    """
    classes = [kind for it in [*files, *helpers] for kind in _classes(root, it)]
    for kind in classes:
        kind.bases = _bases(kind, classes)
    for kind in classes:
        kind.methods = kind.methods.union(*(it.methods for it in kind.bases))
        kind.thinks |= any(it.thinks for it in kind.bases)
    own = [it for it in classes if it.file in files and (not pick or _is_picked(it, pick))]
    # One may get its methods in a way that only running it shows.
    candidates = [it for it in own if it.methods] or [
        it for it in own if (pick and pick.endswith(it.name)) or _may_be_agent(it)
    ]
    if pick and not candidates:
        raise BadPick(pick)
    if not candidates:
        raise NoAgent("no class in it has the course's methods, such as getBSMTDecision")
    common_words = set.intersection(*(_words(str(it.file)) for it in candidates))
    for kind in candidates:
        kind.words = _words(kind.name) | (_words(str(kind.file)) - common_words)
    candidates = [it for it in candidates if not it.words & _TEST_WORDS] or candidates
    candidates = [it for it in candidates if len(it.methods) >= _ENOUGH_METHODS] or candidates
    likeliest = _likeliest(candidates)
    if len(likeliest) > 1:
        names = ", or ".join(map(str, likeliest))
        raise NoAgent(f"it is unclear whether its agent is {names}; choose one with --pick")
    return likeliest[0], [it for it in candidates if it not in likeliest]


def _likeliest(candidates: list[Candidate]) -> list[Candidate]:
    """More than one if the signs do not tell, or if they disagree."""
    serious = [it for it in candidates if not it.is_sidelined]
    templates = [
        base
        for it in serious
        for base in it.bases
        if it.file == base.file or it.does_more_than(base)
    ]
    candidates = [it for it in candidates if it not in templates] or candidates
    most_names = max(it.names_as_agent for it in candidates)
    named = [it for it in candidates if it.names_as_agent == most_names]
    best = [it for it in named if not it.is_sidelined] or named
    best = [it for it in best if not any(other.does_more_than(it) for other in best)]
    best = [it for it in best if not any(it in other.bases for other in best)] or best
    rivals = [
        it
        for it in serious
        if it in candidates and it not in named
        if any(kind.is_sidelined or kind in it.bases or it.does_more_than(kind) for kind in best)
    ]
    return best + rivals


def _words(text: str) -> set[str]:
    # A random forest is no random agent.
    text = re.sub("(?i)random[_ -]?forest", "", text)
    return {it.lower() for it in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)}


def _may_be_agent(kind: Candidate) -> bool:
    words = _words(" ".join([kind.name, *kind.base_names]))
    return "agent" in words and not words & _TEST_WORDS


def _is_picked(kind: Candidate, pick: str) -> bool:
    file, _, name = (f"{pick}:" if pick.lower().endswith(".py") else pick).rpartition(":")
    parts = Path(file).parts
    return (not parts or kind.file.parts[-len(parts) :] == parts) and name in ("", kind.name)


def _classes(root: Path, file: Path) -> list[Candidate]:
    tree = _sources.parse(root / file)
    if tree is None:
        # It stays in the running, so that its error is told and no lesser agent plays in its place.
        text = (root / file).read_text("utf-8", "replace")
        found = re.findall(r"^class\s+(\w+)", text, re.MULTILINE)
        methods = {it for it in METHODS if f"def {it}" in text}
        return [Candidate(file, "Agent" if "Agent" in found else [*found, "a class"][0], methods)]
    aliases = {
        alias.asname: alias.name
        for node in _run_on_import(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.asname
    }
    # Of two definitions with one name, the later stands.
    classes = {}
    for node in _run_on_import(tree):
        match node:
            case ast.ClassDef(name=name):
                names = [ast.unparse(base).rpartition(".")[2] for base in node.bases]
                base_names = [aliases.get(it, it) for it in names]
                classes[name] = Candidate(file, name, _methods(node), _thinks(node), base_names)
            case ast.Assign(targets=[ast.Name(id="Agent")], value=ast.Name(id=name)):
                classes["Agent"] = Candidate(file, "Agent", set(), False, [aliases.get(name, name)])
    return list(classes.values())


def _run_on_import(block: ast.AST) -> Iterator[ast.AST]:
    """A module's statements, with those under an `if`, `try` or `with` that is not for a script alone."""
    for node in ast.iter_child_nodes(block):
        yield node
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            yield from _run_on_import(ast.Module(node.orelse, []))
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _run_on_import(node)


def _methods(kind: ast.ClassDef) -> set[str]:
    names = set()
    for node in kind.body:
        if isinstance(node, ast.FunctionDef) and not _is_abstract(node):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            names |= {it.id for it in node.targets if isinstance(it, ast.Name)}
    return {it.replace("BMST", "BSMT") for it in names.intersection(METHODS)}


def _is_abstract(method: ast.FunctionDef) -> bool:
    last = method.body[-1]
    return isinstance(last, ast.Raise) and "NotImplemented" in ast.unparse(last)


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
