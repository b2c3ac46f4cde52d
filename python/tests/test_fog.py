"""Fog of war: games that look the same to a power give it the same output."""

from pathlib import Path

import numpy as np
import pytest

from boardjudge import Call, Game, llm
from boardjudge.envs import DiplomacyEnv
from boardjudge.learn import Batch

EASTS = ["A War - Gal; A Bud - Rum", "A Mos - Ukr; F Ank - Bla"]


def twins() -> list[Game]:
    """Two games that differ only where France does not see."""
    games = [Game("ClassicFog") for _ in EASTS]
    for game, east in zip(games, EASTS, strict=True):
        game.play(f"A Par - Bur; A Mun - Bur; {east}")
    return games


def told(game: Game, seat: str | None) -> list[object]:
    report = game.report(seat=seat)
    return [
        (str(report), report.events, report.results, str(game.report(brief=True, seat=seat))),
        (game.position(seat=seat), game.show(seat=seat), game.explain(seat=seat)),
        (game.draw(seat=seat).to_svg(), game.draw("S1901M", seat=seat).to_svg()),
        (game.chart(seat=seat).to_svg(), game.draw(pending=True).to_svg(), str(game)),
        (game.to_saved_game(seat=seat), game.fork(seat=seat).to_json()),
    ]


def test_a_power_and_a_spectator_are_told_only_what_they_see() -> None:
    one, other = twins()
    assert one.has_fog and not Game().has_fog
    assert told(one, "France") == told(other, "France")
    assert told(one, None) == told(other, None)
    assert told(one, "Russia") != told(other, "Russia")
    assert llm.brief(one, "France") == llm.brief(other, "France")
    assert "A MUN - BUR [fails]" in llm.brief(one, "France")
    assert one.check("A Gal H", "France") == other.check("A Gal H", "France")
    assert one.position()["units"] == {}
    assert "A GAL" in one.position(private=True)["units"]["RUSSIA"]


def test_an_agent_is_given_only_what_its_power_sees() -> None:
    def given(game: Game) -> list[object]:
        seen: list[object] = []

        def spy(call: Call) -> None:
            seen.append((call.position, call.legal, call.events, call.game.to_json()))

        outcome = game.run({"France": spy}, others=lambda call: None, seed=1, max_years=1)
        assert outcome.scores["RUSSIA"] == 4
        return seen

    one, other = map(given, twins())
    assert one == other and one


def test_a_batch_observes_for_a_seat() -> None:
    one, other = (Batch(game, 2) for game in twins())
    for method in (Batch.observe, Batch.mask, Batch.actors, Batch.last_actions):
        assert np.array_equal(method(one, seat="France"), method(other, seat="France"))
        assert not np.array_equal(method(one, private=True), method(other, private=True))
        with pytest.warns(UserWarning, match="a spectator sees nothing"):
            assert np.array_equal(method(one), method(other))
    visible = one.observe(seat="France")[0, :, one.channels.index("visible")]
    shown = [place for place, is_shown in zip(one.places, visible, strict=True) if is_shown]
    assert shown == twins()[0].position(seat="France")["visible"]


def test_an_environment_shows_each_agent_its_own_view() -> None:
    (one, one_info), (other, other_info) = (DiplomacyEnv(game).reset() for game in twins())
    assert np.array_equal(one["FRANCE"], other["FRANCE"])
    assert not np.array_equal(one["RUSSIA"], other["RUSSIA"])
    masks = (it["FRANCE"]["action_mask"] for it in (one_info, other_info))
    assert np.array_equal(*masks)


def test_handouts_are_written_for_each_power(tmp_path: Path) -> None:
    one, other = (
        game.write_handouts(tmp_path / str(number), svg=True) for number, game in enumerate(twins())
    )
    assert [path.name for path in one["FRANCE"]] == [
        "france.txt",
        "france.svg",
        "france-results.svg",
    ]
    assert [it.read_bytes() for it in one["FRANCE"]] == [it.read_bytes() for it in other["FRANCE"]]
    assert "A WAR - GAL" in one["RUSSIA"][0].read_text()
