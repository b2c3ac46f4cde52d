"""Every public name of the real package's engine and utilities is in the drop-in, and is described alike."""

import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

import names

LEFT_OUT = {
    ".Connection": "the network client",
    ".connect": "the network client",
    ".Server": "the server",
    ".utils.common.Tornado*": "the server's event loop",
    ".utils.common.hash_password": "the server's accounts, which need bcrypt",
    ".utils.common.is_valid_password": "the server's accounts, which need bcrypt",
    ".utils.constants.PRIVATE_BOT_USERNAME": "an account on the server",
    ".utils.constants.PRIVATE_BOT_PASSWORD": "an account on the server",
    ".utils.network_data.*": "the base of the server's requests and responses",
    ".utils.scheduler_event.*": "the server's deadlines",
}

#: These must be there, but their values depend on what the process has done so far, or are no data.
ANY_VALUE = (
    "*_CACHE",
    "*.rule_cache",
    "*.zobrist_tables",
    ".COLORED_FORMATTER",
    ".STREAM_HANDLER",
    ".engine.*.LOGGER",
)


def matches(name, patterns):
    return any(fnmatchcase(name, it) for it in patterns)


def is_alike(ours, theirs):
    """One of our classes may have more bases."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and "bases" in ours.keys() & theirs:
        return ours["class"] == theirs["class"] and set(theirs["bases"]) <= set(ours["bases"])
    return ours == theirs


def test_every_public_name_is_offered_alike(peer):
    listed = peer("import names; names.public_names('diplomacy')")
    described = peer("[names.describe('diplomacy', *it) for it in listed]", listed=listed)
    assert len(listed) > 800
    faults = []
    for (module, path), theirs in zip(listed, described, strict=True):
        name = f"{module}.{path}"
        ours = names.describe("boardjudge.compat.diplomacy", module, path)
        if matches(name, LEFT_OUT):
            is_right = ours == "missing"
        elif name.endswith(".SortedDict"):
            # It also takes a dict alone, as pickles of format 1 need.
            is_right = ours["class"] == ["key_type", "val_type=<class 'object'>", "kwargs=None"]
        elif matches(name, ANY_VALUE) or theirs == "attribute":
            is_right = ours != "missing"
        else:
            is_right = is_alike(ours, theirs)
        if not is_right:
            faults.append(f"diplomacy{name}: {ours!s:.200}, and not {theirs!s:.200}")
    assert not faults, "\n".join(faults)


def test_the_modules_are_reached_by_the_packages_names():
    Path("script.py").write_text(
        "import diplomacy, importlib.util\n"
        "assert diplomacy.utils.strings.GAME == 'game' and diplomacy.settings.TIME_ZONE\n"
        "assert not hasattr(diplomacy.utils, 'nothing')\n"
        "from diplomacy.utils import convoy_paths, PriorityDict, errors as err\n"
        "from diplomacy.utils.time import trunc_time\n"
        "import diplomacy.utils.splitter, diplomacy.version\n"
        "assert diplomacy.utils.splitter.OrderSplitter.__module__.startswith('boardjudge')\n"
        "assert err is diplomacy.utils.errors is importlib.import_module('diplomacy.utils.errors')\n"
    )
    subprocess.run([sys.executable, "-m", "boardjudge.compat", "script.py"], check=True)
