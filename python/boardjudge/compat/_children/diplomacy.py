"""Stands first on the path that `multiprocessing` hands to a fresh process."""

import sys
from importlib import import_module

from boardjudge.compat import install

del sys.modules[__name__]
install()
import_module(__name__)
