"""A course agent: it buys, bids and builds while it keeps a reserve, and mortgages to pay a debt."""

from typing import Any

from constants import board

State = tuple[Any, ...]

RESERVE = 200
# A square's status, as its owner sees it.
BARE, HOTEL = 1, 6


class Agent:
    def __init__(self, id: int) -> None:
        self.id = id

    def cash(self, state: State) -> float:
        """What is left once any debt is paid."""
        return float(state[3][self.id - 1] - state[6][2 * self.id - 1])

    def status(self, state: State, square: int) -> int:
        return int(state[1][square] if self.id == 1 else -state[1][square])

    def getBSMTDecision(self, state: State) -> object:
        is_buying = isinstance(state[5], int)
        if self.cash(state) < 0 and not is_buying:
            return self.raise_cash(state)
        for square in range(40):
            lot, level = board[square], self.status(state, square)
            others = [self.status(state, it) for it in lot.get("monopoly_group_elements", [])]
            is_even = BARE <= level < HOTEL and all(level <= it <= HOTEL for it in others)
            if is_even and 0 < lot["build_cost"] <= self.cash(state) - RESERVE:
                return ("B", [(square, 1)])
        return None

    def raise_cash(self, state: State) -> object:
        """Any `M` closes the window, so buildings go first, and the mortgages in one list."""
        built = [it for it in range(40) if BARE < self.status(state, it) <= HOTEL]
        if built:
            return ("S", [(max(built, key=lambda it: self.status(state, it)), 1)])
        squares, short = [], -self.cash(state)
        for square in range(40):
            if short > 0 and self.status(state, square) == BARE:
                squares.append(square)
                short -= board[square]["price"] / 2
        return ("M", squares)

    def respondTrade(self, state: State) -> bool:
        return False

    def buyProperty(self, state: State) -> bool:
        return self.cash(state) >= RESERVE

    def auctionProperty(self, state: State) -> float:
        return float(min(board[state[5][0]]["price"] / 2, state[3][self.id - 1] / 2))

    def jailDecision(self, state: State) -> object:
        cards = [card for card in (40, 41) if self.status(state, card) > 0]
        return ("C", cards[0]) if cards else ("R",)

    def receiveState(self, state: State) -> None:
        pass
