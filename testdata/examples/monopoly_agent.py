"""Buys what it can afford, builds, and sleeps between throws until it has cash to spare."""

import json
import sys
from typing import Any

RESERVE = 300


def answer(request: dict[str, Any]) -> str:
    legal = request["legal"]
    cash = request["position"]["players"][request["seat"]]["cash"]
    if "buy" in legal:
        return "buy"
    deals = [order for order in legal if order.startswith(("build", "lift"))]
    if deals and cash >= RESERVE:
        return str(deals[0])
    if request["optional"]:
        return f"wait {max(RESERVE, cash + 100)}"
    return ""  # the default: decline, pass, throw, reject, or raise cash


for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "act":
        for error in request["errors"]:
            print(error["message"], file=sys.stderr)
        print(answer(request), flush=True)
