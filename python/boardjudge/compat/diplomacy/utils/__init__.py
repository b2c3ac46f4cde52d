"""Saved games, and the types around a game."""

from importlib import import_module
from importlib.util import find_spec


def __getattr__(name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(name)
    if find_spec(f"{__name__}.{name}") is None:
        raise ImportError(f"boardjudge's drop-in does not offer diplomacy.utils.{name}")
    return import_module(f"{__name__}.{name}")
