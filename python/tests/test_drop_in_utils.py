"""The drop-in's `Map` and utilities, held to the real package by the same calls on both."""

import copy
import json
import pickle
import random
from importlib.util import find_spec
from pathlib import Path

import calls
import pytest

from boardjudge.compat.diplomacy import Game, Map, settings
from boardjudge.compat.diplomacy.utils import convoy_paths, errors, exceptions, order_results
from boardjudge.compat.diplomacy.utils.equilateral_triangle import EquilateralTriangle
from boardjudge.compat.diplomacy.utils.sorted_dict import SortedDict
from boardjudge.compat.diplomacy.utils.splitter import OrderSplitter

SHIPPED = sorted(it.stem for it in Path(find_spec("diplomacy").origin).parent.glob("maps/*.map"))
BUILT_IN = [
    "standard",
    "standard_france_austria",
    "standard_germany_italy",
    "standard_fleet_rome",
    "pure",
]


@pytest.fixture
def compare(peer):
    def run(function, *arguments):
        theirs = peer(
            f"import calls; calls.{function}('diplomacy', *arguments)", arguments=arguments
        )
        ours = getattr(calls, function)("boardjudge.compat.diplomacy", *arguments)
        if difference := first_difference(json.loads(json.dumps(ours)), theirs):
            pytest.fail(f"{arguments} {difference}")

    return run


def first_difference(ours, theirs, path=""):
    """The lists are too long for pytest to compare in good time."""
    if ours == theirs:
        return None
    if isinstance(ours, list | dict) and type(ours) is type(theirs) and len(ours) == len(theirs):
        key = next(
            it
            for it in (ours if isinstance(ours, dict) else range(len(ours)))
            if ours[it] != theirs[it]
        )
        return first_difference(ours[key], theirs[key], f"{path}/{key}")
    return f"{path}: {ours!s:.300}, and not {theirs!s:.300}"


@pytest.mark.parametrize(
    "function",
    "changed_map places words phases sorted_dict sorted_set priority_dict common times splitters triangles models".split(),  # noqa: SIM905
)
def test_calls_give_the_same(compare, function):
    compare(function)


@pytest.mark.parametrize("name", SHIPPED)
def test_each_of_the_packages_maps_has_the_same_data(compare, name):
    compare("map_data", name)


@pytest.mark.parametrize("name", ["standard", "pure", "ancmed", "modern"])
def test_convoy_paths_are_the_same(compare, name):
    compare("convoy_paths", name)


SMALL = (
    "Aa land = AAA aa|Bb = BBB|Cc = CCC|Dd = DDD|COAST AAA ABUTS BBB CCC|COAST BBB ABUTS AAA CCC"
    "|WATER CCC ABUTS AAA BBB|LAND DDD ABUTS|PINK (ROSY) AAA|A AAA|BLUE BBB|F BBB"
)
LINES = [
    "VICTORY 3 4", "VICTORY x", "BEGIN fall 1800 retreats", "BEGIN SPRING 1800", "RULE build_any !NO_CHECK", "USE nothing",
    "MAP", "Ee e = eee e1 e+two maybe?", "Ee = e-e", "Ee = EEE aa", "Army = EEE", "LAND EEE ABUTS", "LAND DDD NEXT AAA",
    "LAND DDD ABUTS AAA AAA", "COAST AAA ABUTS BBB", "PORT AAA", "AMEND AAA ABUTS -bbb DDD", "SHUT DDD ABUTS AAA",
    "DROP ddd", "GREEN", "green (Greenish:g) ddd", "GREEN (X:M) DDD", "GREEN AAA", "GREEN ZZZ", "RED DDD", "NEW-YORK (:N)",
    "PINK -AAA", "PINK|OWNS DDD|OWNS BBB", "PINK|CENTERS DDD|CENTERS CCC", "PINK|INHABITS DDD|INHABITS CCC",
    "PINK|HOME DDD|HOMES CCC", "PINK|UNITS", "PINK|a bbb", "PINK|F DDD", "PINK|A", "NEUTRAL DDD AAA", "DUMMY",
    "UNOWNED DDD|UNOWNED -DDD", "UNOWNED|A DDD|OWNS DDD|INHABITS DDD|HOME DDD|UNITS|DUMMY|UNPLAYED", "DUMMIES",
    "DUMMY ALL EXCEPT PINK", "DUMMY ALL PINK", "UNPLAYED", "UNPLAYED pink, green",
]  # fmt: skip


