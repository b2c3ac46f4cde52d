import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from boardjudge import Game, JudgeError, OrderError
from boardjudge.compat import diplomacy
from boardjudge.learn import Batch, PlanJudge

CLASSICAL = PlanJudge()
ONES = np.ones((7, 75))
HOLD = {"France": [[]]}


@pytest.fixture
def judge():
    return CLASSICAL.reset(Game())


def played(game, plans):
    """The game after one list of orders for each side, by the ordinary way."""
    game = game.copy()
    game.play([order for plan in plans for order in plan])
    return game


def board(judge, position):
    """A position's dict as the arrays `units`, `dislodged` and `owners`, and which units are fleets."""
    units, dislodged, owners, fleets = np.full((4, len(judge.places)), -1)
    for power, name in enumerate(judge.powers):
        for unit in position["units"].get(name, []):
            place = judge.places.index(unit.split()[1].split("/")[0])
            (dislodged if unit[0] == "*" else units)[place] = power
            if unit[0] != "*":
                fleets[place] = unit[0] == "F"
        for centre in position["centers"].get(name, []):
            owners[judge.places.index(centre)] = power
    return units, dislodged, owners, fleets


def check_every_cell(judge, game, plans):
    """Compares all that a judge gives with playing each cell, and returns the outcomes."""
    judge.reset(game, private=True)
    actions = {side: judge.to_actions(side, own) for side, own in plans.items()}
    texts = {side: judge.to_orders(own) for side, own in actions.items()}
    outcomes = judge.outcomes(actions)
    rng = np.random.default_rng(0)
    shape = (len(judge.powers), len(judge.places), len(judge.kinds))
    units, dislodged = rng.integers(-99, 99, (2, *shape))
    centres = rng.integers(-99, 99, shape[:2])
    sums = judge.sums(texts, units, dislodged=dislodged, centres=centres)
    assert sums.dtype == np.float32 and sums.shape == outcomes.shape
    start = board(judge, game.position(private=True))
    for cell in np.ndindex(outcomes.shape):
        orders = [own[index] for own, index in zip(texts.values(), cell, strict=True)]
        after = played(game, orders).position(private=True)
        assert outcomes.position(*cell) == after
        expected = board(judge, after)
        assert (outcomes.units[cell] == expected[0]).all()
        assert (outcomes.dislodged[cell] == expected[1]).all()
        assert (outcomes.owners[cell] == (start if game.phase[-1] == "M" else expected)[2]).all()
        assert (outcomes.kinds[cell].clip(max=1) == expected[3]).all()
        total = 0
        for weights, powers, *kinds in (
            (units, outcomes.units[cell], outcomes.kinds[cell]),
            (dislodged, outcomes.dislodged[cell], outcomes.dislodged_kinds[cell]),
            (centres, outcomes.owners[cell]),
        ):
            at = np.flatnonzero(powers >= 0)
            total += weights[(powers[at], at, *(it[at] for it in kinds))].sum()
        assert sums[cell] == total
    return outcomes


@pytest.mark.parametrize("variant", ["classical", "Hundred", "ClassicFog"])
def test_every_cell_is_as_the_game_judges_it(variant):
    batch = Batch(variant, 1, seed=3)
    judge = PlanJudge(variant, private=True)
    last_of_each_kind = {}
    for _ in range(200):
        batch.step(batch.sample())
        game = batch.game(0)
        last_of_each_kind[game.phase[-1]] = game
    assert set(last_of_each_kind) == set("MRA")
    for game in last_of_each_kind.values():
        judge.reset(game, private=True)
        sides = {tuple(game.seats[::2]): 4, tuple(game.seats[1::2]): 3}
        plans = {side: judge.sample(side, count, seed=count) for side, count in sides.items()}
        check_every_cell(judge, game, plans)


def test_convoys_are_disrupted_and_a_search_goes_deeper(judge):
    game = Game()
    game.edit(
        "add England: F Nth", "add England: A Yor", "add Germany: F Hel", "add Germany: F Ska"
    )
    plans = {
        "England": [
            ["A Yor - Nwy", "F Nth C A Yor - Nwy"],
            ["A Yor - Bel", "F Nth convoys Yorkshire to Belgium", "F Lon S F Nth"],
            ["A Yor - Nwy"],
        ],
        "Germany": [["F Hel - Nth", "F Ska S F Hel - Nth"], ["F Ska - Nwy"], []],
    }
    outcomes = check_every_cell(judge, game, plans)
    england = judge.powers.index("ENGLAND")
    lands = outcomes.units[..., judge.places.index("NWY")] == england
    assert lands.tolist() == [[False, False, True], [False] * 3, [False] * 3]
    assert judge.kinds[outcomes.kinds[0, 0, judge.places.index("STP")]] == "fleet coast 2"

    retreats = {"England": [["F Nth - Nwg"], ["F Nth disbands"]]}
    deeper = check_every_cell(judge, outcomes.game(0, -3), retreats)
    assert deeper.shape == (2,) and judge.position()["phase"] == "S1901R"
    assert outcomes.game(2, 2).phase == "F1901M"


