"""Saved games."""

import copy
import json
import logging
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from ..engine.game import Game
from .exceptions import DiplomacyException
from .game_phase_data import GamePhaseData

RULES_TO_SKIP = ["SOLITAIRE", "NO_DEADLINE", "CD_DUMMIES", "ALWAYS_WAIT", "IGNORE_ERRORS"]


def to_saved_game_format(
    game: Game, output_path: str | None = None, output_mode: str = "a"
) -> dict[str, Any]:
    """Given a path, it also adds the game to that file as one line."""
    rules = [rule for rule in game.rules if rule not in RULES_TO_SKIP]
    phases = [
        copy.deepcopy(phase.to_dict())
        for phase in [*game.get_phase_history(), game.get_phase_data()]
    ]
    for phase in phases:
        phase["state"] |= {"game_id": game.game_id, "map": game.map_name, "rules": list(rules)}
    saved = {"id": game.game_id, "map": game.map_name, "rules": rules, "phases": phases}
    if output_path:
        with open(output_path, output_mode, encoding="utf-8") as file:
            file.write(json.dumps(saved) + "\n")
    return saved


def from_saved_game_format(saved_game: Mapping[str, Any]) -> Game:
    game = Game(
        saved_game.get("id"),
        map_name=saved_game.get("map", "standard"),
        rules=saved_game.get("rules", []),
    )
    game.set_phase_data(
        [GamePhaseData.from_dict(it) for it in copy.deepcopy(saved_game.get("phases", []))]
    )
    return game


def load_saved_games_from_disk(input_path: str, on_error: str = "raise") -> list[Game]:
    """One game a line. `on_error` is `raise`, `warn` or `ignore`."""
    games = []
    with open(input_path, encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            try:
                games += [from_saved_game_format(json.loads(line))] if line.strip() else []
            except (ValueError, LookupError, TypeError, DiplomacyException) as error:
                if on_error == "raise":
                    raise
                if on_error == "warn":
                    logging.getLogger(__name__).warning(
                        "%s, line %d: %s", input_path, number, error
                    )
    return games


def is_valid_saved_game(saved_game: Mapping[str, Any]) -> bool:
    """Whether judging each phase again gives the units and centres of the next."""

    def board(state: dict[str, Any]) -> set[tuple[str, str]]:
        return {
            (power, it)
            for key in ("units", "centers")
            for power, own in state[key].items()
            for it in own
        }

    phases = saved_game.get("phases", [])
    for phase, after in pairwise(phases):
        game = from_saved_game_format({**saved_game, "phases": [phase]})
        if after["name"] == "COMPLETED" and board(phase["state"]) == board(after["state"]):
            continue
        game.process()
        if (game.get_current_phase(), board(game.get_state())) != (
            after["name"],
            board(after["state"]),
        ):
            return False
    return True
