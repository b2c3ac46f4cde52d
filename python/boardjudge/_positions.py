"""The games that a batch or a judge of plans can take a position from."""

from . import _native
from ._game import Game
from ._native import JudgeError


def native_game(game: object) -> _native.Game:
    if isinstance(game, Game):
        return game._game
    from .compat.diplomacy import Game as DropInGame

    if isinstance(game, DropInGame):
        return game._current_board().game()
    raise JudgeError(
        f"a position cannot come from a {type(game).__module__}.{type(game).__name__}; give a Game, "
        "such as `batch.game(index)` or `outcomes.game(row, column)`, or a drop-in's game"
    )
