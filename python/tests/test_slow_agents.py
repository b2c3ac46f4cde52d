"""Agents that are `async`, that block, or that are late. Overlap is shown by barriers, not clocks."""

import asyncio
import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time

import pytest

from boardjudge import Game, JudgeError, in_this_loop, self_play, tournament

#: Seconds after which a test has failed.
PATIENCE = 30


class Meeting:
    """Lets no caller go on until seven have come. It is bound to the loop of the first."""

    def __init__(self):
        self.loop = None
        self.waiting = []
        self.count = 0

    async def __call__(self, call):
        self.loop = self.loop or asyncio.get_running_loop()
        self.waiting.append(own := self.loop.create_future())
        if len(self.waiting) == 7:
            self.count += 1
            while self.waiting:
                self.waiting.pop().set_result(None)
        await asyncio.wait_for(own, PATIENCE)


@pytest.mark.parametrize("terms", [{"talk_rounds": 2}, {"at_once": True}])
def test_seven_blocking_seats_are_asked_at_once(terms):
    meetings = []
    barrier = threading.Barrier(7, lambda: meetings.append(None), PATIENCE)

    def agent(call):
        barrier.wait()

    Game().run(agent, max_turns=2, **terms)
    assert len(meetings) == 2 * (terms.get("talk_rounds", 0) + 1)


def test_seven_async_seats_are_asked_at_once_on_one_loop_in_all_games():
    meeting = Meeting()

    class Player:
        def __init__(self):
            assert asyncio.get_running_loop() is meeting.loop

        async def __call__(self, call):
            await meeting(call)

    async def inside_a_loop():
        Game().run(Player, max_turns=1, talk_rounds=1)

    Game().run(meeting, max_turns=1)
    Game().run(lambda call: meeting(call), max_turns=1)
    asyncio.run(inside_a_loop())
    standings = tournament("classical", [Player], 2, max_turns=1, workers=1, timeout=PATIENCE)
    assert (meeting.count, standings.agents[0].forfeits) == (6, 0)


def test_seven_async_seats_can_each_block_in_a_thread():
    barrier = threading.Barrier(7, timeout=PATIENCE)

    async def agent(call):
        await asyncio.to_thread(barrier.wait)

    assert Game().run(agent, max_turns=1).turns == 1


def test_agents_can_run_on_the_callers_loop_and_are_cancelled_with_it():
    async def main():
        meeting = Meeting()
        meeting.loop = asyncio.get_running_loop()
        await in_this_loop(Game().run, meeting, max_turns=1)
        await in_this_loop(tournament, "classical", [meeting], 1, max_turns=1)
        assert meeting.count == 2

        asked = asyncio.Event()

        async def stuck(call):
            asked.set()
            await asyncio.Event().wait()

        game = asyncio.create_task(in_this_loop(tournament, "classical", [stuck], 50))
        await asked.wait()
        game.cancel()

    # It returns only when the tournament's thread has ended.
    asyncio.run(main())


def test_an_async_agent_that_would_wait_for_itself_is_told():
    async def idle(call):
        return None

    async def nested(call):
        call.game.run(idle, max_turns=1)

    async def mended(call):
        await in_this_loop(call.game.run, idle, max_turns=1)

    with pytest.raises(JudgeError, match="in_this_loop"):
        Game("RPS").run(nested, max_turns=1)
    assert Game("RPS").run(mended, max_turns=1).turns == 1


def test_by_default_a_plain_function_stays_on_the_callers_thread():
    threads = set()
    Game().run(lambda _: threads.add(threading.current_thread()), max_turns=2)
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize("terms", [{"timeout": PATIENCE}, {"talk_rounds": 1, "at_once": False}])
def test_plain_functions_can_be_asked_one_at_a_time(terms):
    steps = []

    def agent(call):
        steps.append(call.seat)
        time.sleep(0.002)
        steps.append(call.seat)

    Game().run(agent, max_turns=1, **terms)
    assert steps[:14] == sorted(Game().seats * 2)


