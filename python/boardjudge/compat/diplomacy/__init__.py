"""The engine of the package `diplomacy` 1.1.2, on our judge. `docs/drop-in.md` lists the differences."""

import logging

from . import engine, settings, utils
from .engine.game import Game
from .engine.map import Map
from .engine.message import Message
from .engine.power import Power
from .utils.game_phase_data import GamePhaseData

__all__ = ["Game", "GamePhaseData", "Map", "Message", "Power", "engine", "settings", "utils"]

# Programs log under this name, and count on the package to have set it up. Ours has no colours.
COLORED_FORMATTER = logging.Formatter("%(asctime)s %(name)s[%(process)d] %(levelname)s %(message)s")
STREAM_HANDLER = logging.StreamHandler()
STREAM_HANDLER.setLevel(logging.DEBUG)
STREAM_HANDLER.setFormatter(COLORED_FORMATTER)
ROOT = logging.getLogger("diplomacy")
ROOT.setLevel(logging.DEBUG)
ROOT.addHandler(STREAM_HANDLER)
ROOT.propagate = False


def __getattr__(name: str) -> object:
    if name in ("connect", "Connection", "Server"):
        raise ImportError(
            f"boardjudge's drop-in does not offer diplomacy.{name}; it has no network client or server"
        )
    raise AttributeError(f"boardjudge's drop-in does not offer diplomacy.{name}")
