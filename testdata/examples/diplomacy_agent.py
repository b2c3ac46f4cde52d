"""Moves each unit to a supply centre that it lacks, if one is next door, and else at random."""

import json
import random
import sys
from typing import Any

KEYS = ("centers", "units")


def answer(request: dict[str, Any], centres: set[str]) -> list[str]:
    wanted = centres - set(request["position"]["centers"].get(request["seat"], []))
    by_province: dict[str, list[str]] = {}
    for order in request["legal"]:
        words = order.split()
        if len(words) > 2 and words[2] not in ("S", "C") and words[-1] != "VIA":
            by_province.setdefault(words[1][:3], []).append(order)
    orders = []
    for province, choices in by_province.items():
        goals = {"H"} if province in wanted else wanted
        best = [order for order in choices if order.split()[-1][:3] in goals]
        orders.append(random.choice(best or choices))
    if request["phase"].endswith("A"):  # as many builds or removals as are due
        owned, units = (request["position"][key].get(request["seat"], []) for key in KEYS)
        return orders[: abs(len(owned) - len(units))]
    return orders


for line in sys.stdin:
    request = json.loads(line)
    if "variant" in request:  # only in the first request
        random.seed(request["seed"])
        centres = {place["code"] for place in request["variant"]["map"] if place["center"]}
    if request["type"] == "act":
        print(json.dumps(answer(request, centres)), flush=True)