def test_a_list_has_a_column_for_each_side_in_the_order_given(judge):
    sides = ["Turkey", ("Russia", "England"), "Austria"]
    plans = {side: judge.sample(side, 5, seed=1) for side in sides}
    combinations = np.random.default_rng(1).integers(5, size=(12, 3))
    outcomes = judge.outcomes(plans, combinations=combinations)
    weights = np.arange(7 * 75).reshape(7, 75)
    sums = judge.sums(plans, weights, combinations=combinations.tolist())
    for cell, row in enumerate(combinations):
        chosen = [own[index] for own, index in zip(plans.values(), row, strict=True)]
        after = played(Game(), judge.to_orders(chosen)).position()
        units = board(judge, after)[0]
        assert outcomes.position(cell) == after and (outcomes.units[cell] == units).all()
        assert sums[cell] == weights[units, range(75)][units >= 0].sum()
    assert judge.sums(plans, weights, combinations=[]).shape == (0,)
    assert judge.outcomes(plans, combinations=[]).observe().shape[0] == 0


@pytest.mark.parametrize("variant", ["France vs Austria", "ClassicFog"])
def test_actions_masks_and_observations_are_a_batchs(variant):
    batch = Batch(variant, 1, seed=2)
    judge = PlanJudge(variant, private=True)
    assert (judge.menus, judge.places, judge.channels) == (
        batch.menus,
        batch.places,
        batch.channels,
    )
    seat = batch.seats[0]
    for _ in range(6):
        judge.reset(batch.game(0), private=True)
        assert (judge.mask() == batch.mask(private=True)[0]).all()
        assert (judge.mask(seat) == batch.mask(seat=seat)[0]).all()
        legal = {judge.menus[at][it] for at, own in judge.legal_actions(seat).items() for it in own}
        assert legal == set(judge.game().legal_orders(seat)) - {"WAIVE"}
        actions = batch.sample()
        outcomes = judge.outcomes({tuple(batch.seats): actions})
        batch.step(actions)
        assert (outcomes.observe() == batch.observe(private=True)).all()
        assert (outcomes.observe(seat=seat) == batch.observe(seat=seat)).all()


def test_a_position_comes_from_a_dict_a_file_or_the_drop_in(judge):
    game = played(Game(), [["A Par - Bur"]])
    for source in (game.position(), pickle.loads(pickle.dumps(game))):
        assert judge.reset(Game()).reset(source).position() == game.position()
    theirs = diplomacy.Game()
    own_judge = PlanJudge(theirs)
    theirs.set_orders("FRANCE", ["A PAR - BUR"])
    theirs.process()
    assert own_judge.reset(theirs).position() == game.position()


def test_fog_shows_only_what_is_asked_for():
    game = Game("ClassicFog")
    judge = PlanJudge(game, seat="France")
    assert judge.position() == game.fork(seat="France").position(private=True)
    assert judge.powers.index("TURKEY") not in judge.outcomes(HOLD).units
    for refused in (PlanJudge, judge.reset):
        with pytest.raises(JudgeError, match="`seat` or `private`"):
            refused(game)
    assert "TURKEY" not in judge.reset(game, seat="France", private=True).position()["units"]
    assert "TURKEY" in judge.reset(game, private=True).position()["units"]


def test_bad_orders_are_named_or_ignored(judge):
    bad = ["A Mar - Mos", "A Mun H", "flibber", "A Par - Pic", "F Bre - Eng; A Mar - Spa"]
    plans = {("England", "France"): [[], ["A Par - Bur", *bad]]}
    with pytest.raises(
        OrderError, match='ENGLAND.FRANCE, plan 1: "A Mar - Mos" is refused'
    ) as error:
        judge.sums(plans, ONES)
    assert error.value.faults == judge.check(plans) and len(error.value.faults) == len(bad)
    assert error.value.faults[0].message == Game().check("A Mar - Mos")[0].message
    after = played(Game(), [["A Par - Bur"]]).position()
    assert judge.outcomes(plans, strict=False).position(1) == after
    actions = judge.to_actions(*plans, *plans.values(), strict=False)
    assert judge.to_orders(actions) == [[], ["A PAR - BUR"]]
    with pytest.raises(OrderError, match='GERMANY, plan 1: "A PAR - BUR" is refused'):
        judge.outcomes({"Germany": actions})
    assert judge.outcomes({"Germany": actions}, strict=False).position(1) != after


def test_a_sides_order_is_for_the_unit_that_it_names(judge):
    judge.reset({"units": {"AUSTRIA": ["A RUM"], "ITALY": ["A ROM"]}})
    actions = judge.to_actions(
        ("Austria", "Italy"), [["A ROM H"], ["Rom holds"], ["Rumania holds"]]
    )
    assert judge.to_orders(actions) == [["A ROM H"], ["A ROM H"], ["A RUM H"]]


