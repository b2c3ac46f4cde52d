"""Rounds of talk, and the brief that an agent gets of them."""

import copy
import pickle

import pytest

from boardjudge import Game, JudgeError, Search, load_all, self_play, tournament
from boardjudge.llm import brief


def wanderer(call):
    by_unit = {}
    for order in call.legal:
        by_unit.setdefault(order[2:5], []).append(order)
    return [call.random.choice(orders) for orders in by_unit.values()]


def gossip(call):
    """Tells a secret to somebody at every call, and sometimes to all."""
    seats = [it for it in call.game.seats if it != call.seat]
    text = f"secret {call.random.getrandbits(40)}."
    call.say(text, to=call.random.sample(seats, call.random.randrange(3)))
    return wanderer(call)


async def async_gossip(call):
    return gossip(call)


def test_what_is_said_in_a_round_arrives_together_in_the_next():
    calls = {}

    def agent(call):
        heard = [(it.sender, it.text, it.phase) for it in call.messages]
        calls.setdefault(call.seat, []).append((call.phase, call.talk, heard))
        call.say(f"round {call.talk.round}" if call.talk else "orders")

    game = Game()
    game.run(agent, talk_rounds=2, max_turns=2)
    assert len(calls) == 7
    for seat, own in calls.items():
        others = [it for it in game.seats if it != seat]
        assert own[:4] == [
            ("S1901M", (1, 2), []),
            ("S1901M", (2, 2), [(it, "round 1", "S1901M") for it in others]),
            ("S1901M", None, [(it, "round 2", "S1901M") for it in others]),
            ("F1901M", (1, 2), [(it, "orders", "S1901M") for it in others]),
        ]
    assert [it.phase for it in game.messages] == ["S1901M"] * 21 + ["F1901M"] * 21


def test_only_survivors_talk_and_only_before_moves():
    talks = set()

    def agent(call):
        if call.talk:
            talks.add((call.seat, call.phase))
        return {"S1901M": "A Mar - Spa"}.get(call.phase) if call.seat == "FRANCE" else None

    game = Game()
    game.edit("remove Rom", "remove Ven", "remove Nap")
    game.edit("add Austria: A Rom", "add Austria: A Ven", "add Austria: A Nap")
    game.run(agent, talk_rounds=1, max_years=2)
    assert "W1901A" in game.phases
    assert {phase for _, phase in talks} == {"S1901M", "F1901M", "S1902M", "F1902M"}
    assert {phase for seat, phase in talks if seat == "ITALY"} == {"S1901M", "F1901M"}


def test_orders_in_a_round_of_talk_are_ignored():
    faults = []

    def hasty(call):
        faults.extend(call.faults)
        return "A Par - Bur; A Mar - Moon" if call.talk else None

    game = Game()
    game.run({"France": hasty}, others=lambda _: None, talk_rounds=2, max_turns=1)
    assert game.position()["units"] == Game().position()["units"]
    assert not faults


@pytest.mark.parametrize("seed", range(3))
def test_agents_that_know_nothing_of_talk_play_the_same_games(seed):
    def games(**talk):
        agents = [wanderer, "greedy", "random"]
        return [it.to_json() for it in self_play("Hundred", agents, 2, seed=seed, **talk)]

    assert games(max_years=3) == games(max_years=3, talk_rounds=2)


def test_a_search_does_not_think_during_talk():
    def count_values(**talk):
        values = []
        search = Search(lambda it: values.append(it) or {"GUINEA": 0, "LIBERIA": 0}, effort=1)
        Game("RPS").run([search, "random"], seed=1, max_turns=1, **talk)
        return len(values)

    assert count_values(talk_rounds=2) == count_values() > 0


def test_a_message_that_goes_astray_is_a_fault_and_the_others_are_sent():
    faults = []

    def confused(call):
        faults.extend(call.faults)
        if call.talk:
            call.say("lost", to="Atlantis")
            call.say("a note to myself", to=call.seat)
            call.say("half an emoji \ud83d", to="Italy")

    game = Game()
    game.run({"France": confused}, others="greedy", talk_rounds=1, max_turns=1)
    assert [(it.text, "Atlantis" in it.message) for it in faults] == [("lost", True)]
    assert [it.to for it in game.messages] == [["FRANCE"], ["ITALY"]]
    assert not game.fork().messages


def test_games_repeat_however_and_wherever_the_agents_are_asked():
    def games(agent, **how):
        played = self_play("Pure", {"it": agent}, 3, max_turns=3, talk_rounds=2, **how)
        return [it.to_json() for it in played]

    expected = games(gossip, at_once=False)
    assert "secret" in expected[0]
    assert games(gossip) == games(gossip, timeout=60, at_once=False) == expected
    assert games(async_gossip) == games(lambda call: async_gossip(call), workers=3) == expected


def test_a_folder_keeps_the_messages_and_notices_other_rounds():
    def hold(out, rounds):
        return tournament("Pure", [gossip], 2, max_turns=1, talk_rounds=rounds, out=out)

    assert hold("talk", 2) == hold("talk", 2)
    assert [len(it.messages) for it in load_all("talk")] == [21, 21]
    hold("silent", 0)
    for out, rounds in [("talk", 1), ("talk", 0), ("silent", 2)]:
        with pytest.raises(JudgeError, match="talk_rounds"):
            hold(out, rounds)


