"""Signals and worker processes, where the command runs inside Python."""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")

SCRIPTS = Path(sys.executable).parent


@contextmanager
def job(*command, **options):
    """A process with a group of its own, none of which outlives the test."""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def adjudicate(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"{url}/api/v1/diplomacy/adjudicate", b"{}", 60) as response:
        return json.load(response)


def test_the_services_workers_import_nothing_from_the_working_folder():
    for name in ("boardjudge", "signal", "json"):
        Path(f"{name}.py").write_text("raise SystemExit('the wrong module')")
    with job(SCRIPTS / "boardjudge", "serve", "--port=0", "-q", stderr=subprocess.PIPE) as service:
        assert adjudicate(service.stdout.readline().split()[2])["phase"] == "F1901M"
        os.killpg(service.pid, signal.SIGTERM)
        assert service.communicate(timeout=60) == ("", "") and service.returncode == 0


@pytest.mark.parametrize("ignored", ["HUP", "INT"])
def test_an_ignored_signal_stays_ignored(ignored):
    line = f"trap '' {ignored}; exec \"$0\" serve --port=0"
    with job("sh", "-c", line, SCRIPTS / "boardjudge") as service:
        url = service.stdout.readline().split()[2]
        for _ in range(3):
            os.killpg(service.pid, signal.Signals[f"SIG{ignored}"])
            assert adjudicate(url)["phase"] == "F1901M"


PATIENT_AGENT = """
import time
from pathlib import Path

class Agent:
    def __init__(self, id):
        pass

    def receiveState(self, state):
        folder = Path(__file__).parent
        (folder / "asked").touch()
        while not (folder / "go").exists():
            time.sleep(0.01)
"""


def stop_while_an_agent_thinks(process, seconds):
    deadline = time.monotonic() + 60
    while not Path("asked").exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGSTOP)
    time.sleep(seconds)
    os.killpg(process.pid, signal.SIGCONT)
    time.sleep(0.2)
    Path("go").touch()


def test_a_stop_costs_a_class_no_forfeit():
    for name in ("ann", "bob"):
        # A class's agent runs from a copy, so it is told where this folder is.
        code = PATIENT_AGENT.replace("Path(__file__).parent", f"Path({os.getcwd()!r})")
        Path(f"{name}.py").write_text(code)
    with job(SCRIPTS / "boardjudge-class", ".", "--turns=2", "--timeout=3") as process:
        stop_while_an_agent_thinks(process, 3.5)
        assert process.wait(60) == 0
    rows = json.loads(Path("results/standings.json").read_text())["standings"]
    assert [row["forfeits"] for row in rows] == [0, 0]


def test_a_stop_loses_no_course_game():
    Path("game.py").write_text(f"""{PATIENT_AGENT}
from boardjudge.compat.adjudicator import Adjudicator
print(Adjudicator().runGame(Agent(1), Agent(2), [(4, 6)])[1][7])
""")
    with job(sys.executable, "game.py") as process:
        stop_while_an_agent_thinks(process, 3.5)
        assert process.communicate(timeout=60)[0].splitlines()[-1] == "Greater Assets"
