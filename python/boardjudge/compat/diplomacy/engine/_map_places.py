"""The part of a map that says where units can stand and go.

Letter case has the meaning that it has in a `.map` file. A province in small letters has named coasts.
A neighbour in small letters is closed to fleets, and one with only its first letter large is closed to armies.
"""

from functools import cached_property


class Places:
    def __init__(self) -> None:
        self.locs: list[str] = []
        self.loc_name: dict[str, str] = {}
        self.loc_type: dict[str, str] = {}
        self.loc_abut: dict[str, list[str]] = {}
        self.loc_coasts: dict[str, list[str]] = {}
        self._abuts_memo: dict[tuple[str, str, str, str], int] = {}

    def build_cache(self) -> None:
        """Call this after changing the places or their borders."""
        by_province: dict[str, list[str]] = {}
        for place in map(str.upper, self.locs):
            by_province.setdefault(place[:3], []).append(place)
        self.loc_coasts = {it: list(by_province[it[:3]]) for it in map(str.upper, self.locs)}
        self._abuts_memo = {}
        for name in ("abuts_cache", "dest_with_coasts"):
            vars(self).pop(name, None)

    @cached_property
    def abuts_cache(self) -> dict[tuple[str, str, str, str], int]:
        return {
            (kind, here, verb, there): self._reaches(kind, here, verb, there)
            for kind in "AF"
            for here in self.loc_coasts
            for there in self.loc_coasts
            for verb in "-SC"
        }

    @cached_property
    def dest_with_coasts(self) -> dict[str, list[str]]:
        """By place: its neighbours, with all their coasts."""

        def neighbours(place: str) -> list[str]:
            listed = self.abut_list(place, incl_no_coast=True)
            return list(dict.fromkeys(it for end in listed for it in self.find_coasts(end)))

        return {place: neighbours(place) for place in self.loc_coasts}

    def area_type(self, loc: str) -> str | None:
        return self.loc_type.get(loc.upper()) or self.loc_type.get(loc.lower())

    def find_coasts(self, loc: str) -> list[str]:
        return self.loc_coasts.get(loc.upper(), [])

    def abut_list(self, site: str, incl_no_coast: bool = False) -> list[str]:
        listed = self.loc_abut.get(site if site in self.loc_abut else site.lower(), [])
        if not incl_no_coast:
            return listed
        bare = dict.fromkeys(it[:3] for it in listed if "/" in it)
        return listed + [it for it in bare if it not in listed]

    def abuts(self, unit_type: str, unit_loc: str, order_type: str, other_loc: str) -> int:
        """Whether a unit could move (`-`) or support (`S`) there, or be next in a convoy (`C`)."""
        if unit_type == "?":
            return max(self.abuts(kind, unit_loc, order_type, other_loc) for kind in "AF")
        key = unit_type, unit_loc.upper(), order_type, other_loc.upper()
        if key not in self._abuts_memo:
            is_known = key[1] in self.loc_coasts and key[3] in self.loc_coasts
            if not (is_known and unit_type in ("A", "F") and order_type in ("-", "S", "C")):
                return 0
            self._abuts_memo[key] = self._reaches(*key)
        return self._abuts_memo[key]

    def _reaches(self, kind: str, here: str, verb: str, there: str) -> int:
        if verb == "S":
            there = there[:3]
        listed = (it for it in self.abut_list(here) if there in (it.upper(), it[:3].upper()))
        border, terrain = next(listed, None), self.area_type(there)
        if border is None or terrain == "SHUT" or not self.is_valid_unit(f"{kind} {here}"):
            return 0
        if kind == "F":
            can_stand = verb == "S" or there in self.loc_type
            return int(can_stand and terrain != "LAND" and not border[0].islower())
        can_walk = terrain != "WATER" and border != border.title()
        return int("/" not in there and (verb == "C" or can_walk))

    def is_valid_unit(self, unit: str, no_coast_ok: int = 0, shut_ok: int = 0) -> bool:
        """Whether a unit such as `F SPA/NC` can stand there. The kind `?` is either."""
        kind, _, place = unit.upper().partition(" ")
        terrain = self.area_type(place)
        if terrain == "SHUT":
            return bool(shut_ok)
        if kind == "A":
            return "/" not in place and terrain in ("LAND", "COAST", "PORT")
        if kind == "F":
            needs_coast = place.lower() in self.loc_abut and not no_coast_ok
            return terrain in ("WATER", "COAST", "PORT") and not needs_coast
        return kind == "?" and terrain is not None

    def default_coast(self, word: list[str]) -> list[str]:
        """In a fleet's move such as `F GAS - SPA`, fills in the coast if only one can be reached."""
        match word:
            case ["F", here, "-", there] if "/" not in there:
                ends = [it for it in self.abut_list(here) if it.upper()[:3] == there]
                if len(ends) == 1 and "/" in ends[0]:
                    word[3] = ends[0].upper()
        return word
