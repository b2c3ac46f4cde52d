"""The path by which pickles of format 1 name this class. `_format_1.py` has the rest of that migration."""

from ._history import PhaseName

__all__ = ["PhaseName"]
