"""The part of a game that is its list of rules."""

from collections.abc import Iterable
from typing import Any, ClassVar

from ..utils import errors
from ..utils.jsonable import Jsonable
from ._derived import Derived

_GROUPS = {
    "0 Game Start": "POWER_CHOICE MULTIPLE_POWERS_PER_PLAYER NO_OBSERVATIONS SOLITAIRE START_MASTER",
    "2 Player Press": "NO_PRESS PUBLIC_PRESS",
    "3 Movement Order": "DONT_SKIP_PHASES IGNORE_ERRORS",
    "5 Retreat and Adjustment Order": "BUILD_ANY",
    "7 Late and Vacant Power Handling": "CIVIL_DISORDER CD_DUMMIES",
    "9 Deadline Handling and Phase Processing": "NO_DEADLINE REAL_TIME ALWAYS_WAIT",
    "10 Game Conclusion": "PROPOSE_DIAS NO_DIAS HOLD_WIN SHARED_VICTORY",
}
#: The rules that another one brings (`+`), takes away (`-`) or bars (`!`).
_EFFECTS = {
    "SOLITAIRE": {"+": ["NO_DEADLINE", "CD_DUMMIES", "ALWAYS_WAIT"]},
    "NO_PRESS": {"-": ["PUBLIC_PRESS"]},
    "PUBLIC_PRESS": {"-": ["NO_PRESS"]},
    "CIVIL_DISORDER": {"+": ["CD_DUMMIES"]},
    "REAL_TIME": {"!": ["ALWAYS_WAIT"]},
    "ALWAYS_WAIT": {"!": ["REAL_TIME"]},
    "PROPOSE_DIAS": {"!": ["NO_DIAS"]},
    "NO_DIAS": {"!": ["PROPOSE_DIAS"]},
}
_KNOWN: dict[str, dict[str, Any]] = {
    **{
        rule: {"group": group, "variant": "", **_EFFECTS.get(rule, {})}
        for group, rules in _GROUPS.items()
        for rule in rules.split()
    },
    **{
        rule: {"group": "3 Movement Order", "variant": "standard"}
        for rule in ("NO_CHECK", "DIFFERENT_ADJUDICATION")
    },
}


def _has(rule: str) -> Derived[bool]:
    return Derived(lambda game: rule in game.rules)


class Rules(Jsonable):
    rule_cache: ClassVar[tuple[Any, ...]] = (_KNOWN, {"standard": []}, {"standard": []})
    rules: list[str]
    #: Those that cannot be added.
    no_rules: set[str]
    #: Those that `str` leaves out.
    meta_rules: list[str]
    error: list[str]

    civil_disorder = _has("CIVIL_DISORDER")
    multiple_powers_per_player = _has("MULTIPLE_POWERS_PER_PLAYER")
    no_observations = _has("NO_OBSERVATIONS")
    no_press = _has("NO_PRESS")
    power_choice = _has("POWER_CHOICE")
    public_press = _has("PUBLIC_PRESS")
    real_time = _has("REAL_TIME")
    solitaire = _has("SOLITAIRE")
    start_master = _has("START_MASTER")

    def add_rule(self, rule: str) -> None:
        """A name that is no rule is ignored."""
        if rule not in _KNOWN or rule in self.no_rules:
            return
        effects = _EFFECTS.get(rule, {})
        for barred in effects.get("!", ()):
            if barred in self.rules:
                self.error.append(errors.GAME_FORBIDDEN_RULE % (barred, rule))
                return
            self.no_rules.add(barred)
        for other in effects.get("-", ()):
            self.remove_rule(other)
        self.rules += [it for it in (*effects.get("+", ()), rule) if it not in self.rules]

    def remove_rule(self, rule: str) -> None:
        if rule in self.rules:
            self.rules.remove(rule)

    def _replace_rules(self, rules: Iterable[str]) -> None:
        self.rules = []
        for rule in rules:
            self.add_rule(rule)
