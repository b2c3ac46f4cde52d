"""A tournament of Diplomacy among language models that negotiate.

Give `negotiator` your own model: any `async` function from a prompt to a reply. Run as it is, this
uses mock models that take a while over each reply. All seven seats wait for theirs at the same time,
so a game takes as long as it would with one slow seat.
"""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from functools import partial

from boardjudge import Agent, Call, tournament
from boardjudge.llm import brief

Model = Callable[[str], Awaitable[str]]

TALK = "Write your messages, one a line, as `POWER: text` or `ALL: text`."
ORDER = "Write your orders, one a line, and nothing else."
SECONDS_A_REPLY = 0.1


def negotiator(model: Model) -> Agent:
    async def agent(call: Call) -> str | None:
        # The brief has the position, the last results, the messages and any faults to be mended.
        if not call.talk:
            return await model(f"{brief(call)}\n\n{ORDER}")
        reply = await model(f"{brief(call)}\n\n{TALK}")
        for to, text in re.findall(r"^(\w[\w ]*): *(.+)$", reply, re.MULTILINE):
            call.say(text, to=None if to.upper() == "ALL" else to)
        return None

    return agent


async def mock_model(prompt: str, keeps_word: bool) -> str:
    """Asks the others to stay out of the seas, and promises to. Its very first order has a slip."""
    await asyncio.sleep(SECONDS_A_REPLY)
    power, phase = re.findall(r"^You are (\S+) .* at (\w+)\.$", prompt, re.MULTILINE)[0]
    askers = re.findall(rf"^(\w+) to all \({phase}\): Keep", prompt, re.MULTILINE)
    if prompt.endswith(TALK):
        promises = [f"{it}: My fleets will hold." for it in askers if it != power]
        return "\n".join(promises) or "ALL: Keep your fleets in port."
    if phase == "S1901M" and "is refused" not in prompt:
        return "A Atlantis - Paris"
    has_promised = re.search(rf"^{power} to \w+ \({phase}\): My fleets", prompt, re.MULTILINE)
    units = "A" if has_promised and keeps_word else "AF"
    legal = prompt.partition("Your legal orders")[2]
    moves = re.findall(rf"(?:^|; )([{units}] \S+ [-R]) \{{?([A-Z/]+)", legal, re.MULTILINE)
    return "\n".join(f"{stem} {place}" for stem, place in moves)


def seconds_for_a_game(agents: dict[str, Agent], pins: dict[str, str]) -> float:
    start = time.perf_counter()
    tournament("classical", agents, 1, pins=pins, max_turns=2, talk_rounds=2, retries=1)
    return time.perf_counter() - start


if __name__ == "__main__":
    honest = negotiator(partial(mock_model, keeps_word=True))
    sly = negotiator(partial(mock_model, keeps_word=False))
    # With `out="games"`, each game is saved with its messages, for `boardjudge view`.
    standings = tournament(
        "classical",
        {"honest": honest, "sly": sly},
        games=4,
        max_years=2,
        talk_rounds=2,
        timeout=60,
        retries=1,
        workers=4,
    )
    for it in standings.agents:
        print(f"{it.name}: {it.mean_score:.1f} centres, and {it.refused} answers to mend")

    one = seconds_for_a_game({"sly": sly, "greedy": "greedy"}, {"sly": "France"})
    seven = seconds_for_a_game({"sly": sly}, {})
    print(f"A short game takes {one:.2f} s with one slow seat, and {seven:.2f} s with seven.")
