"""Repeats recorded exchanges with godip's service against ours, and prints a verdict on each.

Usage: godip.py HOST:PORT FILE...  A file is one of the corpus's, or our selection of them.
"""

import gzip
import http.client
import json
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

Json = Any

PROSE = {"Description", "Rules"}


def from_corpus(record: Json) -> Json:
    asked, answered = record["request"], record["response"] or {}
    return {
        "name": record["id"],
        "request": f"{asked['method']} {asked['path']}",
        "body": json.dumps(asked["json"]) if "json" in asked else asked.get("text"),
        "status": answered.get("status"),
        "headers": answered.get("headers"),
        "answer": answered.get("json", answered.get("text")),
        "is_one_of_several": record.get("varies") == "outcome",
        "defects": record.get("defects", []),
    }


def differences(ours: Json, theirs: Json, path: str = "") -> Iterator[str]:
    if path.endswith("/ProvinceLongNames"):
        # godip lacks some names, and has others under wrong ids (B11).
        theirs = ours | {at: name for at, name in (theirs or {}).items() if at in ours}
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in sorted((ours.keys() | theirs.keys()) - PROSE):
            yield from differences(ours.get(key, "none"), theirs.get(key, "none"), f"{path}/{key}")
    elif ours != theirs:
        yield f"{path} is {ours!r:.200}, not {theirs!r:.200}"


def steady(answer: Json, is_one_of_several: bool) -> Json:
    """Without what varies between godip's answers to the same request."""
    phase = answer.get("phase", answer)
    if "Resolutions" in phase:
        phase["Resolutions"] = {at: it.split(":")[0] for at, it in phase["Resolutions"].items()}
    if is_one_of_several:
        phase["Units"] = Counter(unit["Nation"] for unit in phase["Units"].values())
        phase["Resolutions"] = Counter(it == "OK" for it in phase["Resolutions"].values())
        return phase
    return answer


def verdict(address: str, exchange: Json) -> tuple[str, str]:
    method, path = exchange["request"].split(" ")
    connection = http.client.HTTPConnection(address, timeout=60)
    connection.request(method, path, (exchange["body"] or "").encode())
    response = connection.getresponse()
    text, expected = response.read().decode(), exchange["answer"]
    if response.status == 400 and exchange["status"] != 400:
        return "refused", text.strip()

    headers = {name: response.getheader(name) for name in exchange["headers"] or {}}
    found = list(differences([response.status, headers], [exchange["status"], exchange["headers"]]))
    if not found and isinstance(expected, dict):
        several = exchange["is_one_of_several"]
        found += differences(steady(json.loads(text), several), steady(expected, several))
    elif response.status != 301 and (response.status != 400 or expected.startswith("[")):
        found += differences(sorted(text), sorted(expected or ""))
    return ("same" if not found else "defect" if exchange["defects"] else "differs"), "; ".join(
        found
    )


def main(address: str, *files: str) -> None:
    for file in files:
        with gzip.open(file) as lines:
            for record in map(json.loads, lines):
                exchange = from_corpus(record) if "id" in record else record
                print(json.dumps([exchange["name"], *verdict(address, exchange)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
