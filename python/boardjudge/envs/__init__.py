"""PettingZoo environments. They need `pip install 'boardjudge[pettingzoo]'`.

The winner is rewarded with 1, and a shared win is split. A game that reaches its limit is truncated,
and the 1 is shared out by its `scoring`. A seat with nothing left is terminated.
"""

from importlib.util import find_spec

if find_spec("pettingzoo") is None:
    raise ImportError("this needs PettingZoo: pip install 'boardjudge[pettingzoo]'")

from ._diplomacy import DiplomacyEnv
from ._monopoly import MonopolyEnv

__all__ = ["DiplomacyEnv", "MonopolyEnv"]
