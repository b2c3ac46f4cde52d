"""Between the judge's JSON and the Python values that course agents get and give."""

import json
import numbers
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from .. import Game, _native

State: TypeAlias = tuple[Any, ...]
#: An agent's id, and items 0 to 6 of the state that it was handed.
Entry: TypeAlias = tuple[int, list[Any]]
#: Gives an agent's answer as JSON, or `None` if it is late.
Ask: TypeAlias = Callable[[int, str, list[Any], list[Entry]], str | None]
#: Throws, and the cards of Chance and of Community Chest.
Script: TypeAlias = tuple[Sequence[Sequence[int]] | None, Sequence[int], Sequence[int]]

METHODS = (
    "getBSMTDecision",
    "getBMSTDecision",
    "respondTrade",
    "buyProperty",
    "auctionProperty",
    "jailDecision",
    "receiveState",
)
_LARGEST = 2**53


@dataclass(frozen=True)
class End:
    winner: int
    reason: str
    items: list[Any]
    history: list[Entry]
    throws: int
    game: Game


def play(ask: Ask, turns: int, seed: int, script: Script, log: Callable[[str, str], None]) -> End:
    history: list[Entry] = []

    def relay(id: int, method: str, state: list[Any], news: list[tuple[str, str]]) -> str | None:
        for line in news:
            log(*line)
        items = _items(state)
        answer = ask(id, method, items, history)
        history.append((id, items))
        return answer

    end, game = _native.run_course(relay, turns, seed, *script)
    for line in end["news"]:
        log(*line)
    return End(
        end["winner"], end["reason"], _items(end["state"]), history, end["throws"], Game._of(game)
    )


def _items(state: list[Any]) -> list[Any]:
    return [tuple(item) if isinstance(item, list) else item for item in state]


def call(agent: object, method: str, state: State) -> tuple[str, str | None]:
    """The agent's answer as JSON. If it raises anything that is null, beside the traceback."""
    try:
        if method == "getBSMTDecision" and not hasattr(agent, method):
            method = "getBMSTDecision"
        if method == "receiveState" and not hasattr(agent, method):
            return "null", None
        answer = getattr(agent, method)(state)
        if method in ("buyProperty", "respondTrade"):
            return json.dumps(answer is True), None
        if method == "auctionProperty":
            return json.dumps(_whole(answer)), None
        return "null" if method == "receiveState" else json.dumps(_plain(answer, 4)), None
    except BaseException as error:  # noqa: BLE001 - not even `exit()` may end the game
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        return "null", "".join(traceback.format_exception(type(error), error, frames))


def _whole(value: Any) -> int:
    try:
        return max(min(int(value), _LARGEST), -_LARGEST)
    except (TypeError, ValueError, OverflowError):
        return 0


def _plain(value: object, depth: int) -> object:
    """Of whatever an agent returns, the part that could mean something."""
    if isinstance(value, list | tuple):
        return [_plain(item, depth - 1) for item in value] if depth else None
    if isinstance(value, numbers.Real):
        return float(value) if abs(_whole(value)) < _LARGEST else _whole(value)
    return value if isinstance(value, str) else None
