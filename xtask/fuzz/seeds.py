"""Writes first inputs for each parser, from the project's own data, to `corpus/PARSER/`."""

import gzip
import json
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def texts(*patterns: str) -> list[str]:
    return [path.read_text("utf-8") for it in patterns for path in sorted(ROOT.glob(it))]


def lines(name: str) -> list[str]:
    return gzip.decompress((ROOT / "testdata" / name).read_bytes()).decode().splitlines()


def blocks(language: str, *pages: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", "".join(texts(*pages)), re.DOTALL)


phrases = re.findall(
    r"`([^`\n]+)`", "".join(texts("docs/orders.md", "docs/monopoly.md", "docs/games.md"))
)
game = json.loads(lines("games/classical.jsonl.gz")[0])
exchanges = [json.loads(line) for line in lines("service/godip.jsonl.gz")]
places = ["BER", "CON", "LON", "MOS", "PAR", "ROM", "VIE"]
shapes = [f'<path id="{it}" d="M{40 * at} 0h40v90h-40z"/>' for at, it in enumerate(places)]
MAP = """VICTORY 2
Aa = aaa\nBb = bbb b+b\nSea = sea\nCc = ccc\nCc (North Coast) = ccc/nc
COAST AAA ABUTS bbb SEA CCC/NC\nLAND BBB ABUTS AAA CCC\nWATER SEA ABUTS AAA CCC/NC
COAST CCC/NC ABUTS AAA SEA\nCOAST ccc ABUTS AAA BBB SEA
RED (REDDISH:R) AAA\nF AAA\nBLUE BBB\nA BBB\nOWNS BBB\nUNOWNED CCC
# USE AMEND DROP PORT SHUT BEGIN RULE CENTERS INHABITS HOME DUMMY UNPLAYED UNITS"""

SEEDS = {
    "orders": [f"6+5\n\n1+2\n\n1+2\n\n{it}\n\n{it}" for it in phrases],
    "sheet": texts("testdata/examples/*.txt")
    + blocks("text", "docs/orders.md")
    + blocks("text", "docs/messages.md")
    + [it["text"] for it in json.loads(texts("testdata/field-sheets.json")[0])]
    + phrases,
    "request": blocks("json", "docs/commands.md"),
    "variant": texts("variants/diplomacy/*.ron", "app/src/*/new-diplomacy.ron")
    + blocks("ron", "docs/variants.md"),
    "edition": texts("variants/monopoly/*.ron", "app/src/*/new-monopoly.ron")
    + blocks("ron", "docs/editions.md"),
    "map": [MAP],
    "game": texts("testdata/format-1/*.json"),
    "record": [
        json.dumps({**game, "phases": game["phases"][:4]}),
        (
            "PHASE 1901 Spring Movement\nPOSITIONS\n\tFrance: army par\n\tFrance: supply par\nORDERS\n\tpar move bur\n"
            "PHASE 1901 Spring Retreat\nPOSITIONS\n\tFrance: army bur\nORDERS\n"
        ),
    ],
    "godip": [it["body"] for it in exchanges if it.get("body")],
    "agent": blocks("text", "docs/agents.md") + [json.dumps({"orders": it}) for it in phrases],
    "svg": [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 280 90"><g transform="scale(1)" style="fill:red">{"".join(shapes)}</g><text>x</text><use href="#BER"/></svg>'
    ],
    "scenario": blocks("ron", "docs/scenarios.md")
    + texts("testdata/scenarios/*.ron")
    + ["(1, [0, (" + "0, " * 42 + "), (0, 0), (1500, 1500), 0, (), (0, 0, 0, 0)])"],
}

for parser, seeds in SEEDS.items():
    folder = Path(__file__).parent / "corpus" / parser
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(it for it in seeds if len(it) < 12_000 or parser == "game"):
        (folder / f"seed-{number}").write_text(seed, "utf-8")
