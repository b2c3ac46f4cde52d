"""Runs a program with the drop-ins installed."""

import runpy
import sys
from pathlib import Path

from . import install

USAGE = "usage: python -m boardjudge.compat (SCRIPT | -m MODULE) [ARGUMENT ...]"


def main() -> int:
    install()
    sys.path.insert(1, str(Path(__file__).with_name("_children")))
    match sys.argv[1:]:
        case ["-m", module, *arguments]:
            sys.argv = [module, *arguments]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case [script, *arguments] if Path(script).exists():
            sys.argv, sys.path[0] = [script, *arguments], str(Path(script).resolve().parent)
            runpy.run_path(script, run_name="__main__")
        case ["-h" | "--help"]:
            print(USAGE)
        case given:
            print(
                *(f"there is no script {it}" for it in given[:1] if it != "-m"),
                USAGE,
                sep="\n",
                file=sys.stderr,
            )
            return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
