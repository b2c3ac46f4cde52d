"""Saved games, the types around a game, and the package's general helpers."""

from importlib import import_module
from importlib.util import find_spec

from .keywords import ALIASES, KEYWORDS
from .priority_dict import PriorityDict
from .time import next_time_at, str_to_seconds, trunc_time

__all__ = ["ALIASES", "KEYWORDS", "PriorityDict", "next_time_at", "str_to_seconds", "trunc_time"]


def __getattr__(name: str) -> object:
    """Imports a submodule when it is first used."""
    if name.startswith("_") or find_spec(f"{__name__}.{name}") is None:
        raise AttributeError(f"boardjudge's drop-in does not offer diplomacy.utils.{name}")
    return import_module(f"{__name__}.{name}")
