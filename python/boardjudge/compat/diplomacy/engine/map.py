"""A map in the package's spelling, made from one of our variants."""

import re
import sys
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from .... import _native
from ..utils.exceptions import DiplomacyException, NotOffered
from . import _standard

_TYPES = {"Sea": "WATER", "Port": "PORT", "Coastal": "COAST", "Inland": "LAND"}
_COASTS = {"NC": "NORTH", "SC": "SOUTH", "EC": "EAST", "WC": "WEST"}
_SEASONS = {"S": "SPRING", "F": "FALL", "W": "WINTER"}
_KINDS = {"M": "MOVEMENT", "R": "RETREATS", "A": "ADJUSTMENTS"}


def _read(name: str, folder: Path) -> str:
    """A file beside the map; or one of the package's, if that is installed; or else one made from our data."""
    package = PathFinder.find_spec(
        "diplomacy", [it for it in sys.path if not it.endswith("_children")]
    )
    homes = [
        folder,
        *(Path(it, "maps") for it in (package and package.submodule_search_locations) or ()),
    ]
    if path := next((home / name for home in homes if (home / name).is_file()), None):
        return path.read_text("utf-8-sig")
    if name.removesuffix(".map") in _standard.MAPS:
        return Map(name.removesuffix(".map"))._text()
    raise FileNotFoundError(
        f"there is no such file, and only {', '.join(_standard.MAPS)} are built in"
    )


@cache
def referee(name: str, builds_anywhere: bool) -> _native.Referee:
    if name in _standard.MAPS:
        return _native.Referee(_standard.MAPS[name], None, builds_anywhere)
    path = Path(name if name.endswith(".map") else f"{name}.map")
    try:
        return _native.Referee(path.name, lambda file: _read(file, path.parent), builds_anywhere)
    except _native.JudgeError as error:
        raise DiplomacyException(str(error)) from None


