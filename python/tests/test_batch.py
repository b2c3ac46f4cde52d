import pickle

import numpy as np
import pytest

import boardjudge
from boardjudge import Game, JudgeError
from boardjudge.learn import Batch

EDITIONS = [name for name in boardjudge.variants() if name.startswith("Monopoly")]
TOO_LARGE = ["Europa Renovatio", "World War IV", "World War IV: Sea Lanes", "World War IV v6"]
FOG = boardjudge.variants(rule="fog")[0]
MAPS = [name for name in boardjudge.variants() if name not in EDITIONS and name not in TOO_LARGE]


def test_a_map_with_too_many_orders_is_refused():
    with pytest.raises(boardjudge.JudgeError, match="too many for a batch"):
        Batch(TOO_LARGE[1], 1)


@pytest.mark.parametrize("variant", MAPS)
def test_masks_are_the_legal_orders_and_steps_are_phases(variant):
    batch = Batch(variant, 1, seed=1, restart=False)
    words = np.array([word for menu in batch.menus for word in menu], dtype=object)
    for _ in range(12):
        game, actions = batch.game(0), batch.sample()
        legal = {order for seat in game.seats for order in game.legal_orders(seat)}
        assert set(words[batch.mask(private=True)[0]]) == legal - {"WAIVE"} | {""}
        actors = batch.actors(private=True)[0]
        for menu, action, actor in zip(batch.menus, actions[0], actors, strict=True):
            if action:
                game.order(menu[action], batch.seats[actor])
        game.judge()
        step = batch.step(actions)
        assert not step.illegal.any()
        assert batch.game(0).position(private=True) == game.position(private=True)
        assert list(step.scores[0]) == list(game.scores.values())
        if step.terminated[0] or step.truncated[0]:
            break


def test_only_a_variant_with_transforms_has_actions_for_them():
    assert "F ZIN T A ZIN" in {word for menu in Batch("vdip-Duo", 1).menus for word in menu}
    assert not any(" T " in word for menu in Batch("classical", 1).menus for word in menu)


def test_an_observation_shows_the_board():
    batch = Batch("classical", 2)
    row = batch.observe()[1, batch.places.index("STP")]
    assert {name for name, value in zip(batch.channels, row, strict=True) if value} == {
        *("land", "water", "centre", "spring", "movement"),
        *("unit fleet", "unit coast 2", "unit RUSSIA", "owner RUSSIA", "home RUSSIA"),
    }


@pytest.mark.parametrize("edition", EDITIONS)
def test_masked_monopoly_actions_are_legal_and_games_end(edition):
    batch, rng, ended = Batch(edition, 4, seed=2, limit=15), np.random.default_rng(2), 0
    for _ in range(600):
        mask = batch.mask()
        assert (batch.actors() >= 0).all() and (batch.observe() >= 0).all()
        step = batch.step((rng.random(mask.shape) * mask * (rng.random() < 0.5)).argmax(1))
        assert not step.illegal.any()
        ended += (step.terminated | step.truncated).sum()
    assert ended


def test_a_seed_repeats_a_batch():
    def run(seed):
        batch = Batch("monopoly-us", 3, seed=seed)
        for _ in range(200):
            batch.step(batch.sample())
        return batch.observe()

    assert (run(1) == run(1)).all() and (run(1) != run(2)).any()


def test_wrong_actions():
    batch = Batch("RPS", 1)
    assert batch.step([[0, 1, 0]]).illegal[0] == 1
    for actions in ([[0, 0]], [[0.0, 0, 0]], [[0, 0, 99]], [[0, -1, 0]], [[2**40, 0, 0]]):
        with pytest.raises(JudgeError, match="actions"):
            batch.step(actions)


def channels_of(batch, place, **view):
    row = batch.observe(**view)[0, batch.places.index(place)]
    return {name: value for name, value in zip(batch.channels, row, strict=True) if value}


def test_an_observation_has_the_viewer_and_the_last_orders():
    game = Game()
    game.play("A Par - Bur; A Mun - Bur; A Mar S A Mun - Bur")
    batch = Batch(game)
    assert channels_of(batch, "MAR", seat="France").keys() == {
        *("land", "water", "centre", "fall", "movement"),
        *("unit army", "unit FRANCE", "owner FRANCE", "home FRANCE"),
        *("last support", "last order by FRANCE", "last helped GERMANY"),
        *("viewer FRANCE", "own unit", "own centre"),
    }
    assert channels_of(batch, "BUR", seat="Italy") == {
        **dict.fromkeys(["land", "fall", "movement", "unit army", "unit GERMANY"], 1),
        "last moves here": 2,
        "last supports here": 1,
        "viewer ITALY": 1,
    }
    assert {"last hold", "last order by ITALY"} < channels_of(batch, "VEN").keys()


