"""Tournaments on a cluster that is already running, and agents that end their process."""

import asyncio
import ctypes
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
import ray

from boardjudge import Game, load_all, tournament

pytestmark = pytest.mark.filterwarnings("ignore:an agent forfeits")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its workers' folder is no test's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workers"))
        ray.init("local", num_cpus=2, include_dashboard=False, log_to_driver=False)
    yield {"ray": "auto"}
    ray.shutdown()


def failing_as(seat, fail):
    def agent(call):
        if call.seat == seat and call.phase == "F1901M":
            fail()
        return call.random.choice(call.legal)

    return agent


def hold(fail, games=2, **terms):
    """Of two agents in Python, one fails whenever it has Austria: in every other game."""
    agents = {"bad": failing_as("AUSTRIA", fail), "good": failing_as(None, fail)}
    return tournament("France vs Austria", agents, games, max_years=2, **terms)


def test_relative_paths_are_the_callers(cluster):
    Path("duel.ron").write_text('(format: 1, name: "Duel", extends: "France vs Austria")')
    Path("book.txt").write_text("A PAR - BUR")

    def reader(call):
        return Path("book.txt").read_text()

    terms = {"pins": {"reader": "France"}, "max_turns": 1, "out": "games", "csv": "list.csv"}
    standings = tournament("duel.ron", [reader, "random"], 3, **terms, **cluster)
    assert standings.agents[0].forfeits == 0
    assert ["A BUR" in it.position()["units"]["FRANCE"] for it in load_all("games")] == [True] * 3
    assert len(Path("list.csv").read_text().splitlines()) > 3


def test_a_segmentation_fault_costs_what_an_exception_does(cluster):
    with pytest.warns(UserWarning, match="bad has killed its process as AUSTRIA"):
        standings = hold(lambda: ctypes.string_at(0), out="games", **cluster)
    bad, good = standings.agents
    assert (bad.forfeits, bad.losses["crash"], good.forfeits) == (1, 1, 0)
    raised = hold(lambda: 1 / 0, out="raised")
    assert (standings.agents, standings.seats) == (raised.agents, raised.seats)
    ends = [[it.position() for it in load_all(folder)] for folder in ("games", "raised")]
    assert ends[0] == ends[1]


def test_a_game_that_loses_two_workers_by_chance_is_no_forfeit(cluster, tmp_path):
    def twice():
        for name in ("first", "second"):
            with suppress(FileExistsError):
                (tmp_path / name).touch(exist_ok=False)
                os.kill(os.getpid(), 9)

    assert hold(twice, **cluster) == hold(lambda: None)
    assert (tmp_path / "second").exists()


def test_sys_exit_forfeits_on_threads_too(cluster):
    class Quitter:
        def __init__(self):
            sys.exit("no weights")

    with pytest.warns(UserWarning, match="no weights"):
        quitter, _ = tournament("RPS", [Quitter, "random"], 2, max_years=1).agents
    assert quitter.losses == {"crash": 2}
    standings = hold(sys.exit)
    assert [it.forfeits for it in standings.agents] == [1, 0]
    assert hold(sys.exit, **cluster) == standings


@pytest.mark.parametrize("is_async", [False, True])
def test_of_seats_that_think_at_once_only_the_killer_forfeits(cluster, is_async):
    def plain(call):
        if (call.seat, call.phase) == ("ITALY", "F1901M"):
            time.sleep(0.05)
            os._exit(0)
        time.sleep(0.2)

    async def waiting(call):
        await asyncio.to_thread(plain, call)

    game = Game(powers=["Austria", "Italy", "Turkey"])
    agents = [waiting if is_async else plain]
    standings = tournament(game, agents, 1, max_years=1, at_once=True, **cluster)
    assert {it.name: it.forfeits for it in standings.seats if it.forfeits} == {"ITALY": 1}
