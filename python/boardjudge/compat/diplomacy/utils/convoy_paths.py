"""The table of `Map.convoy_paths`. It is worked out when it is asked for, and is never written to disk."""

import hashlib
import os
from collections import OrderedDict
from pathlib import Path

from .. import settings
from ..engine import _standard
from ..engine._convoy_routes import COAST_TYPES, MAX_CONVOY_LENGTH, WATER_TYPES, Route, routes  # noqa: F401
from ..engine.map import CONVOYS_PATH_CACHE, Map

# Where the package keeps its tables.
CACHE_FILE_NAME = "convoy_paths_cache.pkl"
HOME_DIRECTORY = os.path.expanduser("~")
INTERNAL_CACHE_PATH = os.path.join(settings.PACKAGE_DIR, "maps", CACHE_FILE_NAME)
EXTERNAL_CACHE_PATH = os.path.join(HOME_DIRECTORY, ".cache", "diplomacy", CACHE_FILE_NAME)


def get_file_md5(file_path: str) -> str:
    return hashlib.md5(Path(file_path).read_bytes(), usedforsecurity=False).hexdigest()


def add_to_cache(
    map_name: str, max_convoy_length: int = MAX_CONVOY_LENGTH
) -> OrderedDict[int, list[Route]] | None:
    """The map's table, or `None` if there is no such map."""
    if map_name not in CONVOYS_PATH_CACHE:
        board = Map(map_name)
        if not board.locs:
            return None
        CONVOYS_PATH_CACHE[map_name] = routes(board, max_convoy_length)
    return CONVOYS_PATH_CACHE[map_name]


def get_convoy_paths_cache() -> dict[str, OrderedDict[int, list[Route]]]:
    """The tables of the built-in maps, and of the others that have been added."""
    for name in _standard.MAPS:
        add_to_cache(name)
    return CONVOYS_PATH_CACHE


def rebuild_all_maps() -> None:
    names = list(CONVOYS_PATH_CACHE)
    CONVOYS_PATH_CACHE.clear()
    for name in names:
        add_to_cache(name)
