"""Reading students' files without running them."""

import ast
import os
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db"}
_MOST_LINKED_FILES = 5000
_MOST_LINKED_BYTES = 1_000_000_000


def is_clutter(path: Path) -> bool:
    """Whether a file or a folder is no part of anybody's work."""
    if path.name in _CLUTTER or path.name.startswith("."):
        return True
    if not path.is_dir():
        return not path.is_file()

    def has(name: str) -> bool:
        return os.path.exists(path / name)

    is_environment = has("pyvenv.cfg") or has("conda-meta")
    holds_results = has("games") and (has("tournament.json") or has("standings.txt"))
    return is_environment or holds_results


def is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def contents(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """A file, or a folder and all below it, in a fixed sequence.

    Links are followed, except to a folder that holds one of those `above`, by which it was reached.
    """
    if not path.is_dir():
        yield path
        return
    folder = path.resolve()
    if not any(it.is_relative_to(folder) for it in above):
        yield path
        for entry in sorted(path.iterdir()):
            if not is_clutter(entry):
                yield from contents(entry, (*above, folder))


def parts(path: Path) -> list[Path]:
    """The `contents` that are copied for each game. Raises `OSError` if links lead to too much."""
    found = []
    top = path.resolve()
    linked_files = linked_bytes = 0
    for it in contents(path):
        found.append(it)
        if it != path and it.parent.resolve() != top / it.parent.relative_to(path):
            linked_files += 1
            linked_bytes += it.stat().st_size
        if linked_files > _MOST_LINKED_FILES or linked_bytes > _MOST_LINKED_BYTES:
            raise OSError(f"links lead to too much to copy for each game, such as {it}")
    return found


def parse(file: Path) -> ast.Module | None:
    """`None` if Python cannot read it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def imports(tree: ast.Module) -> set[str]:
    """The top-level names of the modules that it imports."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


def possible_paths(tree: ast.Module) -> set[PurePosixPath]:
    """Those of its strings that could be the paths of files below its working folder."""
    constants = (it.value for it in ast.walk(tree) if isinstance(it, ast.Constant))
    texts = (it for it in constants if isinstance(it, str) and len(it) < 200 and it.isprintable())
    paths = map(PurePosixPath, texts)
    return {it for it in paths if it.parts and not it.is_absolute() and ".." not in it.parts}


def bound_names(tree: ast.Module) -> set[str]:
    """Those that it assigns, defines or imports anywhere. `*` stands for all of another module's."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                names.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.arg(arg=name):
                names.add(name)
            case ast.alias():
                names.add(node.asname or node.name)
    return names


def names_used_from(module: str, offered: set[str], tree: ast.Module) -> set[str]:
    """The names that it takes from a module. Where that is not spelt out, those `offered` that it has."""
    nodes = list(ast.walk(tree))
    aliases = {
        it.asname or module for it in nodes if isinstance(it, ast.alias) and it.name == module
    }
    names = set()
    for node in nodes:
        match node:
            case ast.ImportFrom() if node.module == module:
                names |= {it.name for it in node.names}
            case ast.Attribute(value=ast.Name(id=owner), ctx=ast.Load()) if owner in aliases:
                names.add(node.attr)
            case ast.Call(args=[ast.Name(id=owner), ast.Constant(value=str(name)), *_]):
                # As in `getattr(constants, "RESERVE")`.
                names |= offered & {name} if owner in aliases else set()
    if "*" in names:
        names |= offered & {it.id for it in nodes if isinstance(it, ast.Name)} - bound_names(tree)
    return names - {"*"}
