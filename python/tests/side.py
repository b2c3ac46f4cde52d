"""One side of a comparison. As a program it is the real package, answering a line with a line."""

import contextlib
import copy
import io
import json
import subprocess
import sys
from importlib import import_module


class Side:
    """Runs statements on the package of this name, and gives the last one's value as JSON has it."""

    def __init__(self, package):
        top, export = import_module(package), import_module(f"{package}.utils.export")
        classes = ("Game", "GamePhaseData", "Map", "Message", "Power")
        self.names = {**vars(export), **{it: getattr(top, it) for it in classes}}
        self.names |= {"attempt": _attempt, "copy": copy}

    def __call__(self, code, **given):
        self.names |= json.loads(json.dumps(given))
        *statements, last = code.split("; ")
        with contextlib.redirect_stdout(io.StringIO()):
            exec("\n".join(statements), self.names)  # noqa: S102
            return json.loads(json.dumps(eval(last, self.names), default=_plain))


def _attempt(call, *arguments, **keywords):
    """Its value, or the name of its error."""
    try:
        return call(*arguments, **keywords)
    except Exception as error:  # noqa: BLE001
        return type(error).__name__


def _plain(value):
    if isinstance(value, set):
        return sorted(value)
    if hasattr(value, "to_dict"):
        return value.to_dict()
    return list(value) if hasattr(value, "__iter__") else str(value)


def _timeless(value):
    left_out = {"timestamp", "timestamp_created", *(["phase"] if "builds" in value else [])}
    kept = {key: it for key, it in value.items() if key not in left_out}
    return kept | {key: list(kept[key].values()) for key in {"controller"} & kept.keys()}


def differences(ours, theirs, path=""):
    """The sequence of keys counts too.

    It leaves out times, the extra key `phase` of our states, and the package's doubled `void`.
    """
    if isinstance(ours, dict) and isinstance(theirs, dict):
        ours, theirs = _timeless(ours), _timeless(theirs)
        if ours.keys() == theirs.keys() and list(ours) != list(theirs):
            return [f"{path}: the keys {list(ours)}, and not {list(theirs)}"]
        pairs = [(key, ours.get(key, "absent"), theirs.get(key, "absent")) for key in ours | theirs]
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        pairs = zip(range(len(ours)), ours, theirs, strict=True)
    else:
        is_doubled = (ours, theirs) == (["void"], ["void", "void"]) and "WAIVE" not in path
        return [] if ours == theirs or is_doubled else [f"{path}: {ours}, and not {theirs}"]
    return [
        it
        for key, *pair in pairs
        if repr(pair[0]) != repr(pair[1])
        for it in differences(*pair, f"{path}/{key}")
    ]


class Peer:
    def __init__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([sys.executable, __file__], text=True, **pipes)

    def __call__(self, code, **given):
        print(json.dumps([code, given]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def close(self):
        self.process.communicate()


if __name__ == "__main__":
    side = Side("diplomacy")
    for line in sys.stdin:
        code, given = json.loads(line)
        try:
            answer = side(code, **given)
        except Exception as error:  # noqa: BLE001
            answer = f"the package raised {error!r}"
        print(json.dumps(answer), flush=True)
