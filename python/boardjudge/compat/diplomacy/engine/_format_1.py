"""The migration of the games that the first release pickled, of which `testdata/format-1` has samples.

Smaller values load as they are, with the help of `_past.py` and of `SortedDict`'s untyped form.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..utils.game_phase_data import GamePhaseData
from ..utils.order_results import DISLODGED
from ..utils.sorted_dict import SortedDict
from . import _zobrist
from ._history import record_of
from ._holdings import Holdings
from ._judgement import Record
from .message import Message

if TYPE_CHECKING:
    from .game import Game


def is_pickled_game(state: Mapping[str, Any]) -> bool:
    return "_extras" in state and "_judges_board" not in state


def migrated_game(state: Mapping[str, Any], new_game: type[Game]) -> dict[str, Any]:
    """Sets up the same game afresh, and returns what it would pickle today."""
    old = dict(state)
    game = new_game(map_name=old["map_name"], rules=())
    game.rules = old["rules"]
    game.set_current_phase(old.pop("_phase"))
    game._open_lists = old.pop("_lists")
    game.messages = SortedDict(int, Message, old.pop("messages"))
    _restore_history(game, old.pop("_history"))

    orders, unchecked, submitted = old.pop("_orders"), old.pop("_unchecked"), old.pop("_submitted")
    for name, index in old.pop("_indexes").items():
        if texts := orders[index] + unchecked.get(name, []):
            game._give_orders(name, texts, True)
        game._submitted[name] = name in submitted
    game.error = []
    game._note_refusals(old.pop("error"))

    for name, attributes in old.pop("_extras").items():
        for key in attributes.keys() - {"game", "name"}:
            setattr(game.powers[name], key, attributes[key])
    del old["_seats"], old["_is_stale"]
    # What is left is public, such as `note` and `outcome`, or is the program's own.
    return game.__getstate__() | old


def migrated_power(state: Mapping[str, Any]) -> dict[str, Any]:
    """For a power that was pickled apart from its game's `powers`. It was always seated."""
    own = dict(state)
    game = own.pop("game")
    return own | {"_game": game, "_table": game}


def _restore_history(game: Game, phases: list[GamePhaseData]) -> None:
    for phase in phases:
        record = record_of(phase)
        if record.state and record.state.get("zobrist_hash") == state_hash(record.state):
            digest = _zobrist.digest(game.map_name, _holdings_of(record.state))
            record.state["zobrist_hash"] = str(digest)
        game._past_phases.add(record)
    if phases:
        game.timestamp_created = phases[0].state.get("timestamp", game.timestamp_created)
        game._last_judged = _with_trapped_units(record, game._held())


def _with_trapped_units(last: Record, holdings: Holdings) -> Record:
    """The next phase's results name the units that had nowhere to retreat."""
    retreating = {unit for own in holdings["retreats"].values() for unit in own}
    dislodged = [unit for unit, words in (last.results or {}).items() if DISLODGED in words]
    return replace(last, aftermath={"trapped": [it for it in dislodged if it not in retreating]})


def _holdings_of(state: Mapping[str, Any]) -> Holdings:
    units = state.get("units", {})
    return {
        "units": {power: [it for it in own if it[0] != "*"] for power, own in units.items()},
        **{kind: state.get(kind, {}) for kind in ("retreats", "centers", "homes")},
    }


def state_hash(state: Mapping[str, Any]) -> str:
    """The `zobrist_hash` that the first release gave to this state, in pickles and in saved games."""
    holdings = _holdings_of(state)
    facts = [
        (kind, power, sorted(items))
        for kind in ("units", "retreats", "centers")
        for power, items in sorted(holdings[kind].items())
    ]
    digest = hashlib.blake2b(repr(facts).encode(), digest_size=8).digest()
    return str(int.from_bytes(digest, "big") >> 1)
