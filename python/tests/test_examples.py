import doctest
import re
import subprocess
import sys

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
