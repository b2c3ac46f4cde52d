"""Copying a game and playing on in the copy."""

import copy
import pickle
import random

import pytest

from boardjudge import Game, OrderError


def random_orders(game, rng):
    """For each power, one legal order for each unit, or as many builds or removals as are due."""
    orders = {}
    for seat in game.waiting_for:
        legal = game.legal_orders(seat)
        rng.shuffle(legal)
        own = list({it[2:5]: it for it in legal}.values())
        orders[seat] = own[:1] if game.phase.endswith("A") else own
    return orders


def contents(report):
    return report.phase, report.events, report.results, str(report)


@pytest.mark.parametrize("variant", ["France vs Austria", "Classical - Fog of War"])
def test_a_report_that_is_read_late_tells_of_its_own_phase(variant):
    game, rng = Game(variant), random.Random(1)
    game.name_players({"France": "Ann"})
    reports, expected = [], []
    for _ in range(6):
        reports.append(game.play(random_orders(game, rng)))
        expected.append(contents(game.report()))
    game.undo("S1901M")
    game.name_players({"France": "Bob"})
    game.play()
    game.end()
    unread = pickle.loads(pickle.dumps(reports[0])), copy.deepcopy(reports[1]), *reports[2:]
    assert [contents(it) for it in unread] == expected


def test_so_does_that_of_a_throw():
    game = Game("monopoly-us", seed=1)
    report = game.throw("1+2")
    expected = contents(game.report())
    game.undo()
    game.throw("2+3")
    assert contents(report) == expected


def test_copies_of_a_long_game_go_their_own_ways():
    game, rng = Game("France vs Austria"), random.Random(2)
    twins = []
    for number in range(70):
        game.say("France", f"message {number}")
        game.note("count", number)
        if number == 3:
            game.resign("Austria")
        if number == 5:
            game.replace("Austria", "Ann")
        twins.append((game.copy(), game.to_json()))
        game.play(random_orders(game, rng) if number < 10 else ())
    final = game.to_json()
    for twin, text in twins[::3]:
        assert twin.to_json() == text
        separate = Game.from_json(text)
        for each in (twin, separate):
            each.play()
            each.undo(each.phases[len(each.phases) // 2])
            each.name_players({"Austria": "Bob"})
            each.say("Austria", "again")
            each.play()
        assert twin.to_json() == separate.to_json()
        assert twin.waiting_for == Game.from_json(twin.to_json()).waiting_for
    assert game.to_json() == final


def test_every_way_of_passing_orders_gives_the_same_game():
    game, rng = Game(), random.Random(3)
    for _ in range(8):
        orders = random_orders(game, rng)
        by_seat, as_text, with_comments = game.copy(), game.copy(), game.copy()
        for seat, own in orders.items():
            by_seat.order(own, seat)
        by_seat.judge()
        as_text.play("\n".join(f"{seat}: {'; '.join(own)}" for seat, own in orders.items()))
        with_comments.play({seat: [f"{it} # so" for it in own] for seat, own in orders.items()})
        game.play(orders)
        assert {it.to_json() for it in (by_seat, as_text, with_comments)} == {game.to_json()}


@pytest.mark.parametrize("on_file", ["A PAR - BUR", "A PAR - BUR\nBuilds: A Par"])
def test_a_refused_text_leaves_all_that_is_on_file(on_file):
    game = Game()
    game.order(on_file, "France")
    before = game.to_json()
    with pytest.raises(OrderError):
        game.order("A PAR - PIC\nA MAR - MOS\nBuilds: F Bre", "France", replace=True)
    assert game.to_json() == before


def test_no_order_is_taken_unless_all_are_even_from_generators():
    game = Game()
    with pytest.raises(OrderError):
        game.order({"France": iter(["A PAR - BUR"]), "Italy": iter(["A ROM - MOS"])})
    assert game.pending == {}
