"""A round robin among a folder of course agents.

This is not a sandbox: each agent can do whatever you can, so run only code that you trust.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import Game, _native
from .._agents import Entrant
from .._results import Limits, seed_of
from . import _protocol
from ._pupil import Pupil, StartError


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    def positive(text: str) -> float:
        if not 0 < float(text) < 1e6:
            raise ValueError
        return float(text)

    def count(text: str) -> int:
        return int(positive(str(int(text))))

    parser = argparse.ArgumentParser(
        "boardjudge-class",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("folder", type=Path, help="one .py file for each agent")
    add("-o", "--out", type=Path, default=Path("results"), help="a new folder for the results")
    add("--rounds", type=count, default=1, help="in each, every pair plays twice, on the same dice")
    add("--turns", type=count, default=100, help="after which a game is valued")
    add("--seed", type=int, default=1, help="of the dice, and of each agent's `random`")
    add("--timeout", type=positive, default=3, help="seconds for each call")
    add(
        "--start-timeout",
        type=positive,
        default=30,
        help="seconds to import a file and make its agent",
    )
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    args = _arguments(argv)
    entries = sorted(it for it in args.folder.resolve().glob("*") if it.name[0] not in "._")
    files = [it for it in entries if it.suffix.lower() == ".py" and it.is_file()]
    folders = [it for it in entries if it.is_dir() and it != args.out.resolve()]
    notes = [f"{it.name}/ does not play: only files do" for it in folders]
    pupils = [
        Pupil(it.stem, it, args.out.resolve() / "agents" / it.stem, args.start_timeout)
        for it in files
    ]
    try:
        if len(files) < 2:
            raise _native.JudgeError(f"{args.folder} is no folder with two .py files or more")
        if any(it.name != "agents" for it in args.out.glob("*")):
            raise _native.JudgeError(f"{args.out} is not empty; choose another folder with --out")
        _hold(pupils, notes, args)
    except (OSError, _native.JudgeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        for pupil in pupils:
            pupil.dismiss()
    return 0


def _hold(everybody: list[Pupil], notes: list[str], args: argparse.Namespace) -> None:
    pupils = []
    for pupil in everybody:
        try:
            pupil.sit_down(1, 0)
            pupils.append(pupil)
            if others := ", ".join(pupil.classes[1:]):
                notes.append(f"{pupil.file.name} plays as {pupil.classes[0]}, and not {others}")
        except StartError as error:
            notes.append(f"{pupil.file.name} does not play: {error}")
    if len(pupils) < 2:
        raise _native.JudgeError("\n".join(["fewer than two agents are left", *notes]))

    # The judge seats the agents and counts the results; the games are played here.
    entrants = [Entrant(pupil.name, None, "random") for pupil in pupils]
    start = Game("monopoly-course")._game
    tournament = _native.Tournament(
        start, entrants, seed_of(args.seed), Limits(None, None, 0), None, False, None
    )
    (args.out / "games").mkdir()
    games, played = args.rounds * len(pupils) * (len(pupils) - 1), []
    for number in range(games):
        seats, seed = tournament.fixture(number)
        table = [pupils[seat] for seat in seats]
        path = (
            args.out / "games" / f"{number + 1:06} {table[0].name:.50} v {table[1].name:.50}.json"
        )
        played.append(_play(table, seed, path, args))
        if sys.stderr.isatty():
            print(f"{number + 1} of {games} games", end="\r", file=sys.stderr)

    report, _ = tournament.standings(played, args.out / "games.csv")
    notes += [
        f"{it.file.name} raised {it.errors} exceptions; see {it.folder / 'agent.log'}"
        for it in pupils
        if it.errors
    ]
    text = "\n".join([_tables(report), *notes]) + "\n"
    (args.out / "standings.txt").write_text(text, "utf-8")
    (args.out / "standings.json").write_text(
        json.dumps(report | {"notes": notes}, indent=1), "utf-8"
    )
    print(text, end="")


def _play(table: list[Pupil], seed: int, path: Path, args: argparse.Namespace) -> dict[str, Any]:
    excuses = {}
    for seat, pupil in enumerate(table):
        try:
            pupil.sit_down(seat + 1, seed)
        except StartError as error:
            excuses[seat] = f"could not start: {error}"

    def ask(id: int, method: str, items: list[Any], history: list[_protocol.Entry]) -> str | None:
        return table[id - 1].ask(method, items, history, args.timeout)

    end = _protocol.play(ask, args.turns, seed, (None, [], []), lambda *_: None)
    end.game.note("agents", [pupil.name for pupil in table])
    end.game.note("result", {"winner": end.winner, "reason": end.reason})
    end.game.save(path)
    loser = 2 - end.winner
    excuse = excuses.get(loser, f"ended, or gave no answer within {args.timeout:g} s")
    outcome = {
        "ending": "finished",
        "winners": [end.winner - 1] if end.winner else [0, 1],
        "turns": end.items[0],
        "forfeits": [{"seat": loser, "reason": excuse}] if end.reason == "Timeout" else [],
    }
    return {"outcome": outcome, "scores": list(end.game.scores.values()), "counts": []}


def _tables(report: dict[str, Any]) -> str:
    """The best agent first."""
    rows = report["standings"]
    ranked = sorted(
        range(len(rows)),
        key=lambda at: (-2 * rows[at]["wins"] - rows[at]["draws"], -rows[at]["mean_score"]),
    )
    width = max(len("Wins over"), *(len(row["agent"]) for row in rows))
    standings = [f"    {'Agent':{width}}  games   wins  draws  forfeits  mean worth"]
    duels = [f"    {'Wins over':{width}}" + "".join(f"{place + 1:4}" for place in range(len(rows)))]
    for place, at in enumerate(ranked, 1):
        row, name = rows[at], f"{place:2}. {rows[at]['agent']:{width}}"
        standings.append(
            f"{name}{row['games']:7}{row['wins']:7}{row['draws']:7}{row['forfeits']:10}{row['mean_score']:12.0f}"
        )
        duels.append(
            name
            + "".join(
                f"{'-' if other == at else report['head_to_head'][at][other]:>4}"
                for other in ranked
            )
        )
    return "\n".join([*standings, "", *duels, ""])


if __name__ == "__main__":
    sys.exit(main())
