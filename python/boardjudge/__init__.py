"""A referee for Diplomacy and Monopoly that is right, fast, and says why.

>>> game = Game("classical")
>>> game.play("France: A Par - Bur; Germany: A Mun - Bur").results[0].outcome
('fails',)
"""

from . import llm
from ._agents import Agent, Call, Outcome, TalkRound
from ._analysis import Analysis, Mistake, Outlook, Plan, Review, ReviewedPower, Search, Valuation
from ._game import Game, load, load_all
from ._native import VERSION as __version__
from ._native import JudgeError
from ._ranking import BoardScore, RankedPlayer, Ranking, score
from ._results import Fault, Message, OrderError, Picture, Player, Report, Result, split
from ._thinker import in_this_loop
from ._tournament import CentreShares, Standings, Tally, self_play, tournament
from ._variants import variants

__all__ = [
    "Agent",
    "Analysis",
    "BoardScore",
    "Call",
    "CentreShares",
    "Fault",
    "Game",
    "JudgeError",
    "Message",
    "Mistake",
    "OrderError",
    "Outcome",
    "Outlook",
    "Picture",
    "Plan",
    "Player",
    "RankedPlayer",
    "Ranking",
    "Report",
    "Result",
    "Review",
    "ReviewedPower",
    "Search",
    "Standings",
    "TalkRound",
    "Tally",
    "Valuation",
    "__version__",
    "in_this_loop",
    "llm",
    "load",
    "load_all",
    "score",
    "self_play",
    "split",
    "tournament",
    "variants",
]
