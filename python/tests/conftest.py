import gzip
import json
import os
from pathlib import Path

import pytest
from side import Peer, Side

ROOT = Path(__file__).resolve().parents[2]

# This keeps the tests' Ray on the loopback address, on any system.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"


def pytest_addoption(parser):
    parser.addoption("--corpus", type=Path, help="the folder of outside data, which must be whole")
    parser.addoption("--all-games", action="store_true", help="in lock-step, and not only ten")


@pytest.fixture
def outside(request):
    """Finds a file of the outside data."""

    def find(name):
        given = request.config.getoption("corpus")
        path = (given or ROOT.parent / "shared") / name
        if not path.exists():
            (pytest.fail if given else pytest.skip)(f"needs {name} from --corpus")
        return path

    return find


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ours():
    return Side("boardjudge.compat.diplomacy")


@pytest.fixture(scope="session")
def peer():
    peer = Peer()
    yield peer
    peer.close()


def records(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)
