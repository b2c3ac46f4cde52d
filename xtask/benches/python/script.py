"""Random games to 1910, as users of the package `diplomacy` write them. It runs on either engine.

It prints the CPU time of a phase, each game at its best, and the games. Arguments: GAMES PASSES.
"""

import gc
import json
import random
import sys
import time

from diplomacy import Game
from diplomacy.utils.export import to_saved_game_format


def play(seed: int) -> tuple[float, Game]:
    random.seed(seed)
    start, game = time.process_time(), Game()
    while not game.is_game_done and int(game.get_current_phase()[1:5]) <= 1910:
        possible = game.get_all_possible_orders()
        for power in game.powers:
            places = game.get_orderable_locations(power)
            game.set_orders(power, [random.choice(possible[it]) for it in places if possible[it]])
        game.process()
    return time.process_time() - start, game


# The collector would charge the package for walking its map tables.
Game()
gc.collect()
gc.freeze()
games, passes = map(int, sys.argv[1:])
best = [min((play(seed) for _ in range(passes)), key=lambda it: it[0]) for seed in range(games)]
phases = sum(len(game.get_phase_history()) for _, game in best)
saved = [to_saved_game_format(game) for _, game in best]
json.dump({"seconds": sum(it for it, _ in best) / phases, "games": saved}, sys.stdout)
