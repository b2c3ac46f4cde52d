"""A map in the package's spelling. It describes the board; the judge has a board of its own."""

import copy
import os
from collections import OrderedDict
from functools import cached_property
from typing import Any

from .. import settings
from ..utils import errors
from ..utils.exceptions import DiplomacyException, NotOffered
from ..utils.keywords import ALIASES, KEYWORDS
from . import _map_checks, _standard
from ._convoy_routes import MAX_CONVOY_LENGTH, Route, routes
from ._map_file import UNOWNED, MapFile
from ._map_phases import Phases
from ._map_sources import MAP_CACHE, referee
from ._map_words import COAST, LOCATION, MOVE_SEP, ORDER, OTHER, POWER, UNDETERMINED, UNIT

__all__ = [
    "ALIASES",
    "COAST",
    "CONVOYS_PATH_CACHE",
    "KEYWORDS",
    "LOCATION",
    "MAP_CACHE",
    "MOVE_SEP",
    "ORDER",
    "OTHER",
    "POWER",
    "UNDETERMINED",
    "UNIT",
    "Map",
    "referee",
]

CONVOYS_PATH_CACHE: dict[str, OrderedDict[int, list[Route]]] = {}


class Map(MapFile, Phases):
    """There is one for each name, unless `use_cache` is false."""

    def __new__(cls, name: str = "standard", use_cache: bool = True) -> "Map":  # noqa: PYI034
        known: Map | None = MAP_CACHE.get(name) if use_cache else None
        return known or super().__new__(cls)

    def __init__(self, name: str = "standard", use_cache: bool = True) -> None:
        if MAP_CACHE.get(name) is self:
            return
        MapFile.__init__(self, os.fspath(name))
        Phases.__init__(self)
        self.first_year = 1901
        self.scs: list[str] = []
        self.validated = 0
        self.load()
        if directives := self._false_powers():
            MapFile.__init__(self, self.name, directives)
            self.load()
        self.build_cache()
        self.validate()
        if use_cache and self.files:
            MAP_CACHE[name] = self

    def _false_powers(self) -> set[str]:
        """Any unknown word declares a power, but the judge knows some as DPjudge's directives."""
        try:
            powers = referee(self.name, False).powers()
        except DiplomacyException:
            return set()
        return {word for power, word in self.pow_name.items() if power not in powers}

    def validate(self, force: int = 0) -> None:
        """Fills in the defaults, and adds the map's faults to `error`. Only `force` makes it run again."""
        if self.validated and not force:
            return
        self.validated = 1
        self.root_map = self.root_map or self.name
        self.powers = sorted(self.homes.keys() - {UNOWNED})
        for power in self.powers:
            if power not in self.owns:
                self.centers[power] = list(self.homes[power])
        lists = [self.scs, *self.homes.values(), *self.centers.values()]
        self.scs = list(dict.fromkeys(it for centres in lists for it in centres))
        if force or self.name not in _standard.MAPS:
            self.error += _map_checks.faults(self)
        self.homes.pop(UNOWNED, None)

        self.phase = self.phase or "SPRING 1901 MOVEMENT"
        if self.phase_abbr(self.phase, "")[1:-1].isdecimal():
            self.first_year = int(self.phase.split()[1])
        else:
            self.error.append(errors.MAP_BAD_PHASE % self.phase)

    @cached_property
    def convoy_paths(self) -> OrderedDict[int, list[Route]]:
        return routes(self, MAX_CONVOY_LENGTH)

    @property
    def svg_path(self) -> str | None:
        """The real package's artwork for this map, if that package is installed and has any."""
        for name in (self.name, self.root_map):
            path = os.path.join(settings.PACKAGE_DIR, "maps", "svg", f"{name}.svg")
            if os.path.exists(path):
                return path
        return None

    @cached_property
    def _win(self) -> int:
        """The centres that win in the first year."""
        return self.victory[0] if self.victory else len(self.scs) // 2 + 1

    def __str__(self) -> str:
        return self.name

    def __deepcopy__(self, memo: dict[int, Any]) -> "Map":
        twin = object.__new__(type(self))
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return Map, (self.name,)

    def __getattr__(self, name: str) -> Any:
        raise NotOffered(self, name)
