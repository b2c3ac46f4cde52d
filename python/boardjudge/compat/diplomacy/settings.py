"""Where the package's files are."""

import os
import sys
from importlib.machinery import PathFinder


def _folder() -> str:
    """The real package's if that is installed, since programs read its maps and artwork. Otherwise ours."""
    paths = [it for it in sys.path if not str(it).endswith("_children")]
    package = PathFinder.find_spec("diplomacy", paths)
    folders = (package and package.submodule_search_locations) or ()
    with_maps = (it for it in folders if os.path.isdir(os.path.join(it, "maps")))
    return os.path.realpath(next(with_maps, os.path.dirname(__file__)))


PACKAGE_DIR = _folder()
DIPLOMACY_ROOT_DIR = PACKAGE_DIR
TIME_ZONE = "America/Montreal"
