"""A referee for Diplomacy and Monopoly that is right, fast, and says why.

>>> game = Game("classical")
>>> game.play("France: A Par - Bur; Germany: A Mun - Bur").results[0].outcome
('fails',)
"""

from . import llm
from ._agents import Agent, Call, Outcome
from ._game import Game, load, load_all
from ._native import VERSION as __version__
from ._native import JudgeError, variants
from ._results import Fault, Message, OrderError, Picture, Report, Result
from ._tournament import Standings, Tally, self_play, tournament

__all__ = [
    "Agent",
    "Call",
    "Fault",
    "Game",
    "JudgeError",
    "Message",
    "OrderError",
    "Outcome",
    "Picture",
    "Report",
    "Result",
    "Standings",
    "Tally",
    "__version__",
    "llm",
    "load",
    "load_all",
    "self_play",
    "tournament",
    "variants",
]
