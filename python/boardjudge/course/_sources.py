"""Reading students' files without running them."""

import ast
import os
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db"}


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


def contents(path: Path) -> Iterator[Path]:
    """A file, or a folder and all below it, in a fixed sequence. Links to folders are not followed."""
    yield path
    if path.is_dir() and not path.is_symlink():
        for entry in sorted(path.iterdir()):
            if not is_clutter(entry):
                yield from contents(entry)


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
