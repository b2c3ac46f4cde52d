"""A game with talk among seven slow seats, beside the same with one."""

import asyncio
import time

from boardjudge import Agent, Call, Game
from boardjudge.llm import brief

SECONDS_A_REPLY = 0.25
TALK_ROUNDS = 2
#: With no orders, both are movement phases.
PHASES = 2


def blocking(call: Call) -> None:
    prompt = brief(call)
    time.sleep(SECONDS_A_REPLY)
    call.say(f"I have read {len(prompt)} characters.")


async def awaiting(call: Call) -> None:
    prompt = brief(call)
    await asyncio.sleep(SECONDS_A_REPLY)
    call.say(f"I have read {len(prompt)} characters.")


def seconds(agent: Agent, slow_seats: int) -> float:
    game = Game()
    agents = {seat: agent for seat in game.seats[:slow_seats]}
    others = None if slow_seats == len(game.seats) else lambda _: None
    start = time.perf_counter()
    game.run(agents, others=others, seed=1, max_turns=PHASES, talk_rounds=TALK_ROUNDS)
    taken = time.perf_counter() - start
    if len(game.messages) != slow_seats * PHASES * (TALK_ROUNDS + 1):
        raise SystemExit("a slow seat was not asked in every round")
    return taken


def seven_and_one(is_async: bool = False) -> tuple[float, float]:
    """The seconds by the clock that a game takes with seven slow seats, and with one."""
    agent = awaiting if is_async else blocking
    return seconds(agent, 7), seconds(agent, 1)