def test_an_observation_has_the_year_and_the_builds_due():
    game = Game()
    for _ in range(4):
        game.judge()
    game.play("A Mar - Spa; A Par - Bur; F Bre - Pic; A Ven - Tyr; F Tri - Alb")
    game.play("A Bur - Bel; A Tyr - Tri")
    batch = Batch(game)
    seen = channels_of(batch, "PAR")
    assert seen["year"] == np.float32(0.2) and seen["adjustment"] == 1
    assert {name: value for name, value in seen.items() if "builds" in name} == {
        "builds due FRANCE": 2,
        "builds due ITALY": 1,
        "builds due AUSTRIA": -1,
    }
    sites = batch.observe()[0, :, batch.channels.index("may build")]
    assert {batch.places[it] for it in sites.nonzero()[0]} == {"BRE", "MAR", "PAR", "VEN"}


@pytest.mark.parametrize("variant", ["classical", "vdip-Duo", FOG, "monopoly-us"])
def test_an_observation_does_not_depend_on_how_a_row_got_there(variant):
    batch = Batch(variant, 2, seed=4, limit=50)
    other = Batch(variant, 3, limit=3)
    for _ in range(25):
        batch.step(batch.sample())
        game = batch.game(1)
        other.set(2, Game.from_json(game.to_json()))
        copy = pickle.loads(pickle.dumps(batch))
        for method in (Batch.observe, Batch.mask):
            expected = method(batch, seat=batch.seats)[1]
            assert np.array_equal(method(other, seat=batch.seats)[2], expected)
            assert np.array_equal(method(Batch([game]), seat=batch.seats)[0], expected)
            assert np.array_equal(method(copy, seat=batch.seats)[1], expected)
            assert np.array_equal(method(batch, seat=batch.seats[1])[1], expected[1])


@pytest.mark.parametrize("variant", ["classical", FOG])
def test_the_last_actions_are_those_that_a_seats_report_has(variant):
    game = Game(variant)
    for seed in range(8):
        is_movement = game.phase.endswith("M")
        game.play({seat: game.suggest(seat, "random", seed=seed) for seat in game.waiting_for})
        batch = Batch(game)
        for seat in game.seats if is_movement else []:
            actions = batch.last_actions(seat=seat)[0]
            words = {menu[action] for menu, action in zip(batch.menus, actions, strict=True)}
            results = game.report(seat=seat).results
            assert words - {""} == {it.order for it in results if it.seat in game.seats}
            ordered = batch.observe(seat=seat)[0][
                :, [it.startswith("last order") for it in batch.channels]
            ]
            assert np.array_equal(ordered.any(axis=1), actions > 0)


def test_a_position_that_was_edited_keeps_its_last_orders():
    game = Game()
    game.play("A Par - Bur")
    game.edit("remove Bur")
    again = Batch(game).game(0)
    assert again.position() == game.position()
    assert "last move" in channels_of(Batch(again), "PAR")


def test_each_row_is_judged_by_its_own_rulebook():
    # Without a fleet to convoy it, an army goes overland in one rulebook and stays put in the other.
    games = [Game(rules=rules) for rules in ("godip", "datc")]
    for game in games:
        game.play("F Lon - Nth; A Lvp - Yor")
    batch = Batch(games)
    assert [batch.game(row).rules for row in range(2)] == ["godip", "datc"]
    actions = np.zeros((2, len(batch.places)), int)
    slot = batch.places.index("YOR")
    actions[:, slot] = batch.menus[slot].index("A YOR - LON VIA")
    batch.step(actions)
    for row, game in enumerate(games):
        game.order("A YOR - LON VIA", strict=False)
        game.judge()
        assert batch.game(row).position() == game.position()
    assert games[0].position() != games[1].position()


