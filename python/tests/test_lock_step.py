"""The drop-in beside the real package `diplomacy`, phase by phase."""

import json
import random
import re
from collections import Counter

from conftest import records
from players import choose
from side import differences

LOOK = (
    "{'state': game.get_state(), 'orderable': game.is_game_done or game.get_orderable_locations(),"
    " 'legal': {place: sorted(it) for place, it in game.get_all_possible_orders().items()},"
    " 'status': game.get_order_status(), 'ordered': game.ordered_units, 'dislodged': game.dislodged,"
    " 'ready': [[it.order_is_set, it.wait] for it in game.powers.values()],"
    " 'end': [game.is_game_done, game.outcome, game.phase]}"
)
PLAY = "[game.set_orders(*it) for it in orders.items()]; game.process()"
IN_RESULTS = re.compile("/results/|/status/")
CORPUS = ["dipnet-bots", "human-vs-cicero", "llm-agents", "python-tests", "searchbot-selfplay"]


def bug_in(played, found):
    """Which of the package's oddities in `docs/drop-in.md` can explain these differences."""
    orders = [(power, it.split()) for power, own in played["orders"].items() for it in own]
    units = {it[2:5]: (power, it) for power, own in played["state"]["units"].items() for it in own}
    supports = [(power, it) for power, it in orders if it[2] == "S"]
    moves = {it[1][:3]: it[3] for _, it in orders if it[2] == "-"}
    convoys = [it for _, it in orders if it[2] == "C" and moves.get(it[4]) == it[6]]
    on_own_unit = [
        (it[4][:3], it[6][:3])
        for power, it in supports
        if "-" in it and units.get(it[6][:3], [None])[0] == power
    ]
    is_only_void = all(IN_RESULTS.search(it) and it.endswith("not ['void']") for it in found)

    if is_only_void and any(target in moves for _, target in on_own_unit):
        return "it may call a support void although its own unit leaves"
    for _, fleet, _, _, origin, _, target in convoys:
        if any(it == (origin, target) or it[1] == fleet for it in on_own_unit):
            return "it counts support against a power's own unit, by or on a convoy"
        if any(it[1][:3] == target and it[-1] == fleet for _, it in supports):
            return "it sees a paradox where there is none"
        if "dislodged" in played["results"].get(units.get(target, [None])[-1], []):
            return "it offers closed retreats after an attack by convoy"
    if any(
        moves.get(origin, "")[:3] == target and moves.get(target, "")[:3] == origin
        for origin, target in on_own_unit
    ):
        return "head to head, it leaves such support out of the defence"
    if any(
        it[0] == "A" and "/" in it[-1] and moves.get(it[4], it[-1]) != it[-1] for _, it in supports
    ):
        return "it heeds the coast in an army's support"
    if any(it[2] == "R" and "/" in it[3] for _, it in orders):
        return "it takes a coast for a province in `influence`"
    return None


def lock_step(ours, peer, orders_for, tally, **keywords):
    for side in (ours, peer):
        side("game = Game('id', **keywords); None", keywords=keywords)
    look, skipped, last, bug = ours(LOOK), set(), None, None
    assert not differences(look, peer(LOOK))
    while not look["end"][0] and (orders := orders_for(look)) is not None:
        name = look["state"]["name"]
        own, theirs = ([side(PLAY, orders=orders), side(LOOK)] for side in (ours, peer))
        look = own[1]
        tally["phases"] += 1
        if found := differences(own, theirs):
            # A unit that a bug destroyed shows in the next phase's results too.
            is_echo = all(IN_RESULTS.search(it) and "disband" in it for it in found)
            bug = bug if is_echo and last in skipped else bug_in(theirs[0], found)
            assert bug, f"{name}: {found} after {orders}"
            tally[bug] += 1
            skipped |= {name, "COMPLETED"}
            peer("game.set_state(state, False); game.clear_cache()", state=look["state"])
        last = name

    own, theirs = (side("to_saved_game_format(game)") for side in (ours, peer))
    again = "to_saved_game_format(from_saved_game_format(saved))"
    for saved in (own, theirs):
        assert not differences(ours(again, saved=saved), peer(again, saved=saved))
    for saved in (own, theirs):
        saved["phases"] = [it for it in saved["phases"] if it["name"] not in skipped]
    assert not differences(own, theirs)


def check_differences_are_rare(tally):
    print(json.dumps(tally, indent=1))
    assert tally.total() - tally["phases"] < tally["phases"] / 25


def test_random_games(ours, peer, request):
    tally = Counter()
    for seed in range(200 if request.config.getoption("all_games") else 7):
        rng = random.Random(seed)

        def orders_for(look, rng=rng):
            name = look["state"]["name"]
            return (
                choose(rng, name, look["orderable"], look["legal"]) if name[1:5] < "1912" else None
            )

        rules = ["DONT_SKIP_PHASES"] if seed % 7 == 6 else None
        lock_step(ours, peer, orders_for, tally, rules=rules)
    check_differences_are_rare(tally)


def test_recorded_games(ours, peer, request, outside):
    tally = Counter()
    games = [
        it for name in CORPUS for it in records(outside(f"corpus/saved-games/{name}.jsonl.gz"))
    ]
    for game in games if request.config.getoption("all_games") else games[::50]:
        phases = {it["name"]: it["orders"] for it in game["phases"][:-1]}

        def orders_for(look, phases=phases):
            orders = phases.get(look["state"]["name"])
            return orders and {power: own or [] for power, own in orders.items()}

        lock_step(ours, peer, orders_for, tally)
    check_differences_are_rare(tally)