@pytest.mark.parametrize(
    ("variant", "terms", "words"),
    [
        ("monopoly-us", {"talk_rounds": 1}, "Monopoly takes no `talk_rounds`"),
        ("RPS", {"talk_rounds": -1}, "talk_rounds cannot be -1"),
        ("RPS", {"talk_rounds": 257}, "at most 100"),
        ("RPS", {"timeout": 0}, "timeout cannot be 0"),
        ("RPS", {"timeout": float("nan")}, "timeout cannot be nan"),
    ],
)
def test_bad_terms_are_refused(variant, terms, words):
    with pytest.raises(JudgeError, match=words):
        Game(variant).run([wanderer, wanderer], **terms)


def test_a_brief_keeps_all_of_this_phase_and_says_what_it_leaves_out():
    game = Game()
    for number in range(35):
        game.say("Italy", f"old {number}.", to="France")
    game.judge()
    for number in range(50):
        game.say("Italy", f"new {number}.", to="France")
    text = brief(game, "France")
    assert all(f"new {number}." in text for number in range(50))
    assert [number for number in range(35) if f"old {number}." in text] == list(range(5, 35))
    assert "without the 5 oldest" in text
    assert "oldest" not in brief(game, "France", messages=35)
    assert "new 0." in brief(game, "France", messages=0)


def test_a_brief_in_spring_still_has_the_moves_of_the_fall():
    game = Game()
    for orders in ("A Par - Gas", "A Mar - Spa", "build F Mar"):
        game.play(orders, "France")
    text = brief(game, "Italy")
    assert "FRANCE: A MAR - SPA [succeeds]" in text and "FRANCE: F MAR B [succeeds]" in text
    assert "A PAR - GAS" not in text


@pytest.mark.parametrize("variant", ["classical", "ClassicFog"])
@pytest.mark.parametrize("turns_a_run", [1, 6])
def test_an_agents_brief_is_that_of_the_recorded_game(variant, turns_a_run):
    briefs = {}

    def agent(call):
        if call.talk and call.talk.round == 1:
            briefs[call.phase, call.seat] = brief(call.game, call.seat, messages=999)
        if call.talk:
            gossip(call)
        return None if call.talk else wanderer(call)

    game = Game(variant)
    game.say("Italy", "before the run", to="France")
    while len(game.phases) < 6:
        game.run(agent, seed=len(game.phases), talk_rounds=2, max_turns=turns_a_run)
    assert "before the run" in briefs["S1902M", "FRANCE"]
    for (phase, seat), text in briefs.items():
        then = game.fork(phase, private=True)
        # The fork has that phase's talk, which the agent had yet to hear.
        lines = brief(then, seat, messages=999).splitlines()
        expected = {it for it in lines if f"({phase}): secret" not in it} - {"Messages:"}
        assert set(text.splitlines()) - {"Messages:"} == expected


def test_a_calls_brief_has_the_round_the_faults_and_only_the_seats_own_messages():
    briefs = {}

    def agent(call):
        briefs[call.seat, call.talk, call.is_retry] = brief(call)
        if call.talk:
            gossip(call)
        return "A Atlantis - Paris"

    game = Game()
    game.run(agent, seed=1, talk_rounds=3, max_turns=1, retries=1)
    assert "round 2 of 3" in briefs["ITALY", (2, 3), False]
    assert '"A Atlantis - Paris" is refused' in briefs["ITALY", None, True]
    for seat in game.seats:
        for it in game.messages:
            may_see = not it.to or seat in (it.sender, *it.to)
            assert briefs[seat, None, True].count(it.text) == may_see


def test_a_calls_game_keeps_its_brief_when_it_is_copied_or_played_on():
    kept = []

    def agent(call):
        call.say("peace?", to="Italy")
        kept.append(call)
        return "A Par - Bur"

    Game().run({"France": agent}, others="greedy", max_turns=2)
    assert kept[0].conversation == []
    assert [(it.sender, it.text) for it in kept[1].conversation] == [("FRANCE", "peace?")]
    game = kept[1].game
    text = brief(game, "France")
    assert "peace?" in text and "FRANCE: A PAR - BUR" in text
    for twin in (game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert brief(twin, "France") == text
    game.judge()
    assert "peace?" in brief(game, "France") and "In S1901M" not in brief(game, "France")


def test_a_monopoly_agents_brief_has_the_last_events():
    def agent(call):
        text = brief(call)
        told.extend(event["text"] in text for event in call.events)

    told = []
    Game("monopoly-us").run([agent, "greedy"], seed=1, max_turns=6)
    assert told and all(told)


def test_a_message_to_no_seat_reaches_nobody_and_a_rounds_answer_is_not_read():
    heard = []

    def agent(call):
        heard.extend(call.messages)
        call.say("secret", to=[])
        return 5 if call.talk else None

    game = Game()
    game.run(agent, talk_rounds=1, max_turns=1)
    assert not heard and len(game.messages) == 14
    assert not game.fork().messages


def test_a_call_briefs_only_its_own_seat():
    with pytest.raises(JudgeError, match="can brief no other seat"):
        Game().run({"France": lambda call: brief(call, "Germany")}, others="random")