def test_rows_are_set_copied_and_selected():
    fall = Game()
    fall.play("A Par - Bur")
    batch = Batch([Game(), fall, "classical"], limit=1)

    def phases():
        return [batch.game(row).phase for row in range(len(batch))]

    assert phases() == ["S1901M", "F1901M", "S1901M"]
    batch.copy_rows([0, 1], [1, 0])
    assert phases() == ["F1901M", "S1901M", "S1901M"]
    batch.set([False, False, True], fall.position())
    assert batch.game(2).position() == fall.position()
    assert batch.select([1, 1, -1]).game(2).phase == "F1901M"
    # Rows 0 and 2 reach their limit, and go back to the fall.
    step = batch.step(np.zeros((3, 75), int))
    assert list(step.ended) == [0, 2] and phases() == ["F1901M"] * 3
    assert [step.final.game(row).phase for row in range(2)] == ["S1902M"] * 2


@pytest.mark.parametrize("variant", ["Pure", "monopoly-us"])
def test_the_final_observation_is_that_of_a_game_which_does_not_restart(variant):
    restarting, waiting = (Batch(variant, 4, limit=3, restart=it) for it in (True, False))
    step = None
    while step is None or not step.ended.size:
        actions = waiting.sample()
        step = restarting.step(actions)
        assert waiting.step(actions).final is None
    assert np.array_equal(step.final.observe(), waiting.observe()[step.ended])
    assert not np.array_equal(step.final.observe(), restarting.observe()[step.ended])


@pytest.mark.parametrize("variant", ["classical", "monopoly-us"])
def test_each_selection_has_its_own_draws_and_a_seed_repeats_them(variant):
    def rollouts():
        root = Batch(variant, seed=1)
        for _ in range(3):
            leaves = root.select([0, 0])
            for _ in range(8):
                leaves.step(leaves.sample())
            yield from (board.tobytes() for board in leaves.observe())

    assert len(set(rollouts())) == 6 and list(rollouts()) == list(rollouts())


@pytest.mark.parametrize("variant", ["classical", "Hundred"])
def test_the_limit_counts_years_as_a_run_does(variant):
    game, batch = Game(variant), Batch(variant, limit=3, restart=False)
    game.run("greedy", seed=1, max_years=3)
    while not batch.step(batch.sample()).truncated[0]:
        pass
    assert batch.game(-1).phase == game.phase


def test_a_won_game_can_be_a_row():
    game = Game("RPS")
    game.judge()
    game.play("A CON - FRE")
    batch = Batch([game], restart=False)
    assert batch.step(batch.sample("greedy")).winners.tolist() == [[True, False]]


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: Batch([]), "no game"),
        (lambda: Batch([Game()], 2), "the list has 1"),
        (lambda: Batch([Game(), Game("Pure")]), "game 1 .* Pure, and the batch plays Classical"),
        (lambda: Batch([Game(), Game(powers="France,Italy")]), "other rules, powers"),
        (lambda: Batch(["monopoly-us", Game("monopoly-us", players=3)]), "or players"),
        (lambda: Batch([Game(), 3]), "cannot come from a builtins.int"),
        (lambda: Batch(Game().position()), "a dict names no variant"),
        (lambda: Batch("Pure").set(1, "Pure"), "no row 1 in a batch of 1"),
        (lambda: Batch("Pure").set(0.5, "Pure"), "rows are an index"),
        (lambda: Batch("Pure").set(0, Game().position()), "not a position of Pure"),
        (lambda: Batch("Pure").set(0, "monopoly-us"), "the batch plays Pure"),
        (lambda: Batch("Pure", 3).copy_rows([0, 1], [0, 1, 2]), "2 rows cannot be copied to 3"),
        (lambda: Batch("Pure").sample("gredy"), "there are random, greedy and search"),
        (lambda: Batch("Pure").sample("cmd:ls"), "no built-in agent"),
        (lambda: Batch("Pure").sample(len), "built-in agents by seat"),
        (lambda: Batch("Pure", opponents={"Spain": "greedy"}), "Spain"),
        (lambda: Batch("Pure").observe(seat=0), "a seat is a name"),
        (lambda: Batch("Pure").set(0, ["Pure"]), "takes one game"),
        (lambda: Batch(FOG).set(0, Game(FOG).position()), "a spectator's position is empty"),
        (lambda: Batch("Pure").adjacency("wing"), "wing"),
        (lambda: Batch("classical", 2**18).observe(), "over 4 GiB"),
    ],
)
def test_what_a_batch_refuses(attempt, words):
    with pytest.raises(JudgeError, match=words):
        attempt()