def test_any_integers_and_numbers_will_do(judge):
    plans = judge.sample("France", 9, seed=1)
    weights = np.arange(7 * 75, dtype=np.float32).reshape(7, 75)
    sums = judge.sums({"France": plans}, weights)
    for given in (plans.tolist(), list(plans), plans.astype(">u8"), np.asfortranarray(plans)):
        assert (judge.sums({"France": given}, weights) == sums).all()
    for given in (weights.tolist(), np.asfortranarray(weights, float), weights.astype(int)):
        assert (judge.sums({"French": plans[::-1]}, given) == sums[::-1]).all()
    with ThreadPoolExecutor(2) as pool:
        assert (
            np.array([*pool.map(judge.sums, [{"France": plans}] * 20, [weights] * 20)]) == sums
        ).all()


def zeros(rows):
    return np.broadcast_to(0, (rows, 75))


def matrix(size):
    return {"France": zeros(size), "Italy": zeros(size)}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda it: it.outcomes({"Spain": [[]]}), 'called "Spain"; there are AUSTRIA'),
        (lambda it: it.outcomes({3: [[]]}), "a side is a power's name"),
        (lambda it: it.outcomes({(): [[]]}), "at least one power"),
        (lambda it: it.outcomes({}), "dict by side"),
        (lambda it: it.outcomes({"France": []}), "FRANCE has no plans"),
        (lambda it: it.outcomes({**HOLD, ("Italy", "france"): [[]]}), "FRANCE is on two sides"),
        (lambda it: it.outcomes({**matrix(1), "Russia": [[]]}), "give `combinations`"),
        (lambda it: it.outcomes({"France": ["A PAR H"]}), "plan 0 is 'A PAR H'"),
        (lambda it: it.outcomes({"France": [["A PAR H"], [1]]}), r"plan 1 is \[1\]"),
        (lambda it: it.outcomes({"France": zeros(1)[0]}), r"shape \(plans, 75\)"),
        (lambda it: it.outcomes({"France": zeros(1) + 0.0}), "not float64"),
        (lambda it: it.outcomes({"France": [[0], [0, 0]]}), "do not make an array"),
        (lambda it: it.outcomes({"France": zeros(1) - 1}), r"plan 0: .* 0 \(ADR\) is -1"),
        (lambda it: it.to_orders(zeros(1) + 2**40), f"is {2**40}"),
        (lambda it: it.outcomes(HOLD, combinations=[[0], [1]]), r"combinations\[1, 0\] is 1"),
        (lambda it: it.outcomes(HOLD, combinations=[[-1]]), "FRANCE go from 0 to 0"),
        (lambda it: it.outcomes(HOLD, combinations=[[0, 0]]), r"shape \(combinations, 1\)"),
        (lambda it: it.outcomes(HOLD).game(1), "not within the shape"),
        (lambda it: it.outcomes(HOLD).game(0, 0), "not within the shape"),
        (lambda it: it.sums(HOLD), "nothing to sum"),
        (lambda it: it.sums(HOLD, ONES.T), r"\(powers, places\) = \(7, 75\)"),
        (lambda it: it.sums(HOLD, ONES * np.nan), r"units\[0, 0\], for AUSTRIA in ADR, is NaN"),
        (lambda it: it.sums(HOLD, centres=ONES * 1e39), r"centres\[0, 0\].* is 1e39"),
        (lambda it: it.sums(matrix(5000), ONES), "25000000 combinations are too many"),
        (lambda it: it.sums(matrix(10**12), ONES), "one call takes at most"),
        (lambda it: it.sums(HOLD, [[0] * 6000] * 6000), "one call takes at most"),
        (lambda it: it.outcomes(matrix(4000)), "over 1 GiB"),
        (lambda it: it.outcomes(matrix(300)).observe(), "over 1 GiB"),
        (lambda it: it.sample("France", 10**9), "over 1 GiB"),
        (lambda it: it.reset(Game("Pure")), "is for Classical, and the game is of Pure"),
        (lambda it: it.reset(Game(powers="France,Italy")), "other rules or powers"),
        (lambda it: it.reset(Game(rules="dptg")), "rulebook"),
        (lambda it: it.reset(Game("Hundred").position()), "not a position of Classical"),
        (lambda it: it.reset({"unit": {}}), "not a position: unknown field"),
        (lambda it: it.reset(Game("monopoly-us")), "only in Diplomacy"),
        (lambda it: it.reset(None), "cannot come from"),
    ],
)
def test_bad_input_is_explained(judge, call, words):
    with pytest.raises(JudgeError, match=words):
        call(judge)
    assert judge.sums(HOLD, ONES).tolist() == [22]
