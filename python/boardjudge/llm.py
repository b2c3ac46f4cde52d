"""A seat's view of a game as compact text, for a language model's prompt."""

import re
from collections import defaultdict
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from . import _native
from ._agents import Call, Recollection, TalkRound
from ._game import Game
from ._native import JudgeError
from ._results import Message, natural

__all__ = ["brief", "compact"]

# A Diplomacy order up to its destination or its unit, or the first word of a Monopoly order.
_STEM = re.compile(
    r"[AF] .* [-R] |[AF] \S+ S (?=[AF] )|(?:mortgage|lift|bid|move to|build 1|sell 1) "
)


def compact(orders: list[str]) -> str:
    """Orders on few lines, one for each unit: `A PAR - {BRE | BUR}` stands for two orders."""
    stems: defaultdict[str, list[str]] = defaultdict(list)
    for order in orders:
        stem = match[0] if (match := _STEM.match(order)) else order
        stems[stem].append(order[len(stem) :])
    rows: defaultdict[str, list[str]] = defaultdict(list)
    for stem, ends in stems.items():
        unit = match[0] if (match := re.match(r"[AF] \S+", stem)) else stem
        rows[unit].append(stem + (ends[0] if len(ends) == 1 else "{" + " | ".join(ends) + "}"))
    return "\n".join("; ".join(row) for row in rows.values())


def brief(game: Game | Call, seat: str | None = None, *, messages: int = 30) -> str:
    """The position, the last results, the seat's messages, and its legal orders.

    Inside an agent, give it the call. That adds the round of talk, and the last answer's faults.
    It has all the messages of the present phase, and the latest `messages` of earlier ones. In
    Diplomacy the results go back to the last movement phase.

    It holds no other seat's private words or unjudged orders, and under fog of war only what the
    seat sees.
    """
    call = None
    if isinstance(game, Call):
        call = game
        game = call.game
        if seat is not None and game.seats[game._game.seat_index(seat)] != call.seat:
            raise JudgeError(f"the call is {call.seat}'s, and can brief no other seat")
        seat = call.seat
    elif seat is None:
        raise TypeError("a brief of a game needs a seat")
    seat = game.seats[game._game.seat_index(seat)]
    heard, events = _recollect(game, seat)
    parts = [
        f"You are {seat} in {game.variant} ({game.kind.title()}), at {game.phase}.",
        game.question.get("notation"),
        game._game.summary(seat).rstrip(),
        _results(game.kind, events),
        _messages(heard, game.phase, natural(messages, "messages")),
    ]
    if call and call.faults:
        parts.append("\n".join(["In your last answer:", *map(str, call.faults)]))
    parts.append(_question(game, seat, call.talk if call else None))
    return "\n\n".join(filter(None, parts))


def _recollect(game: Game, seat: str) -> tuple[list[Message], list[dict[str, Any]]]:
    """The seat's messages and the last events. A call's game also knows what came before it."""
    own = Recollection(partial(_native.recollect, game._game, seat))
    earlier: Recollection | None = vars(game).get("_recollection")
    if earlier is None:
        return own.messages, own.events
    heard = [it for it in earlier.messages if not it.to or seat in (it.sender, *it.to)]
    return heard + own.messages, own.events or earlier.events


def _results(kind: str, events: list[dict[str, Any]]) -> str:
    if kind != "diplomacy":
        return "\n".join(["Last events:", *(it["text"] for it in events)]) if events else ""
    rows = []
    orders = (it for it in events if it["kind"] == "order")
    for phase, judged in groupby(orders, itemgetter("phase")):
        rows.append(f"In {phase}:")
        rows += [f"{it['power']}: {it['order']} [{', '.join(it['outcome'])}]" for it in judged]
    return "\n".join(rows)


def _messages(heard: list[Message], phase: str, most_earlier: int) -> str:
    if not heard:
        return ""
    earlier = [it for it in heard if it.phase != phase]
    left_out = max(len(earlier) - most_earlier, 0)
    rows = [f"Messages, without the {left_out} oldest:" if left_out else "Messages:"]
    for it in earlier[left_out:] + [it for it in heard if it.phase == phase]:
        # On one line each, so that none can pass for another's.
        text = " ".join(it.text.split())
        rows.append(f"{it.sender} to {', '.join(it.to) or 'all'} ({it.phase}): {text}")
    return "\n".join(rows)


def _question(game: Game, seat: str, talk: TalkRound | None) -> str:
    if game.is_over:
        return f"The game is over, in favour of {', '.join(game.winners)}."
    now = f"Now {game.question['text']}."
    if talk:
        now = f"This is round {talk.round} of {talk.rounds} of talk. Orders come after it."
    if legal := game.legal_orders(seat):
        return f"{now} Your legal orders, where {{X | Y}} is a choice of one:\n{compact(legal)}"
    return f"{now} You have nothing to order."
