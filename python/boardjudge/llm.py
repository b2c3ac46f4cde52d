"""A seat's view of a game as compact text, for a language model's prompt."""

import re
from collections import defaultdict

from ._game import Game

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


def brief(game: Game, seat: str, *, messages: int = 30) -> str:
    """The position, the last phase's results, the seat's latest `messages`, and its legal orders.

    It holds no other seat's private words or unjudged orders, and under fog of war only what the
    seat sees.
    """
    seat = game.seats[game._game.seat_index(seat)]
    parts = [f"You are {seat} in {game.variant} ({game.kind.title()}), at {game.phase}."]
    if notation := game.question.get("notation"):
        parts.append(notation)
    parts.append(game._game.summary(seat).rstrip())
    if game.phases:
        report = game.report(seat=seat if game.has_fog else None)
        orders = [
            f"{it.seat}: {it.order} [{', '.join(it.outcome)}]"
            for it in report.results
            if it.text and it.order
        ]
        news = orders if game.kind == "diplomacy" else [event["text"] for event in report.events]
        parts.append("\n".join([f"In {report.phase}:", *(news or ["no orders"])]))
    seen = [it for it in game.messages if not it.to or seat in (it.sender, *it.to)]
    if seen and messages > 0:
        # On one line each, so that none can pass for another's.
        said = [
            f"{it.sender} to {', '.join(it.to) or 'all'} ({it.phase}): {' '.join(it.text.split())}"
            for it in seen
        ]
        parts.append("\n".join(["Messages:", *said[-messages:]]))
    if game.is_over:
        parts.append(f"The game is over, in favour of {', '.join(game.winners)}.")
    elif legal := game.legal_orders(seat):
        parts.append(
            f"Now {game.question['text']}. Your legal orders, where {{X | Y}} is a choice of one:\n{compact(legal)}"
        )
    else:
        parts.append(f"Now {game.question['text']}. You have nothing to order.")
    return "\n\n".join(parts)
