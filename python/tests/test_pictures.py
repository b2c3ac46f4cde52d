"""Codes, regions and other scripts in pictures."""

import warnings
from pathlib import Path

import pytest

from boardjudge import Game, JudgeError


def test_a_region_is_drawn_with_codes():
    game = Game()
    svg = game.draw(labels="codes", region=["France", "MUN"]).to_svg()
    assert ">BUR<" in svg and ">Burgundy<" not in svg and ">Turkey<" not in svg
    assert game.draw(labels="codes", region="France,Munich").to_svg() == svg
    files = game.write_handouts("out", svg=True, labels="codes", region="France,MUN")
    assert files["ITALY"][1].read_text(encoding="utf-8") == svg


def test_labels_and_regions_that_make_no_sense_are_refused():
    with pytest.raises(JudgeError, match="did you mean Munich"):
        Game().draw(region="Munic")
    with pytest.raises(JudgeError, match="names or codes"):
        Game().draw(labels="numbers")
    with pytest.raises(JudgeError, match="does not apply to Monopoly"):
        Game("monopoly-us").draw(labels="codes")


def test_a_designer_is_told_what_the_map_could_not_show():
    Path("mine.ron").write_text(
        '(format: 1, name: "Mine", extends: "Hundred", borders: (army: {"SCO": ["CAS"]}))',
        encoding="utf-8",
    )
    assert any(
        "(SCO)" in note and "(CAS)" in note and "link" in note
        for note in Game("mine.ron").map_notes()
    )
    assert Game("Hundred").map_notes() == []


def test_a_png_warns_of_a_name_that_no_font_has():
    picture = Game("monopoly-us", players=["Ann", "M\U00040000\U00040001"]).draw()
    with pytest.warns(UserWarning, match="no installed font"):
        picture.to_png(100)
    with pytest.warns(UserWarning, match="no installed font"):
        picture.save("board.png", 100)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        picture.save("board.svg")
