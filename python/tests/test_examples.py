import doctest
import re
import runpy
import subprocess
import sys
from functools import partial

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient

import boardjudge

EXAMPLES = ROOT / "python/examples"


def run(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("first_game", "True ['GUINEA']"),
        ("france_vs_austria", "A YOR - NWY"),
        ("openings", "A PAR - "),
        ("monopoly_agent", "Bidder"),
    ],
)
def test_a_notebook_runs(name, words):
    notebook = NotebookClient(nbformat.read(EXAMPLES / f"{name}.ipynb", 4)).execute()
    outputs = [it for cell in notebook.cells for it in cell.get("outputs", [])]
    texts = [it.get("text") or it.data["text/plain"] for it in outputs]
    assert words in "".join(texts)
    assert any(kind.startswith("image/") for it in outputs for kind in it.get("data", []))


def test_models_negotiate_in_a_tournament():
    # A forfeit would be a warning.
    text = run("-W", "error", EXAMPLES / "negotiation.py")
    assert "honest" in text and "with seven" in text


def test_the_negotiators_hear_each_other_and_the_honest_one_keeps_its_word():
    example = runpy.run_path(EXAMPLES / "negotiation.py")
    agents = {
        seat: example["negotiator"](partial(example["mock_model"], keeps_word=keeps_word))
        for seat, keeps_word in [("France", True), ("Austria", False)]
    }
    game = boardjudge.Game(powers=["France", "Austria", "Italy"])
    game.run(agents, others="greedy", seed=1, max_turns=1, talk_rounds=2, retries=1)
    said = [(it.to, it.text) for it in game.messages if it.sender == "FRANCE"]
    assert said == [([], "Keep your fleets in port."), (["AUSTRIA"], "My fleets will hold.")]
    orders = [it.order for it in game.report().results]
    assert "F BRE H" in orders and "F TRI H" not in orders


def test_a_policy_learns_from_recorded_games():
    before, *_, after = map(float, re.findall(r"([\d.]+) centres", run(EXAMPLES / "imitation.py")))
    assert after > before + 2


def test_the_sample_agent_passes_its_tests():
    flags = ["-p", "no:cacheprovider", EXAMPLES / "course"]
    assert "2 passed" in run("-m", "boardjudge.compat", "-m", "pytest", *flags)


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/learning.md", "docs/drop-in.md"]
)
def test_the_manuals_python_runs(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    run("-c", "\n".join(blocks))


def test_the_opening_example():
    assert doctest.testmod(boardjudge) == (0, 2)
