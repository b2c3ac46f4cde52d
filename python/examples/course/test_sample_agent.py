"""Scripted dice make a game a test: `python -m boardjudge.compat -m pytest`."""

from adjudicator import Adjudicator
from sample_agent import Agent


def test_it_builds_evenly_and_keeps_its_reserve():
    # Agent 1 buys Baltic. From 7 a card takes it to Boardwalk, and its next throw to Mediterranean.
    dice = [(1, 2), (4, 6), (2, 2), (1, 1)]
    _, final = Adjudicator().runGame(Agent(1), Agent(2), dice, chanceCards=[13])
    assert final[1][1] == final[1][3] == 6
    assert final[3][0] == 1500 - 60 - 400 + 200 - 60 - 10 * 50


def test_it_leaves_jail_with_its_card():
    # Chance gives agent 1 the jail card on square 7, and sends it to jail from 22.
    dice = [(3, 4), (4, 6), (4, 4), (3, 4), (4, 6), (4, 6)]
    _, final = Adjudicator().runGame(Agent(1), Agent(2), dice, chanceCards=[7, 9])
    assert final[1][40] == 0
    assert final[2][0] == 20
