"""One side of a comparison. As a program it is the real package, answering a line with a line."""

import contextlib
import io
import json
import subprocess
import sys
from importlib import import_module


class Side:
    """Runs statements on the package of this name, and gives the last one's value as JSON has it."""

    def __init__(self, package):
        top, export = import_module(package), import_module(f"{package}.utils.export")
        self.names = {**vars(export), **{it: getattr(top, it) for it in ("Game", "Map", "Message")}}

    def __call__(self, code, **given):
        self.names |= json.loads(json.dumps(given))
        *statements, last = code.split("; ")
        with contextlib.redirect_stdout(io.StringIO()):
            exec("\n".join(statements), self.names)  # noqa: S102
            return json.loads(json.dumps(eval(last, self.names), default=_plain))


def _plain(value):
    if hasattr(value, "to_dict"):
        return value.to_dict()
    return list(value) if hasattr(value, "__iter__") else str(value)


def differences(ours, theirs, path=""):
    """Leaves out times and hashes, our extra key `phase`, and the package's doubled `void`."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        keys = (ours | theirs).keys() - {"timestamp", "zobrist_hash", "phase"}
        pairs = [(key, ours.get(key, "absent"), theirs.get(key, "absent")) for key in keys]
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        pairs = zip(range(len(ours)), ours, theirs, strict=True)
    else:
        is_doubled = (ours, theirs) == (["void"], ["void", "void"]) and "WAIVE" not in path
        return [] if ours == theirs or is_doubled else [f"{path}: {ours}, and not {theirs}"]
    return [
        it
        for key, *pair in pairs
        if pair[0] != pair[1]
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
