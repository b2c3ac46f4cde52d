"""Diplomacy with negotiation, played through any function from a prompt to a reply.

Give `play` your own model's function. Run as it is, this uses a stand-in that reads the prompt.
"""

import re
from collections.abc import Callable

from boardjudge import Game
from boardjudge.llm import brief

Model = Callable[[str], str]

TALK = "Write your messages, one a line, as `POWER: text` or `ALL: text`."
ORDER = "Write your orders, one a line, and nothing else."
TRIES = 3


def negotiate(game: Game, model: Model) -> None:
    for seat in game.waiting_for:
        reply = model(f"{brief(game, seat)}\n\n{TALK}")
        for to, text in re.findall(r"^(\w[\w ]*): *(.+)$", reply, re.MULTILINE):
            if to.upper() in ("ALL", *game.seats):
                game.say(seat, text, to=() if to.upper() == "ALL" else to)


def order(game: Game, seat: str, model: Model) -> None:
    """The good orders are kept, and the model hears what is wrong with the rest."""
    prompt = f"{brief(game, seat)}\n\n{ORDER}"
    for _ in range(TRIES):
        reply = model(prompt)
        faults = game.order(reply, seat, strict=False)
        if not faults:
            return
        prompt = "\n".join([prompt, "", reply, "", *map(str, faults), "Mend these. " + ORDER])


def play(game: Game, model: Model, phases: int) -> None:
    while not game.is_over and len(game.phases) < phases:
        if game.phase.endswith("M"):
            negotiate(game, model)
        for seat in game.waiting_for:
            order(game, seat, model)
        print(game.judge())


def stand_in(prompt: str) -> str:
    """Offers peace, and takes each unit's first move. Its first try has a slip."""
    if prompt.endswith(TALK):
        return "ALL: Let us keep the peace."
    if "is refused" not in prompt:
        return "A Atlantis - Paris"
    choices = re.findall(r"([AF] \S+ [-R]) \{?([A-Z/]+)", prompt.split("Your legal orders")[1])
    return "\n".join(f"{stem} {place}" for stem, place in choices)


if __name__ == "__main__":
    play(Game("France vs Austria"), stand_in, phases=4)
