"""One power, as a view of its game."""

from typing import TYPE_CHECKING, Any

from ..utils.exceptions import NotOffered

if TYPE_CHECKING:
    from .game import Game


class _Holding:
    """A list or a dict of the game's own, which may be changed in place or replaced."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.kind = name

    def __get__(self, power: "Power", owner: type | None = None) -> Any:
        return power.game._open()[self.kind][power.name] if power else self

    def __set__(self, power: "Power", value: Any) -> None:
        power.game._open()[self.kind][power.name] = value


class Power:
    units = _Holding()
    centers = _Holding()
    retreats = _Holding()
    influence = _Holding()
    homes = _Holding()
    civil_disorder = 0

    def __init__(self, game: "Game", name: str) -> None:
        self.game, self.name = game, name

    @property
    def abbrev(self) -> str:
        return self.name[0]

    @property
    def orders(self) -> dict[str, str]:
        """In a movement phase: by unit, the rest of its order."""
        given = self.game.get_orders(self.name) if self.game.phase_type == "M" else []
        return {" ".join(words[:2]): " ".join(words[2:]) for words in map(str.split, given)}

    @property
    def adjust(self) -> list[str]:
        """The orders of any other phase."""
        return [] if self.game.phase_type == "M" else list(self.game.get_orders(self.name))

    @property
    def order_is_set(self) -> int:
        """0 if it has not submitted, 1 if it has submitted nothing, and else 2."""
        return self.game._has_submitted(self.name) + bool(self.game.get_orders(self.name))

    def is_eliminated(self) -> bool:
        holdings = self.game._held()
        return not any(holdings[kind][self.name] for kind in ("units", "centers", "retreats"))

    def clear_units(self) -> None:
        self.game.clear_units(self.name)

    def clear_centers(self) -> None:
        self.game.clear_centers(self.name)

    def clear_orders(self) -> None:
        self.game.clear_orders(self.name)

    def __getattr__(self, name: str) -> Any:
        raise NotOffered(self, name)

    def __str__(self) -> str:
        return "\n".join(
            ["", self.name, f"OWNS {' '.join(self.centers)}", *self.game.get_units(self.name)]
        )