def test_map_files_give_the_same_data_and_the_same_faults(compare, tmp_path):
    draw = random.Random(1)
    for number, lines in enumerate(
        [*([it] for it in LINES), *(draw.sample(LINES, 2) for _ in range(60))]
    ):
        path = tmp_path / f"{number}.map"
        path.write_text("|".join([SMALL, *lines]).replace("|", "\n"))
        compare("map_file", str(path))


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_maps_need_no_file_of_the_package(monkeypatch, tmp_path, name):
    expected = calls.map_file("boardjudge.compat.diplomacy", f"{name}.map")
    monkeypatch.setattr(settings, "PACKAGE_DIR", str(tmp_path))
    path = tmp_path / "mine.map"
    path.write_text(f"USE {name}\n")
    board = Game(map_name=str(path)).map
    assert (board.error, board.svg_path) == ([], None)
    for key in ("locs", "loc_abut", "aliases", "scs", "units"):
        assert calls.plain(getattr(board, key)) == expected[key]


def test_a_file_for_dpjudge_is_played(tmp_path):
    Path("mine.politics").write_text(
        "ITALY\nNO_PRESS\nFLAGS some\nA TUS\nISLE-OF-MAN (MANX) BEL\nA BEL\n"
    )
    Path("mine.map").write_text("USE standard mine.politics\n")
    game = Game(map_name=str(tmp_path / "mine.map"))
    assert set(game.powers) == {*Map().powers, "ISLEOFMAN"}
    assert "A TUS" in game.get_units("ITALY") and not game.map.error


def test_a_faulty_map_is_refused_until_it_is_mended(tmp_path):
    path = tmp_path / "mine.map"
    for text in (b"\xff\xfe", b"USE standard\nAMEND PAR ABUTS XYZ\n"):
        path.write_bytes(text)
        assert Map(str(path)).error
        with pytest.raises(exceptions.DiplomacyException, match="mine.map"):
            Game(map_name=str(path))
    path.write_text("USE standard\nAMEND PAR ABUTS MUN\nAMEND MUN ABUTS PAR\n")
    assert Game(map_name=str(path)).map.abuts("A", "MUN", "-", "PAR")
    assert errors.MAP_FILE_NOT_FOUND in Map("nothing").error


def test_games_share_their_map():
    game = Game()
    assert copy.deepcopy(game).map is pickle.loads(pickle.dumps(game)).map is Map()


def test_values_pickle():
    values = [order_results.OK, errors.MAP_BAD_PHASE, SortedDict(int, str, {2: "b", 1: "a"})]
    for value in [*values, exceptions.TypeException(int, str), exceptions.MapPowerException("X")]:
        twin = pickle.loads(pickle.dumps(value))
        assert (type(twin), repr(twin), str(twin)) == (type(value), repr(value), str(value))


def test_the_cache_of_convoy_paths():
    assert convoy_paths.add_to_cache("nothing") is None
    assert convoy_paths.get_convoy_paths_cache()["standard"] == Map().convoy_paths
    convoy_paths.rebuild_all_maps()
    assert convoy_paths.add_to_cache("pure") == Map("pure").convoy_paths


def test_what_the_package_gets_wrong():
    assert OrderSplitter("A PAR - BUR").join() == "A PAR - BUR"
    assert SortedDict(int, int, {1: 1, 3: 3}).sub_keys(2, 2) == []
    assert Map().compact("A Par ( ) holds") == ["A", "PAR", "H"]
    assert EquilateralTriangle(0, 0, 6, 9, -6, 9).intersection(10, 36) == pytest.approx((1, 9))
    with pytest.raises(ValueError, match="skip"):
        Map().find_next_phase("SPRING 1901 MOVEMENT", skip=-1)
