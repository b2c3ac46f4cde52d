"""Drop-ins for the package `diplomacy` and for the course adjudicator.

Nothing is shadowed until `install` is called, or a program is run with `python -m boardjudge.compat`.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

__all__ = ["install"]


class _Aliases(MetaPathFinder, Loader):
    """Serves some top-level names, and their submodules, from this package."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname.partition(".")[0] not in self.names:
            return None
        if find_spec(f"{__name__}.{fullname}") is None:
            cause = f"boardjudge's drop-in does not offer {fullname}; it has the game engine, and no network client or server"
            raise ModuleNotFoundError(cause, name=fullname)
        return ModuleSpec(fullname, self)

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"{__name__}.{module.__name__}")


_FIRST = _Aliases("diplomacy", "adjudicator")
# Many programs have modules of these names, and theirs come first.
_LAST = _Aliases("constants", "config")


def install() -> None:
    """Makes `diplomacy`, `adjudicator`, `constants` and `config` importable."""
    if _FIRST in sys.meta_path:
        return
    if taken := [name for name in _FIRST.names if name in sys.modules]:
        raise ImportError(f"{taken[0]} has been imported already; call install() before that")
    sys.meta_path[:] = [_FIRST, *sys.meta_path, _LAST]