@pytest.mark.parametrize("variant", ["classical", "monopoly-us"])
def test_a_sparse_mask_has_the_entries_of_the_mask(variant):
    batch = Batch(variant, 3, seed=5)
    starts = np.array([part.start for part in batch.slices])
    for number in range(30):
        seat = None if number % 2 else batch.seats[1]
        games, slots, actions = batch.sparse_mask(seat=seat)
        assert np.array_equal([games, starts[slots] + actions], batch.mask(seat=seat).nonzero())
        batch.step(batch.sample())


def test_adjacency():
    batch = Batch("classical")

    def neighbours(place, unit=None):
        row = batch.adjacency(unit)[batch.places.index(place)]
        return {batch.places[it] for it in row.nonzero()[0]}

    assert neighbours("MAR", "army") == {"BUR", "GAS", "PIE", "SPA"}
    assert neighbours("MAR", "fleet") == {"LYO", "PIE", "SPA"}
    assert neighbours("MAR") == {"BUR", "GAS", "LYO", "PIE", "SPA"}
    assert (batch.adjacency() == batch.adjacency().T).all()
    assert Batch("monopoly-us").adjacency().argmax(1).tolist() == [*range(1, 40), 0]


@pytest.mark.parametrize("edition", ["monopoly-us", "monopoly-course"])
def test_a_pickled_batch_goes_on_as_the_original_does(edition):
    batch = Batch(edition, 6, seed=7, limit=12)
    for _ in range(40):
        copy = pickle.loads(pickle.dumps(batch))
        for it in (batch, copy):
            for _ in range(5):
                it.step(it.sample())
        assert np.array_equal(batch.observe(), copy.observe())


def test_affordable_bids_are_within_a_players_cash():
    batch = Batch("monopoly-us", 16, seed=1)
    careful = Batch("monopoly-us", 16, seed=1, affordable_bids=True)
    bids = {n: int(it.split()[-1]) for n, it in enumerate(batch.menus[0]) if it.startswith("bid")}
    due = batch.channels.index("sum to pay")
    left_out = 0
    for _ in range(150):
        expected, board = batch.mask(), batch.observe()[:, 0]
        for row, seat in enumerate(batch.actors()[:, 0]):
            cash = board[row, batch.channels.index(f"cash {batch.seats[seat]}")]
            for action, more in bids.items():
                expected[row, action] &= round(1000 * (board[row, due] - cash)) + more <= 0
        assert np.array_equal(careful.mask(), expected)
        left_out += (batch.mask() & ~expected).sum()
        actions = careful.sample()
        assert expected[np.arange(16), actions[:, 0]].all()
        batch.step(actions), careful.step(actions)
    assert left_out


@pytest.mark.parametrize("agent", ["random", "greedy", "search:2"])
@pytest.mark.parametrize("variant", ["France vs Austria", FOG, "monopoly-us"])
def test_a_built_in_agents_actions_and_suggestions_are_legal(variant, agent):
    batch = Batch(variant, 1, seed=1)
    for _ in range(8):
        game = batch.game(0)
        for seat in game.seats:
            orders = game.suggest(seat, agent, seed=1)
            assert not game.check(orders, seat) and orders == game.suggest(seat, agent, seed=1)
            assert orders or game.kind == "monopoly" or seat not in game.waiting_for
        assert not batch.step(batch.sample(agent)).illegal.any()


@pytest.mark.parametrize(("variant", "limit"), [("France vs Austria", 6), ("monopoly-us", 120)])
@pytest.mark.parametrize("is_opponent", [False, True])
def test_greedy_beats_random_in_a_batch(variant, limit, is_opponent):
    start = Game(variant, players=2) if "monopoly" in variant else Game(variant)
    weak, strong = start.seats
    opponents = {strong: "greedy"} if is_opponent else None
    batch = Batch(start, 10, limit=limit, restart=False, opponents=opponents, affordable_bids=True)
    step = None
    while step is None or len(step.ended) < 10:
        assert not is_opponent or (batch.actors() != 1).all()
        step = batch.step(batch.sample({weak: "random", strong: "greedy"}))
        assert not step.illegal.any()
    assert (step.scores[:, 1] > step.scores[:, 0]).sum() >= 9
