"""`boardjudge-class`, as a teacher runs it."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import pytest

import boardjudge
from boardjudge.course import _stopwatch, _submissions

COMMAND = Path(sys.executable).with_name("boardjudge-class")
ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")

PLAIN = """
class Agent:
    def __init__(self, id):
        self.id = id
    def getBSMTDecision(self, state):
        return None
    def respondTrade(self, state):
        return False
    def buyProperty(self, state):
        return state[3][self.id - 1] > 400
    def auctionProperty(self, state):
        return 0
    def jailDecision(self, state):
        return ("R",)
"""


def agent(body="", before=""):
    """The plain agent, with some methods replaced."""
    methods = "".join(f"    {line}\n" for line in dedent(body).splitlines())
    return f"{dedent(before)}\n{PLAIN}{methods}"


def hand_in(files):
    for name, text in files.items():
        path = Path("class", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def run(*flags, status=0):
    ran = subprocess.run([COMMAND, "class", *flags], capture_output=True, text=True, check=False)
    assert ran.returncode == status, ran.stderr
    return ran.stdout + ran.stderr


def standings(out="results"):
    rows = json.loads(Path(out, "standings.json").read_text())["standings"]
    return {it["agent"]: it for it in rows}


def log(name):
    return Path("results/agents", name, "agent.log").read_text()


def games(out="results"):
    return {it.name: it.read_text() for it in sorted(Path(out, "games").iterdir())}


def test_refused_answers_are_told_once_and_all_counted():
    wrong = "def getBSMTDecision(self, state):\n    print('asked')\n    return 'B'"
    hand_in({"wrong.py": agent(wrong), "right.py": agent()})
    run("--turns=6", "--rounds=2", "--threads=4")
    asked = log("wrong").count("asked")
    assert [standings()[it]["refused"] for it in ("wrong", "right")] == [asked, 0]
    assert "asked\nturn 0, getBSMTDecision: 'B' is refused, so it counts as a pass" in log("wrong")
    assert log("wrong").count("is refused") == 1 and f"{asked} in getBSMTDecision" in log("wrong")
    assert log("wrong").index("is refused") < log("wrong").index(": again (")
    assert log("right") == ""


CHANCY = agent(
    """
    def auctionProperty(self, state):
        import numpy
        memory = os.path.join(os.path.dirname(__file__), "memory")
        BIDS.append(int(open(memory, "a+").write("x") + os.path.getsize(memory)))
        unseeded = numpy.random.default_rng().integers(50) + random.Random().randrange(50)
        return LUCK + len(BIDS) + BIDS[-1] + hash("a") % 50 + numpy.random.randint(50) + unseeded
    def buyProperty(self, state):
        return False
    """,
    "import os, random\nLUCK = random.randrange(50)\nBIDS = []",
)


def test_a_seed_gives_the_same_games_on_any_threads_and_when_resumed():
    hand_in({"ann.py": CHANCY, "bob/agent.py": CHANCY})
    flags = ["--turns=5", "--agent=random"]
    whole = run(*flags, "--rounds=2", "--threads=1", "--out=whole")
    run(*flags, "--threads=3")
    kept, lost, *_ = sorted(Path("results/games").iterdir())
    written = kept.stat().st_mtime_ns
    lost.unlink()
    assert run(*flags, "--rounds=2", "--threads=3") == whole
    assert games() == games("whole") and kept.stat().st_mtime_ns == written
    assert not Path("class/memory").exists() and not list(Path("results").glob("*.earlier.*"))


def test_two_agents_get_the_same_throws_however_they_play():
    listens = """
    def receiveState(self, state):
        if state[4] == 2:
            print(*state[5][:2], end=",")
    def buyProperty(self, state):
        return self.id == 1 and BUYS
    def jailDecision(self, state):
        return ("P",)
    """
    hand_in({"ann.py": agent(listens, "BUYS = True"), "bob.py": agent(listens, "BUYS = False")})
    run("--turns=8", "--rounds=2", "--threads=1")
    throws = [it for it in log("ann").splitlines() if it.endswith(",")]
    assert len(throws) == 4 and throws[0] == throws[1] != throws[2] == throws[3]
    assert boardjudge.load("results/games/000002 bob v ann.json").seats == ["bob", "ann"]


BOB = """
import pytest, statistics
from constants import board
pytest.__version__, statistics.mean, board[39]
"""


def test_agents_play_with_their_own_modules_and_data():
    tells = "import utils, constants\nprint(utils.NAME, constants.NAME, open('data/x').read())"
    unpickles = "import pickle\nclass Table: pass\npickle.loads(b'c__main__\\nTable\\n.')"
    hand_in(
        {
            "one/one-main/src/player.py": agent(before=tells),
            "one/one-main/src/utils.py": "NAME = 'first'",
            "one/one-main/src/constants.py": "NAME = 'own'",
            "one/one-main/data/x": "weights",
            "one/one-main/run.py": "open('/no/such/folder/ran', 'w')",
            "one/one-main/tests/test_it.py": agent(),
            "one/__MACOSX/one-main/agent.py": agent(),
            "two/agent/agent.py": agent(before="from .utils import NAME\nprint(NAME)"),
            "two/agent/utils.py": "NAME = 'second'",
            "two/README": "",
            "three/agent.py": agent(before=f"{unpickles}\nopen('linked/x', 'w').write('new')"),
            "../elsewhere/x": "old",
            "cy.py": agent(before="print(open(f'w{1}.txt').read(), open('w' + str(2)).read())"),
            "w1.txt": "by its ending",
            "w2": "spare",
            "pytest.py": agent(),
            "ann.py": agent(before="from constants import RESERVE\nprint(RESERVE)"),
            "bob.py": agent(before=BOB),
            "constants.py": "RESERVE = 123\nboard = []",
            "statistics.py": agent(),
            "odd.py": agent(before="raise ValueError('\\x1b[2J\\ud800')"),
        }
    )
    Path("class/three/linked").symlink_to("../../elsewhere")
    Path("class/three/circle").symlink_to("..")
    printed = run("--turns=1", "--against=random")
    assert (
        printed.count("does not play") == 1
        and "odd.py does not play: ValueError: _[2J_\n" in printed
    )
    assert "constants.py replaces the course's for ann.py;" in printed
    assert "constants.py is passed over for bob.py;" in printed
    assert "by its ending spare" in log("cy") and Path("elsewhere/x").read_text() == "old"
    assert "first own weights" in log("one") and "second" in log("two") and "123" in log("ann")
    assert [it["games"] for it in standings().values()] == [2] * 8 + [16]


def collect(picks=None, out="out"):
    return _submissions.collect(Path("class").resolve(), Path(out).resolve(), picks or {}, [])


@pytest.mark.parametrize(
    ("code", "is_alone", "is_used"),
    [
        ("import constants as c\nc.RESERVE", False, True),
        ("from constants import *\nRESERVE", False, True),
        ("from constants import *\nRESERVE = 5\nboard, RESERVE", False, False),
        ("from constants import board", False, False),
        ("from constants import board", True, True),
        ("from constants import chanceCards", True, False),
    ],
)
def test_whom_a_loose_constants_is_for(code, is_alone, is_used):
    bob = agent(before="" if is_alone else "import constants")
    hand_in({"ann.py": agent(before=code), "bob.py": bob, "constants.py": "board = RESERVE = 1"})
    found = collect()
    ann = found.submissions[0]
    assert (Path("constants.py") in ann.parts) == is_used and ann.spare == []
    assert ("replaces" if is_used else "is passed over") in found.notes[0]


@pytest.mark.parametrize("out", [".", "class", "class/team/results", "elsewhere/results"])
def test_results_never_go_among_the_submissions(out):
    hand_in({"team/agent.py": PLAIN, "../elsewhere/x": ""})
    Path("class/team/linked").symlink_to("../../elsewhere")
    with pytest.raises(boardjudge.JudgeError, match="choose another --out"):
        collect(out=out)


def named(name):
    return PLAIN.replace("class Agent", f"class {name}")


TEMPLATE = PLAIN.replace("state[3][self.id - 1] > 400", "False")


@pytest.mark.parametrize(
    ("files", "pick", "expected"),
    [
        ({"a.py": PLAIN, "b.py": PLAIN}, None, "unclear whether its agent is Agent in a.py, or"),
        ({"a.py": PLAIN, "b.py": PLAIN}, "b.py", "b.py:Agent"),
        ({"agent.py": named("RandomForestAgent"), "s.py": named("Buys")}, None, "agent.py:Rand"),
        ({"agent.py": named("Mine"), "other.py": PLAIN}, None, "unclear"),
        ({"dummy.py": PLAIN, "mine.py": named("Mine")}, None, "unclear"),
        ({"agent.py": PLAIN, "agent_v1.py": PLAIN}, None, "agent.py:Agent"),
        ({"agent.py": TEMPLATE, "smart.py": PLAIN}, None, "unclear"),
        ({"randomAgent.py": PLAIN, "mine.py": PLAIN, "old/mine.py": PLAIN}, None, "mine.py:Agent"),
        ({"a.py": named("Base"), "b.py": "import a\nclass Mine(a.Base): pass"}, None, "b.py:Mine"),
        ({"mine.py": PLAIN + "print 1", "dummy.py": PLAIN}, None, "mine.py:Agent"),
        ({"notes.txt": ""}, None, "it has no .py file"),
    ],
)
def test_which_class_of_a_team_plays(files, pick, expected):
    hand_in({f"team/{name}": text for name, text in files.items()})
    assert expected in choice({"team": pick} if pick else {})


def choice(picks):
    found = collect(picks)
    return [*(f"{it.file}:{it.class_name}" for it in found.submissions), *found.notes][0]


HEIR = "class Mine(Agent):\n    def buyProperty(self, state): return state[0] < 9\n"


@pytest.mark.parametrize("file", ["sample.py", "team/sample.py"])
@pytest.mark.parametrize(
    ("code", "pick", "expected"),
    [
        (named("RandomAgent") + PLAIN, None, ":Agent"),
        (PLAIN + HEIR.replace("Mine", "DummyOpponent"), None, ":Agent"),
        (PLAIN + HEIR.replace("Mine", "Passive"), None, ":Agent"),
        (PLAIN + HEIR, None, ":Mine"),
        (PLAIN + HEIR, "Agent", ":Agent"),
        (TEMPLATE + HEIR, None, ":Mine"),
        (named("A") + named("B") + "    def receiveState(self, state): pass", None, ":B"),
        (named("A") + named("B") + "Agent = A", None, ":Agent"),
        (named("A") + "if True:\n    class B(A): pass", None, ":B"),
        (named("A") + "if __name__ == '__main__':\n    class B(A): pass", None, ":A"),
        (PLAIN, "sample.py", ":Agent"),
    ],
)
def test_a_file_is_read_alike_alone_and_in_a_team(file, code, pick, expected):
    hand_in({file: code})
    name = file.removesuffix(".py").partition("/")[0]
    assert expected in choice({name: pick} if pick else {})
    with pytest.raises(boardjudge.JudgeError, match="has no agent that is Other"):
        collect({name: "Other"})


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    try:
        return stat.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@ON_LINUX
def test_each_loss_has_its_reason_and_no_process_is_left():
    first_call = "def getBSMTDecision(self, state):\n    "
    overbids = "def auctionProperty(self, _): return 9999\ndef buyProperty(self, _): return False"
    helper = "print(subprocess.Popen(['sleep', '60'], start_new_session=True).pid)"
    hand_in(
        {
            "bids.py": agent(overbids),
            "exits.py": agent(f"{first_call}{helper}; os._exit(3)", "import os, subprocess"),
            "loops.py": agent(f"{first_call}while True: print('x' * 1000)"),
        }
    )
    run("--against=greedy", "--timeout=0.5", "--turns=20")
    with open("results/losses.csv") as file:
        reasons = {it["agent"]: it["reason"] for it in csv.DictReader(file)}
    assert "owing $9999 for its bid on" in reasons["bids"]
    assert reasons["exits"] == "ended with exit status 3 in getBSMTDecision"
    assert reasons["loops"] == "gave no answer within 0.5 s"
    losses = [it["losses"] for it in standings().values()]
    assert losses == [{"bid": 2}, {"crash": 2}, {"timeout": 2}, {}]
    assert len(log("loops")) < 2_100_000
    helpers = [it for it in log("exits").splitlines() if it.isdigit()]
    assert len(helpers) == 2 and not any(map(is_running, helpers))


@ON_LINUX
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_ending_the_command_ends_an_agent_that_never_lets_go(name):
    pid = Path("pid").resolve()
    stuck = f"""
    def getBSMTDecision(self, state):
        print("broken off")
        open({str(pid)!r}, "w").write(str(__import__("os").getpid()))
        sum(range(10**10))
    """
    hand_in({"stuck.py": agent(stuck)})
    command = [COMMAND, "class", "--against=random", "--threads=1", "--timeout=100"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": os.getcwd()}) as process:
        while not (pid.exists() and pid.read_text()):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.Signals[name])
    deadline = time.monotonic() + 30
    while is_running(pid.read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert games() == {} and log("stuck") == ""


def test_results_are_not_overwritten_by_mistake():
    hand_in({"ann.py": agent(), "bob/agent.py": agent(), "bob/data": "1"})
    run("--turns=1")
    for name in ("games", "losses"):
        with open(f"results/{name}.csv", "a") as file:
            file.write("regraded")
    assert run("--turns=1", "--rounds=2").count("is kept as") == 2
    for name in ("games", "losses"):
        assert Path(f"results/{name}.earlier.csv").read_text().endswith("regraded")
    before = games()
    assert "games of 2 rounds" in run("--turns=1", status=2)
    assert "with turns 1 and not 2" in run("--turns=2", "--rounds=2", status=2)
    with open("results/standings.txt", "a") as file:
        file.write("Ann gets an A.")
    assert "would be lost" in run("--turns=1", "--rounds=3", status=2)
    hand_in({"bob/data": "2"})
    assert 'another version of "bob"' in run("--turns=1", "--rounds=2", status=2)
    hand_in({"../other/agents/ann/agent.log": ""})
    assert "is not empty" in run("--turns=1", "--out=other", status=2)
    assert games() == before


@pytest.mark.parametrize(("is_ready", "share", "expected"), [(1, 1, 3), (1, 0.25, 12), (0, 0, 3)])
def test_waiting_for_a_core_does_not_count(monkeypatch, is_ready, share, expected):
    now = 0.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    monkeypatch.setattr(_stopwatch, "_activity", lambda _: (is_ready, now * share))
    for wait in _stopwatch.waits(3, pid=1):
        now += wait
    assert now == pytest.approx(expected, abs=0.2)
