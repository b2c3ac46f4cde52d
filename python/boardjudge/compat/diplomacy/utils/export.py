"""Saved games."""

import json
import logging
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..engine import _format_1
from ..engine._history import copied, date
from ..engine._players import require
from ..engine.game import Game
from ..engine.map import Map
from ..engine.message import GLOBAL, SYSTEM
from .exceptions import DiplomacyException
from .game_phase_data import GamePhaseData

LOGGER = logging.getLogger("diplomacy.utils.export")
RULES_TO_SKIP = ["SOLITAIRE", "NO_DEADLINE", "CD_DUMMIES", "ALWAYS_WAIT", "IGNORE_ERRORS"]

#: What comes of reading JSON that is not a saved game.
_MALFORMED = (AttributeError, DiplomacyException, LookupError, RuntimeError, TypeError, ValueError)


def to_saved_game_format(
    game: Game, output_path: str | None = None, output_mode: str = "a"
) -> dict[str, Any]:
    """Given a path, it also adds the game to that file as one line."""
    rules = [rule for rule in game.rules if rule not in RULES_TO_SKIP]
    phases = [phase.to_dict() for phase in [*game.get_phase_history(), game.get_phase_data()]]
    for phase in phases:
        names = {"game_id": game.game_id, "map": game.map_name, "rules": rules}
        phase["state"] = copied(phase["state"]) | names
    saved = {"id": game.game_id, "map": game.map_name, "rules": rules, "phases": phases}
    if output_path:
        with open(output_path, output_mode, encoding="utf-8") as file:
            file.write(json.dumps(saved, separators=(",", ":")) + "\n")
    return saved


def from_saved_game_format(saved_game: Mapping[str, Any]) -> Game:
    game = Game(
        saved_game.get("id"),
        map_name=saved_game.get("map", "standard"),
        rules=saved_game.get("rules", []),
    )
    game.set_phase_data([GamePhaseData.from_dict(it) for it in saved_game.get("phases", [])])
    return game


def load_saved_games_from_disk(input_path: str, on_error: str = "raise") -> list[Game]:
    """One game a line. `on_error` is `raise`, `warn` or `ignore`. A missing file has no games."""
    require(on_error in ("raise", "warn", "ignore"), "on_error must be raise, warn or ignore")
    if not Path(input_path).exists():
        LOGGER.warning("There is no file %s, so no games are loaded.", input_path)
        return []
    games = []
    with open(input_path, encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            try:
                games += [from_saved_game_format(json.loads(line))] if line.strip() else []
            except _MALFORMED as error:
                if on_error == "raise":
                    raise
                if on_error == "warn":
                    LOGGER.warning("%s, line %d: %s", input_path, number, error)
    return games


def is_valid_saved_game(saved_game: Mapping[str, Any]) -> bool:
    """Whether its messages are allowed, its orders are legal, and each phase leads to the next.

    A game that ends in an agreed draw is not valid, since no orders lead to that end.
    """
    try:
        return _is_valid(saved_game)
    except _MALFORMED:
        return False


def _is_valid(saved: Mapping[str, Any]) -> bool:
    rules, phases = saved["rules"], saved["phases"]
    if not saved["id"] or not all("orders" in it and "state" in it for it in phases):
        return False
    if not _may_be_said(phases, Map(saved["map"]).powers, rules):
        return False
    game = Game(saved["id"], map_name=saved["map"], rules=rules)
    return all(_leads_to(game, *pair, rules) for pair in pairwise(phases))


def _may_be_said(phases: list[dict[str, Any]], powers: list[str], rules: list[str]) -> bool:
    """Each message is between powers, in the sequence of time, and of its own phase or the next."""
    names, latest = [phase["name"] for phase in phases], 0
    for index, phase in enumerate(phases):
        for message in phase["messages"]:
            sent_in = date(message["phase"])
            if (
                "NO_PRESS" in rules
                or message["sender"] not in (*powers, SYSTEM)
                or message["recipient"] not in (*powers, GLOBAL)
                or message["time_sent"] < latest
                or sent_in < (date(names[index]) if index else (0,))
                or any(sent_in > date(it) for it in names[index + 1 : index + 2])
            ):
                return False
            latest = message["time_sent"]
    return True


def _leads_to(game: Game, phase: dict[str, Any], after: dict[str, Any], rules: list[str]) -> bool:
    game.set_phase_data(GamePhaseData.from_dict(phase))
    homes = {it for own in game.get_state()["homes"].values() for it in own}
    if game.error or "results" not in phase or not homes <= game.map.loc_coasts.keys():
        return False
    possible = game.get_all_possible_orders()
    for power in game.powers:
        orders = phase["orders"][power]
        if sorted(orders) != sorted(game.get_orders(power)):
            return False
        is_listed = all(it in possible.get(it.split()[1], ()) for it in orders if " " in it)
        if not is_listed and "NO_CHECK" not in game.rules:
            return False
    if "DIFFERENT_ADJUDICATION" in rules:
        return True
    game.process()
    reached, recorded = game.get_state(), after["state"]
    if recorded["zobrist_hash"] not in (reached["zobrist_hash"], _format_1.state_hash(reached)):
        return False
    return reached["name"] == recorded["name"] and all(
        sorted(reached[key][power]) == sorted(recorded[key][power])
        for key in ("units", "centers")
        for power in game.powers
    )
