"""The engine of the package `diplomacy` 1.1.2, on our judge. `docs/drop-in.md` lists the differences."""

from .engine.game import Game
from .engine.map import Map
from .engine.message import Message
from .engine.power import Power
from .utils.game_phase_data import GamePhaseData

__all__ = ["Game", "GamePhaseData", "Map", "Message", "Power"]


def __getattr__(name: str) -> object:
    if name in ("connect", "Connection", "Server"):
        raise ImportError(
            f"boardjudge's drop-in does not offer diplomacy.{name}; it has no network client or server"
        )
    raise AttributeError(f"boardjudge's drop-in does not offer diplomacy.{name}")