class Map:
    """There is one for each name."""

    _known: dict[str, "Map"] = {}  # noqa: RUF012

    def __new__(cls, name: str = "standard", use_cache: bool = True) -> "Map":  # noqa: PYI034
        if name not in cls._known:
            made = super().__new__(cls)
            made._load(str(name))
            cls._known[name] = made
        return cls._known[name]

    def _load(self, name: str) -> None:
        judge = referee(name, False)
        variant = judge.board(None).game().board()
        provinces, start = variant["map"], variant["start"]
        is_standard = name in _standard.MAPS and name != "pure"
        self.name, self.root_map = name, "standard" if is_standard else name
        self.error: list[str] = []
        self.rules: list[str] = []
        self.phase_abbrev = dict(_KINDS)
        self.phase, self.first_year = self.phase_long(start["phase"]), int(start["phase"][1:-1])
        self._win: int = variant["victory"]

        self.powers = sorted(judge.powers())
        self.own_word = dict(zip(judge.powers(), map(str.upper, judge.adjectives()), strict=True))
        self.homes = {
            power: [it["code"] for it in provinces if it["home"] == power] for power in self.powers
        }
        self.centers = {power: start["centers"].get(power, []) for power in self.powers}
        self.units = {power: start["units"].get(power, []) for power in self.powers}
        centres = [it["code"] for it in provinces if it["center"]]
        self.scs = list(
            dict.fromkeys([*(it for own in self.homes.values() for it in own), *centres])
        )

        self._moves = {unit: ends for it in provinces for unit, ends in it["moves"].items()}
        self.loc_type: dict[str, str] = {}
        self.loc_name: dict[str, str] = {}
        self.loc_coasts: dict[str, list[str]] = {}
        for province in sorted(
            provinces,
            key=lambda it: _standard.RANKS.get(it["code"], it["code"]) if is_standard else "",
        ):
            code, title = province["code"], province["name"].upper().replace(".", "")
            coasts = [unit[2:] for unit in province["moves"] if "/" in unit]
            for place in [*coasts, code]:
                coast = place.partition("/")[2]
                self.loc_type[place.lower() if coasts and not coast else place] = _TYPES[
                    province["terrain"]
                ]
                self.loc_name[
                    f"{title} ({_COASTS.get(coast, coast)} COAST)" if coast else title
                ] = place
                self.loc_coasts[place] = [*coasts, code]
        self.loc_abut = {place: self._neighbours(place.upper()) for place in self.loc_type}
        if is_standard:
            self.loc_type["SWI"], self.loc_name["SWITZERLAND"], self.loc_coasts["SWI"] = (
                "SHUT",
                "SWI",
                ["SWI"],
            )
            self.loc_abut |= {place: codes.split() for place, codes in _standard.NEIGHBOURS.items()}
            for power, places in _standard.UNITS.items():
                self.units.get(power, []).sort(key=lambda unit: places.index(unit[2:5]))
            self.loc_name = dict(
                sorted(self.loc_name.items(), key=lambda it: _standard.name_rank(it[0]))
            )
        self.locs = list(self.loc_type)
        self._impassable = [place for place, kind in self.loc_type.items() if kind == "SHUT"]

    def _neighbours(self, place: str) -> list[str]:
        """A shore that only armies can reach is in small letters, and one that only fleets can has a capital."""
        by_army, by_fleet = (self._moves.get(f"{kind} {place}", []) for kind in "AF")
        if coasts := self.loc_coasts[place][:-1] if "/" not in place else []:
            by_sea = {
                end.partition("/")[0] for coast in coasts for end in self._moves[f"F {coast}"]
            }
            return sorted({*by_army, *by_sea})
        walks = [end for end in by_army if not set(self.loc_coasts[end]) & set(by_fleet)]
        walks = [
            end.lower() if f"F {place}" in self._moves and self.area_type(end) != "LAND" else end
            for end in walks
        ]
        is_cut_off = [
            f"A {place}" in self._moves and f"A {end}" in self._moves and end not in by_army
            for end in by_fleet
        ]
        sails = [
            end.capitalize() if is_cut else end
            for end, is_cut in zip(by_fleet, is_cut_off, strict=True)
        ]
        return sorted(walks + sails, key=str.upper)

    def _text(self) -> str:
        """As a `.map` file, for others to include."""
        lines = [f"{name} = {place}" for name, place in self.loc_name.items()]
        lines += [
            f"{self.loc_type[place]} {place} ABUTS {' '.join(self.loc_abut[place])}"
            for place in self.locs
        ]
        for power in self.powers:
            lines += [
                f"{power} ({self.own_word[power]}) {' '.join(self.homes[power])}",
                *self.units[power],
            ]
        neutral = [it for it in self.scs if not any(it in own for own in self.homes.values())]
        return "\n".join([*lines, f"UNOWNED {' '.join(neutral)}"])

    def area_type(self, loc: str) -> str | None:
        return self.loc_type.get(loc.upper()) or self.loc_type.get(loc.lower())

    def find_coasts(self, loc: str) -> list[str]:
        return self.loc_coasts.get(loc.upper(), [])

    def abut_list(self, site: str, incl_no_coast: bool = False) -> list[str]:
        listed = self.loc_abut.get(site.upper()) or self.loc_abut.get(site.lower()) or []
        bare = [it.partition("/")[0] for it in listed if "/" in it and incl_no_coast]
        return list(dict.fromkeys([*listed, *bare]))

    def abuts(self, unit_type: str, unit_loc: str, order_type: str, other_loc: str) -> int:
        """Whether a unit could move (`-`) or support (`S`) there, or be next in a convoy (`C`)."""
        here, there = unit_loc.upper(), other_loc.upper()
        if unit_type == "?":
            return int(any(self.abuts(kind, here, order_type, there) for kind in "AF"))
        ends = self._moves.get(f"{unit_type} {here}", [])
        if order_type == "S":
            return int(any(end in ends for end in self.find_coasts(there)))
        if order_type == "C" and unit_type == "A":
            return int(
                f"A {here}" in self._moves
                and there in map(str.upper, self.abut_list(here, True))
                and self.area_type(there) != "SHUT"
            )
        return int(there in ends)

    def is_valid_unit(self, unit: str, no_coast_ok: int = 0, shut_ok: int = 0) -> bool:
        kind, _, place = unit.upper().partition(" ")
        if self.area_type(place) == "SHUT":
            return bool(shut_ok)
        if kind == "?":
            return self.area_type(place) is not None
        return any(
            f"{kind} {it}" in self._moves
            for it in (self.find_coasts(place) if no_coast_ok and kind == "F" else [place])
        )

    def norm(self, phrase: str) -> str:
        """In capitals, with spaces for punctuation and round brackets."""
        text = re.sub(r"[.:\-+,]", " ", phrase.upper()).replace("/", " /").replace(" / ", "")
        return " ".join(re.sub(r"([|*?!~()\[\]=_^])", r" \1 ", text).split())

    def norm_power(self, power: str) -> str:
        return self.norm(power).replace(" ", "")

    def phase_abbr(self, phase: str, default: str = "?????") -> str:
        match phase.upper().split():
            case ["FORMING" | "COMPLETED" as whole]:
                return whole
            case [season, year, kind] if year.isdigit():
                return f"{season[0]}{int(year):04}{kind[0]}"
        return default

    def phase_long(self, phase_abbr: str, default: str = "?????") -> str:
        if match := re.fullmatch(r"([SFW])(\d+)([MRA])", phase_abbr):
            return f"{_SEASONS[match[1]]} {int(match[2])} {_KINDS[match[3]]}"
        return phase_abbr if phase_abbr in ("FORMING", "COMPLETED") else default

    def __reduce__(self) -> tuple[Any, ...]:
        return Map, (self.name,)

    def __getattr__(self, name: str) -> Any:
        raise NotOffered(self, name)
