"""Random orders, with enough matching supports and convoys to make things happen."""


def choose(rng, phase, orderable, legal):
    orders = {power: [] for power in orderable}
    for power, places in orderable.items():
        for options in (legal[place] for place in places if legal[place]):
            moves = [it for it in options if it.split()[2:3] == ["-"]]
            if rng.random() < 0.95:
                orders[power].append(rng.choice(moves if moves and rng.random() < 0.5 else options))
    moves = {it.removesuffix(" VIA") for own in orders.values() for it in own}
    for own in orders.values() if phase.endswith("M") else ():
        for at, order in enumerate(own):
            helps = [it for it in legal[order[2:5]] if it.split(" ", 3)[-1] in moves]
            if helps and rng.random() < 0.4:
                own[at] = rng.choice(helps)
    return orders