def test_an_instance_keeps_to_one_thread_which_ends_with_the_game():
    threads = set()

    class Diarist:
        def __init__(self):
            self.diary = sqlite3.connect(":memory:")

        def __call__(self, call):
            self.diary.execute("select 1")
            threads.add(threading.current_thread())

    Game().run(Diarist, max_turns=2, talk_rounds=1)
    for thread in threads:
        thread.join(PATIENCE)
    assert [it.is_alive() for it in threads] == [False] * 7


def late_agents(ended):
    """Each never answers, and sets `ended` when it is stopped."""

    def spins(call):
        try:
            while True:
                pass
        finally:
            ended.set()

    async def waits(call):
        try:
            await asyncio.Event().wait()
        finally:
            ended.set()

    async def blocks_the_loop(call):
        spins(call)

    return {it.__name__: it for it in (spins, waits, blocks_the_loop)}


@pytest.mark.parametrize("kind", late_agents(None))
def test_a_late_agent_forfeits_and_is_stopped(kind):
    ended = threading.Event()
    game = Game()
    agents = {"France": late_agents(ended)[kind]}
    with pytest.warns(UserWarning, match="FRANCE forfeits: its agent gave no answer within"):
        outcome = game.run(agents, others="greedy", max_turns=2, talk_rounds=1, timeout=0.3)
    assert outcome.forfeits == {"FRANCE": "gave no answer within 0.3 s"}
    assert game.phases == ["S1901M", "F1901M"]
    assert ended.wait(PATIENCE)


def test_lateness_is_a_cause_of_loss_in_a_tournament():
    agents = [late_agents(threading.Event())["waits"], "greedy"]
    with pytest.warns(UserWarning, match="gave no answer"):
        standings = tournament("monopoly-us", agents, 2, timeout=0.05)
    assert standings.agents[0].losses == {"timeout": 2}


async def async_failure(call):
    return None if call.phase == "S1901M" else 1 / 0


def failure(call):
    return None if call.phase == "S1901M" else 1 / 0


@pytest.mark.parametrize("agent", [failure, async_failure])
def test_an_exception_is_raised_by_a_run_and_forfeits_in_a_tournament(agent):
    game = Game()
    with pytest.raises(ZeroDivisionError) as raised:
        game.run({"France": agent}, others="greedy", talk_rounds=1)
    assert (game.phases, raised.traceback[-1].name) == (["S1901M"], agent.__name__)
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        standings = tournament("RPS", [agent, "random"], 2, max_years=1, talk_rounds=1)
    assert standings.agents[0].losses == {"crash": 2}


HANGING_AGENTS = """
import asyncio, os, time, boardjudge
def blocking(call):
    os.write(1, b"!")
    time.sleep(600)
async def awaiting(call):
    await asyncio.to_thread(blocking, call)
"""


def test_late_agents_do_not_keep_the_interpreter_from_exiting():
    run = "boardjudge.Game().run([blocking, awaiting], talk_rounds=1, timeout=0.1)"
    command = [sys.executable, "-c", f"{HANGING_AGENTS}print({run}.ending)"]
    assert "abandoned" in subprocess.check_output(command, text=True, timeout=PATIENCE)


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
@pytest.mark.parametrize("start", ["Game().run(", "tournament('classical', "])
def test_ctrl_c_stops_a_game_that_waits_for_agents(start):
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    script = f"{handler}{HANGING_AGENTS}boardjudge.{start}[blocking, awaiting], talk_rounds=1)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        try:
            child.stdout.read(7)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=PATIENCE)[1].endswith(b"KeyboardInterrupt\n")
        finally:
            child.kill()


def test_an_agent_that_awaits_a_cancelled_task_forfeits():
    async def agent(call):
        task = asyncio.create_task(asyncio.sleep(60))
        task.cancel()
        await task

    with pytest.warns(UserWarning, match="awaited something that was cancelled"):
        standings = tournament("RPS", [agent, "random"], games=2, max_years=1)
    assert sum(it.forfeits for it in standings.seats) == 2


def test_games_that_would_be_played_after_the_loop_is_taken_back_are_refused():
    games = in_this_loop(self_play, "RPS", ["random"], games=1)
    with pytest.raises(JudgeError, match="played within the call"):
        asyncio.run(games)
