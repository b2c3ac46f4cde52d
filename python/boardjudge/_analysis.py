"""What the search makes of a position or a game of Diplomacy, and valuations of your own."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsFloat, TypeAlias

from . import _native
from ._results import natural

if TYPE_CHECKING:
    from ._agents import Call

#: That of the agent `search`.
EFFORT = 256

#: A function from a position to a value for every power, by its name. More is better, on any scale.
#: The position is as `Game.position` gives it, at the start of a movement phase, with its `winners`.
Valuation: TypeAlias = Callable[[dict[str, Any]], Mapping[str, SupportsFloat]]


class Question(NamedTuple):
    power: str | None
    effort: int
    seed: int
    seats: list[str]
    private: bool


@dataclass(frozen=True)
class Plan:
    """A power's orders for one phase, and its prospects if it gives them."""

    orders: list[str]
    #: How often the search would give exactly these orders.
    probability: float
    heading_for: float
    value: float


@dataclass(frozen=True)
class Outlook:
    """One power's prospects, if every power plays as the search would."""

    power: str
    #: How many centres it owns.
    centres: int
    #: How many it can expect to own in the coming years.
    heading_for: float
    #: Its share of the game, from 0 to 1, or its value by your own valuation.
    value: float
    #: The likeliest is first. There is none if it has nothing to order.
    plans: list[Plan]


@dataclass(frozen=True, repr=False)
class Analysis:
    """A position's evaluation, and each power's best plans. As a string it is the command's."""

    phase: str
    effort: int
    powers: dict[str, Outlook]
    _text: str = field(compare=False)

    @staticmethod
    def _of(data: dict[str, Any], text: str) -> Analysis:
        powers = {}
        for it in data["powers"]:
            powers[it["power"]] = Outlook(**it | {"plans": [Plan(**plan) for plan in it["plans"]]})
        return Analysis(data["phase"], data["effort"], powers, text)

    def __repr__(self) -> str:
        return self._text.rstrip()


@dataclass(frozen=True)
class Mistake:
    """One power's orders in one phase, for which the search has found clearly better ones."""

    phase: str
    #: Counted from one, as in the phase `"step 7"`.
    step: int
    power: str
    #: Whether the power gave no order at all.
    missed: bool
    centres_lost: float
    value_lost: float
    #: Each order that differs, and the better one. Among builds and removals either can be `None`.
    changes: list[tuple[str | None, str | None]]
    played: Plan
    better: Plan

    @staticmethod
    def _of(data: dict[str, Any]) -> Mistake:
        parts: dict[str, Any] = {key: Plan(**data[key]) for key in ("played", "better")}
        parts["changes"] = [(it["played"], it["better"]) for it in data["changes"]]
        return Mistake(**data | parts)


@dataclass(frozen=True)
class ReviewedPower:
    """The sums of all of one power's mistakes, listed or not."""

    power: str
    #: In how many phases it had something to order.
    decisions: int
    mistakes: int
    centres_lost: float
    value_lost: float


@dataclass(frozen=True, repr=False)
class Review:
    """The costliest decisions of a game. As a string it is the command's."""

    #: How many were reviewed.
    phases: int
    effort: int
    #: The costliest is first.
    mistakes: list[Mistake]
    powers: dict[str, ReviewedPower]
    _text: str = field(compare=False)

    @staticmethod
    def _of(data: dict[str, Any], text: str) -> Review:
        mistakes = [Mistake._of(it) for it in data["mistakes"]]
        powers = {it["power"]: ReviewedPower(**it) for it in data["powers"]}
        return Review(data["phases"], data["effort"], mistakes, powers, text)

    def __repr__(self) -> str:
        return self._text.rstrip()


class Search:
    """Diplomacy's agent `search`, with a valuation of your own in place of the built-in one."""

    def __init__(self, valuation: Valuation, *, effort: int = EFFORT) -> None:
        self.valuation = valuation
        self.effort = natural(effort, "effort")
        # It raises now, and not in the middle of a game.
        native_valuation(valuation)

    def __call__(self, call: Call) -> list[str]:
        if call.talk:
            return []
        return call._call.search(self.effort, native_valuation(self.valuation))


def native_valuation(valuation: Valuation | None) -> Callable[[dict[str, Any]], object] | None:
    if valuation is None:
        return None
    if not callable(valuation):
        raise TypeError(f"a valuation is a function of a position, and not {valuation!r}")
    return partial(_values, valuation)


def _values(valuation: Valuation, position: dict[str, Any]) -> list[tuple[str, float]]:
    values = valuation(position)
    if not isinstance(values, Mapping):
        kind = type(values).__name__
        raise _native.JudgeError(f"a valuation must give a dict of values by power, and not {kind}")
    return [(str(power), _number(power, value)) for power, value in values.items()]


def _number(power: str, value: SupportsFloat) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError) as error:
        message = f"the valuation's value for {power} is no finite number: {error}"
        raise _native.JudgeError(message) from None
