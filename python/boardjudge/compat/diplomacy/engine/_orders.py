"""The part of a game that lists, takes and shows orders."""

import logging
from collections.abc import Iterable
from typing import Any

from .... import _native
from ..utils import errors, strings
from ..utils.common import StringableCode
from ..utils.exceptions import GameRoleException
from . import _judgement
from ._holdings import province
from ._results import unit_of
from ._table import Table, listed

LOGGER = logging.getLogger("diplomacy.engine.game")


def _place_of(order: str) -> str:
    return province(unit_of(order.upper()))


class Orders(Table):
    role: str = strings.SERVER_TYPE
    #: Inside `with game.current_state()`: the phase and the hash with which that began.
    fixed_state: tuple[str, str] | None = None

    def _begin_phase(self, board: _native.Board | None) -> None:
        """Forgets all that lasts for one phase. `board` is given if judging has led to this one."""
        #: By power: whether it has submitted.
        self._submitted: dict[str, bool] = {}
        #: Under NO_CHECK, by power: its movement orders as they were written.
        self._unchecked: dict[str, list[str]] = {}
        #: By a power's name and an attribute of it: a value that lasts until the phase ends.
        self._marks: dict[tuple[str, str], Any] = {}
        self._unexcused_board = board

    def _excuse_idle_powers(self) -> None:
        """Once a phase is judged, a power with nothing to order in the next one counts as ready."""
        board, self._unexcused_board = self._unexcused_board, None
        if board is None:
            return
        for name, index in self._seat_indexes.items():
            if (
                self.powers[name].is_eliminated()
                if self.is_game_done
                else not board.orderable(index)
            ):
                self._submitted.setdefault(name, True)
                self._marks.setdefault((name, "wait"), False)

    def _has_submitted(self, name: str) -> bool:
        self._excuse_idle_powers()
        return self._submitted.get(name, False)

    def get_all_possible_orders(self) -> dict[str, list[str]]:
        if self.is_game_done:
            return {place: [] for place in self._layout.places}
        possible = self._current_board().possible(self._layout.places)
        for place in self._layout.impassable:
            possible[place] = []
        return possible

    def get_orderable_locations(self, power_name: str | None = None) -> Any:
        if power_name is None:
            return {name: self.get_orderable_locations(name) for name in self.powers}
        name = power_name if power_name in self.powers else self._power_key(power_name)
        if self.is_game_done:
            return sorted(map(province, self._held()["units"][name]))
        return self._current_board().orderable(self._seat_indexes[name])

    def set_orders(
        self,
        power_name: str,
        orders: str | Iterable[str],
        expand: bool = True,
        replace: bool = True,
    ) -> None:
        """An order that cannot be followed is dropped, and `error` says why."""
        if self.fixed_state and not self.is_fixed_state_unchanged(log_error=bool(orders)):
            return
        name = power_name if power_name in self.powers else self._power_key(power_name)
        if self.role != name and self.role in self.powers:
            raise GameRoleException(f"The game of {self.role} takes no orders for {name}.")
        self._give_orders(name, listed(orders), replace)

    def _give_orders(self, name: str, texts: list[str], replace: bool) -> None:
        board, index = self._current_board(), self._seat_indexes[name]
        self._submitted[name] = True
        if "NO_CHECK" in self.rules and self._board_phase.endswith("M"):
            written = self._write_down(name, texts, replace)
            board.clear_orders(index)
            board.give(index, written, True)
        elif faults := board.give(index, texts, replace):
            self._note_refusals(faults)

    def _note_refusals(self, faults: list[str]) -> None:
        code = errors.GAME_ORDER_NOT_ALLOWED.code
        self.error += [StringableCode(code, fault) for fault in faults]

    def _write_down(self, name: str, texts: list[str], replace: bool) -> list[str]:
        """Under NO_CHECK, any text is kept. One that is replaced leaves a blank."""
        written = self._unchecked.get(name) or self.get_orders(name)
        for text in (" ".join(it.split()) for it in texts):
            if replace:
                written = ["" if _place_of(it) == _place_of(text) else it for it in written]
            written = [*written, text]
        self._unchecked[name] = written
        return written

    def _replace_orders(self, name: str, texts: list[str]) -> None:
        """For a program that writes to `power.orders` or `power.adjust`."""
        has_submitted = self._has_submitted(name)
        self._judges_board.clear_orders(self._seat_indexes[name])
        self._unchecked.pop(name, None)
        self._give_orders(name, [it.removeprefix("VOID ") for it in texts], True)
        self._submitted[name] = has_submitted

    def get_orders(self, power_name: str | None = None) -> Any:
        board = self._current_board()
        written = self._unchecked if self._board_phase.endswith("M") else {}
        orders = {
            name: _judgement.followed(written.get(name) or board.orders(self._seat_indexes[name]))
            for name in self._power_keys(power_name)
        }
        return orders if power_name is None else orders.popitem()[1]

    def _listed_adjustments(self, name: str) -> list[str]:
        """A power's retreats or adjustments, with its waivers and those that were refused."""
        board = self._current_board()
        builds = _judgement.builds(self._layout, self._held(), board, self._builds_anywhere, name)
        return _judgement.with_waivers(board.orders(self._seat_indexes[name]), builds["count"])

    def clear_orders(self, power_name: str | None = None) -> None:
        for name in self._power_keys(power_name):
            power = self.powers[name]
            self._judges_board.clear_orders(self._seat_indexes[name])
            self._unchecked.pop(name, None)
            self._submitted[name] = power.is_eliminated()
            power.wait = not self._submitted[name] and power._waits_at_first()
            power.civil_disorder = 0

    # Orders for one state only

    def current_state(self) -> "Orders":
        """A context in which `set_orders` does nothing once the position has changed."""
        return self

    def __enter__(self) -> "Orders":  # noqa: PYI034
        if not self.is_fixed_state_unchanged(log_error=False):
            raise RuntimeError("the game is inside a `with` that began in another state")
        self.fixed_state = (self.get_current_phase(), self.get_hash())
        return self

    def __exit__(self, exc_type: object, exc_val: object, exc_tb: object) -> None:
        self.fixed_state = None

    def is_fixed_state_unchanged(self, log_error: bool = True) -> bool:
        if self.fixed_state in (None, (self.get_current_phase(), self.get_hash())):
            return True
        if log_error:
            LOGGER.error("The game has moved on from %s, so orders are ignored.", self.fixed_state)
        return False
