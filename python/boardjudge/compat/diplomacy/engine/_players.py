"""The part of a game that knows who plays it: its status, roles, controllers and votes."""

import random
from collections.abc import Iterable, Mapping

from ..utils import strings
from ..utils.exceptions import NotOffered, RandomPowerException
from ._derived import Derived
from ._orders import Orders
from .power import Power


def require(is_met: bool, complaint: str) -> None:
    """The package refuses a misuse with this class of error."""
    if not is_met:
        raise AssertionError(complaint)


def _is(status: str) -> Derived[bool]:
    return Derived(lambda game: game.status == status)


class Players(Orders):
    status: str = strings.FORMING
    deadline = 300
    n_controls: int | None = None
    registration_password: str | None = None
    # The package's server and client fill these in.
    controlled_powers: list[str] | None = None
    observer_level: str | None = None
    daide_port: int | None = None

    is_game_active = _is(strings.ACTIVE)
    is_game_canceled = _is(strings.CANCELED)
    is_game_completed = _is(strings.COMPLETED)
    is_game_forming = _is(strings.FORMING)
    is_game_paused = _is(strings.PAUSED)

    def set_status(self, status: str) -> None:
        require(status in strings.ALL_GAME_STATUSES, f"{status!r} is no status of a game")
        self.status = status

    def is_valid_password(self, registration_password: str | None) -> bool:
        if self.registration_password is None or registration_password is None:
            return self.registration_password is registration_password
        raise NotOffered("boardjudge's drop-in has no server, and cannot check a hashed password")

    # Roles

    @Derived
    def power(self) -> Power | None:
        """The one whose game this is, if the role is a power's name."""
        return self.powers.get(self.role)

    def is_player_game(self) -> bool:
        return self.has_power(self.role)

    def is_observer_game(self) -> bool:
        return self.role == strings.OBSERVER_TYPE

    def is_omniscient_game(self) -> bool:
        return self.role == strings.OMNISCIENT_TYPE

    def is_server_game(self) -> bool:
        return self.role == strings.SERVER_TYPE

    # Controllers

    def is_controlled(self, power_name: str) -> bool:
        return self.powers[self._power_key(power_name)].is_controlled()

    def is_dummy(self, power_name: str) -> bool:
        return not self.is_controlled(power_name)

    def set_controlled(self, power_name: str, username: str | None) -> None:
        self.powers[self._power_key(power_name)].set_controlled(username)

    def update_dummy_powers(self, dummy_power_names: Iterable[str]) -> None:
        for name in filter(self.has_power, dummy_power_names):
            self.set_controlled(name, None)

    def update_powers_controllers(
        self, powers_controllers: Mapping[str, str], timestamps: Mapping[str, int]
    ) -> None:
        for name, username in powers_controllers.items():
            self.powers[self._power_key(name)].update_controller(username, timestamps[name])

    def get_controllers(self) -> dict[str, str]:
        return {name: power.get_controller() for name, power in self.powers.items()}

    def get_controllers_timestamps(self) -> dict[str, int]:
        return {name: power.get_controller_timestamp() for name, power in self.powers.items()}

    def get_controlled_power_names(self, username: str | None) -> list[str]:
        return [name for name, power in self.powers.items() if power.is_controlled_by(username)]

    def count_controlled_powers(self) -> int:
        return sum(power.is_controlled() for power in self.powers.values())

    def get_expected_controls_count(self) -> int:
        return len(self.powers) if self.n_controls is None else self.n_controls

    def has_expected_controls_count(self) -> bool:
        return self.count_controlled_powers() == self.get_expected_controls_count()

    def _survivors(self) -> list[Power]:
        return [power for power in self.powers.values() if not power.is_eliminated()]

    def get_dummy_power_names(self) -> set[str]:
        return {power.name for power in self._survivors() if not power.is_controlled()}

    def get_dummy_unordered_power_names(self) -> list[str]:
        """Those without a controller that have something to order, and ask the game to wait."""
        dummies = self.get_dummy_power_names()
        return [
            name
            for name, power in self.powers.items()
            if name in dummies and power.wait and self.get_orderable_locations(name)
        ]

    def get_random_power_name(self) -> str:
        """One that is still in the game, and has no controller."""
        if not (free := sorted(self.get_dummy_power_names())):
            raise RandomPowerException(1, 0)
        return free[random.randint(0, len(free) - 1)]

    # Waiting and voting

    def set_wait(self, power_name: str, wait: bool) -> None:
        if power := self.get_power(power_name.upper()):
            power.wait = wait

    def does_not_wait(self) -> bool:
        return all(power.does_not_wait() for power in self.powers.values())

    def _survivors_votes(self) -> list[str]:
        require(self.is_server_game() or self.is_omniscient_game(), "this role sees no votes")
        return [power.vote for power in self._survivors()]

    def has_draw_vote(self) -> bool:
        return all(vote == strings.YES for vote in self._survivors_votes())

    def count_voted(self) -> int:
        return sum(vote != strings.NEUTRAL for vote in self._survivors_votes())

    def clear_vote(self) -> None:
        for power in self.powers.values():
            power.vote = strings.NEUTRAL
