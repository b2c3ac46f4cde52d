"""Between the judge's JSON and the Python values that course agents get and give."""

import json
import math
import numbers
import reprlib
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

from .. import Game, _native
from ._feedback import Raised, Refusal

State: TypeAlias = tuple[Any, ...]
#: An agent's id, and items 0 to 6 of the state that it was handed.
Entry: TypeAlias = tuple[int, list[Any]]
#: Takes a section of the course's log, and a line for it.
Log: TypeAlias = Callable[[str, str], None]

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

_BRIEF = reprlib.Repr()
_BRIEF.maxlevel = 3
_BRIEF.maxlist = _BRIEF.maxtuple = 12
_BRIEF.maxstring = _BRIEF.maxother = 80


class Terms(NamedTuple):
    """All about a game but its agents."""

    turns: int
    seed: int
    dice: Sequence[Sequence[int]] | None = None
    chance: Sequence[int] = ()
    community_chest: Sequence[int] = ()
    #: What the game's file calls the players.
    names: Sequence[str] | None = None


class Reply(NamedTuple):
    """What came of a call. With no answer, the default applies."""

    #: As JSON.
    answer: str | None = None
    #: The same as Python writes it, cut short.
    shown: str = ""
    raised: Raised | None = None
    #: The seconds within which it did not answer. It loses.
    missed_limit: float | None = None
    #: How its process ended, as words that follow its name. It loses.
    crash: str | None = None


class Player(Protocol):
    """The way to a course agent."""

    def ask(self, method: str, items: list[Any], history: list[Entry]) -> Reply: ...

    def tell(self, mistake: Refusal | Raised) -> None:
        """Lets its author know why a call got the default answer."""


@dataclass(frozen=True)
class End:
    winner: int
    reason: str
    items: list[Any]
    history: list[Entry]
    throws: int
    game: Game
    #: As a tournament counts it.
    outcome: dict[str, Any]


class _Relay:
    """What the judge calls."""

    def __init__(self, players: Sequence[Player | str], log: Log | None) -> None:
        self.players = {id: it for id, it in enumerate(players, 1) if not isinstance(it, str)}
        self.log = log
        self.history: list[Entry] = []
        self.last_reply = Reply()

    def ask(
        self,
        id: int,
        method: str,
        state: list[Any],
        calls_of_built_in: list[Entry],
        news: list[tuple[str, str]],
    ) -> Reply:
        self.write(news)
        self.history += [(other, _items(it)) for other, it in calls_of_built_in]
        items = _items(state)
        self.last_reply = self.players[id].ask(method, items, self.history)
        self.history.append((id, items))
        if self.last_reply.raised:
            self.players[id].tell(self.last_reply.raised)
        return self.last_reply

    def note_refusal(
        self,
        id: int,
        turn: int,
        method: str,
        rule: str,
        details: str | None,
        advice: str,
        consequence: str,
    ) -> None:
        answer = self.last_reply.shown
        self.players[id].tell(Refusal(id, turn, method, answer, rule, details, advice, consequence))

    def write(self, news: list[tuple[str, str]]) -> None:
        if self.log:
            for section, line in news:
                self.log(section, line)


def play(players: Sequence[Player | str], terms: Terms, log: Log | None = None) -> End:
    """One game. A string is the name of a built-in agent."""
    relay = _Relay(players, log)
    built_ins = [it if isinstance(it, str) else None for it in players]
    end, game = _native.run_course(relay, terms, built_ins, log is not None)
    relay.write(end["news"])
    return End(
        end["winner"],
        end["reason"],
        _items(end["state"]),
        relay.history,
        end["throws"],
        Game._of(game),
        end["outcome"],
    )


def _items(state: list[Any]) -> list[Any]:
    return [tuple(item) if isinstance(item, list) else item for item in state]


def call(agent: object, method: str, state: State) -> Reply:
    """Calls one of an agent's methods. Nothing that it raises gets further."""
    try:
        name = method
        if method == "getBSMTDecision" and not hasattr(agent, method):
            name = "getBMSTDecision" if hasattr(agent, "getBMSTDecision") else method
        if method == "receiveState" and not hasattr(agent, method):
            return Reply()
        answer = getattr(agent, name)(state)
        if method == "receiveState":
            return Reply()
        return Reply(json.dumps(_as_json(method, answer)), _shown(answer))
    except BaseException as error:  # noqa: BLE001 - not even `exit()` may end the game
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        lines = [f" in line {line}" for _, line in traceback.walk_tb(frames)]
        kind = type(error).__name__ + "".join(lines[-1:])
        text = "".join(traceback.format_exception(type(error), error, frames))
        return Reply(raised=Raised(state[0], method, kind, text))


def _as_json(method: str, answer: object) -> object:
    """The judge reads this, and says what is wrong with it."""
    if method == "auctionProperty":
        return _sum(answer)
    if isinstance(answer, bool):
        return answer
    plain = _plain(answer, 4)
    if isinstance(answer, list | tuple) and isinstance(plain, list) and plain[:1] == ["T"]:
        plain[1:4:2] = [_sum(cash) for cash in answer[1:4:2]]
    return plain


def _sum(value: Any) -> int | None:
    try:
        return max(min(int(value), _LARGEST), -_LARGEST)
    except (TypeError, ValueError, OverflowError):
        return None


def _plain(value: object, depth: int) -> object:
    """Of whatever an agent returns, the part that could mean something."""
    if isinstance(value, list | tuple):
        return [_plain(item, depth - 1) for item in value] if depth else None
    if isinstance(value, numbers.Integral):
        return _sum(value)
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return float(value)
    if value is None or isinstance(value, str):
        return value
    kind = type(value)
    return {"type": f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")}


def _shown(answer: object) -> str:
    try:
        return " ".join(_BRIEF.repr(answer).split())[:300]
    except ValueError:
        return "a number with too many digits to write"
