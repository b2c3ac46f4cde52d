"""The part of a map that reads `.map` files, keeping their sequences and letter case.

The judge reads the same files for itself, and refuses a faulty one. Here a fault is noted in `error`.
"""

import re
from collections.abc import Collection

from ..utils import errors
from . import _map_sources
from ._map_places import Places
from ._map_words import Words

#: While files are read, this entry of `homes` has every supply centre.
UNOWNED = "UNOWNED"

_TERRAINS = ("AMEND", "COAST", "LAND", "PORT", "SHUT", "WATER")


def _without(items: list[str], unwanted: str) -> list[str]:
    return [it for it in items if it != unwanted]


def _power_code(word: str) -> str:
    """As the judge names the power. Unlike `norm_power`, it leaves keywords such as `OF` alone."""
    return re.sub("[-+.,]", "", word)


class MapFile(Places, Words):
    def __init__(self, name: str, ignored: Collection[str] = ()) -> None:
        """Lines that begin with an `ignored` word are passed over."""
        Places.__init__(self)
        self._ignored = ignored
        Words.__init__(self)
        self.name = name
        self.root_map = ""
        self.phase = ""
        self.victory: list[int] | None = None
        self.error: list[str] = []
        self.files: list[str] = []
        self.rules: list[str] = []
        self.powers: list[str] = []
        self.dummies: list[str] = []
        #: The powers whose centres, and whose homes, have a line of their own.
        self.owns: list[str] = []
        self.inhabits: list[str] = []
        self.homes: dict[str, list[str]] = {}
        self.centers: dict[str, list[str]] = {}
        self.units: dict[str, list[str]] = {}
        self.pow_name: dict[str, str] = {}
        self.own_word: dict[str, str] = {}
        self.abbrev: dict[str, str] = {}

    def load(self, file_name: str | None = None) -> None:
        """Reads a file on top of what is known. By default it is the map's own."""
        file_name = file_name or _map_sources.file_of(self.name)
        try:
            text = _map_sources.read(file_name, self.name)
        except (OSError, UnicodeError):
            self.error.append(errors.MAP_FILE_NOT_FOUND % file_name)
            return
        self.files.append(file_name)
        power = None
        for line in text.splitlines():
            words = line.split()
            if words and words[0][0] != "#" and words[0].upper() not in self._ignored:
                power = self._read_line(line, words, power)

    def _read_line(self, line: str, words: list[str], power: str | None) -> str | None:
        """Takes and returns the power that the lines are about."""
        keyword, *rest = line.upper().split()
        match keyword:
            case "VICTORY" if all(it.isdecimal() for it in rest):
                self.victory = list(map(int, rest))
            case "VICTORY":
                self.error.append(errors.MAP_BAD_VICTORY_LINE)
            case "MAP" | "USE" | "USES":
                self._include(words[1:], is_root=keyword == "MAP")
            case "BEGIN":
                self.phase = " ".join(rest)
            case "RULE" | "RULES":
                self.rules += rest
            case _ if "=" in line:
                self._read_names(line)
            case "OWNS" | "CENTERS" | "INHABITS" | "HOME" | "HOMES":
                self._read_centres(keyword, rest, power)
            case "UNITS" | "A" | "F":
                self._read_unit(keyword, rest, power)
            case "DUMMY" | "DUMMIES":
                self._read_dummies(keyword, rest, power)
                return None if rest else power
            case "UNPLAYED":
                self._read_unplayed(rest, power)
                return None
            case "DROP":
                for place in rest:
                    self.drop(place)
            case _ if keyword in _TERRAINS and rest:
                self._read_terrain(*words)
            case "UNOWNED" | "NEUTRAL":
                self.own_word[UNOWNED] = UNOWNED
                self.add_homes(UNOWNED, rest, False)
                return None
            case _:
                return self._read_power(keyword, words[1:])
        return power

    def _include(self, names: list[str], is_root: bool) -> None:
        if is_root and len(names) != 1:
            self.error.append(errors.MAP_BAD_ROOT_MAP_LINE)
        elif is_root and self.root_map:
            self.error.append(errors.MAP_TWO_ROOT_MAPS)
        elif is_root:
            self.root_map = names[0].removesuffix(".map")
        for name in names:
            # DPjudge includes files such as `standard.politics`.
            is_whole = "." in name and _map_sources.find(name, self.name)
            file = name if is_whole else _map_sources.file_of(name)
            if file in self.files:
                self.error.append(errors.MAP_FILE_MULT_USED % file)
            else:
                self.load(file)

    def _read_names(self, line: str) -> None:
        name, codes, *_ = line.upper().split("=")
        if not codes.split():
            self.error.append(errors.MAP_BAD_ALIASES_IN_FILE % line.strip())
            return
        if "->" in name:
            self.error.append(errors.MAP_RENAME_NOT_SUPPORTED)
        name = name.rpartition("->")[2].strip()
        code, *others = codes.split()
        if name in self.keywords:
            self.error.append(errors.MAP_LOC_RESERVED_KEYWORD % name)
        if self.norm(code).replace(" ", "") != code:
            self.error.append(errors.MAP_INVALID_LOC_ABBREV % code)
        phrase = name if name in self.keywords else self.norm(name)
        if name in self.loc_name or phrase in self.aliases:
            self.error.append(errors.MAP_DUP_LOC_OR_POWER % name)
        self.loc_name[name] = self.aliases[phrase] = code
        for other in others:
            if other.endswith("?"):
                self.unclear[self.norm(other[:-1])] = code
            elif self.aliases.setdefault(self.norm(other), code) != code:
                self.error.append(errors.MAP_DUP_ALIAS_OR_POWER % other)

    def _read_terrain(self, terrain: str, place: str, *rest: str) -> None:
        is_amendment = terrain.upper() == "AMEND"
        # The place may be known in the other letter case.
        known = place if place in self.loc_type else place.swapcase()
        if is_amendment and known not in self.loc_type:
            self.error.append(errors.MAP_NO_DATA_TO_AMEND_FOR % place)
            return
        if rest and rest[0].upper() != "ABUTS":
            self.error.append(errors.MAP_NO_ABUTS_FOR % place)
        neighbours = self.loc_abut.get(known, []) if is_amendment or not rest else []
        for other in rest[1:]:
            if other.startswith("-"):
                gone = other[1:].upper()
                neighbours = [it for it in neighbours if not it.upper().startswith(gone)]
            else:
                neighbours.append(other)
        if known in self.loc_type:
            self.locs.remove(known)
            terrain = self.loc_type[known] if is_amendment else terrain
            if known != place:
                del self.loc_type[known], self.loc_abut[known]
        self.locs.append(place)
        self.loc_type[place] = terrain
        self.loc_abut[place] = neighbours

    def _read_power(self, name: str, rest: list[str]) -> str:
        if len(rest) > 1 and rest[0] == "->":
            self.error.append(errors.MAP_RENAMING_POWER_NOT_SUPPORTED)
            name, rest = rest[1].upper(), rest[2:]
        power = _power_code(name)
        if power not in self.pow_name:
            self.pow_name[power] = name
            if len(power) in (1, 3):
                self.error.append(errors.MAP_POWER_NAME_CAN_BE_CONFUSED % name)
            if self.aliases.setdefault(power, power) != power:
                self.error.append(errors.MAP_DUP_LOC_OR_POWER % name)
        self.own_word.setdefault(power, power)
        if rest and rest[0].startswith("("):
            self._read_adjective(rest[0].strip("()"), power)
            rest = rest[1:]
        self.add_homes(power, rest, False)
        return power

    def _read_adjective(self, text: str, power: str) -> None:
        """Such as `DUTCH`, or `DUTCH:H` with the power's letter."""
        adjective, _, letter = text.partition(":")
        self.own_word[power] = adjective or power
        if self.aliases.setdefault(self.norm(text or power), power) != power:
            self.error.append(errors.MAP_DUP_ALIAS_OR_POWER % text)
        if letter:
            self.abbrev[power] = letter[0].upper()
            if self.abbrev[power] in "M?":
                self.error.append(errors.MAP_ILLEGAL_POWER_ABBREV)

    def _read_centres(self, keyword: str, places: list[str], power: str | None) -> None:
        is_about_homes = keyword not in ("OWNS", "CENTERS")
        if power is None and keyword == "INHABITS":
            self.error.append(errors.MAP_INHABITS_BEFORE_POWER % " ".join(places))
        elif power is None:
            error = errors.MAP_HOME_BEFORE_POWER if is_about_homes else errors.MAP_OWNS_BEFORE_POWER
            self.error.append(error % (keyword, " ".join(places)))
        elif is_about_homes:
            self.add_homes(power, places, keyword != "INHABITS" or power not in self.inhabits)
            self.inhabits = list(dict.fromkeys([*self.inhabits, power]))
        else:
            kept = self.centers.get(power, []) if keyword == "OWNS" else []
            self.centers[power] = kept + [it for it in places if it not in kept]
            self.owns = list(dict.fromkeys([*self.owns, power]))

    def _read_unit(self, keyword: str, rest: list[str], power: str | None) -> None:
        unit = " ".join([keyword, *rest])
        if power is None:
            is_unit = keyword != "UNITS"
            self.error.append(
                errors.MAP_UNIT_BEFORE_POWER % unit if is_unit else errors.MAP_UNITS_BEFORE_POWER
            )
        elif keyword == "UNITS":
            self.units[power] = []
        elif len(rest) != 1:
            self.error.append(errors.MAP_INVALID_UNIT % unit)
        else:
            for own in self.units.values():
                own[:] = [it for it in own if it[2:5] != unit[2:5]]
            self.units.setdefault(power, []).append(unit)

    def _powers_in(self, words: list[str], no_except: str, no_names: str) -> list[str]:
        """Reads names, `ALL`, or `ALL EXCEPT` and names. The last two arguments are its errors."""
        names = list(map(_power_code, words))
        if words[0] != "ALL":
            return names
        if words[1:2] not in ([], ["EXCEPT"]) or len(words) == 2:
            self.error.append(no_names if words[1] == "EXCEPT" else no_except)
            return []
        return [it for it in self.homes if it != UNOWNED and it not in names[2:]]

    def _read_dummies(self, keyword: str, rest: list[str], power: str | None) -> None:
        if rest:
            no_except = errors.MAP_NO_EXCEPT_AFTER_DUMMY_ALL % keyword
            no_names = errors.MAP_NO_POWER_AFTER_DUMMY_ALL_EXCEPT % keyword
            named = self._powers_in(rest, no_except, no_names)
            kept = [] if rest[0] == "ALL" and named else self.dummies
            self.dummies = list(dict.fromkeys(kept + named))
        elif keyword == "DUMMIES":
            self.error.append(errors.MAP_DUMMY_REQ_LIST_POWERS)
        elif power is None:
            self.error.append(errors.MAP_DUMMY_BEFORE_POWER)
        elif power not in self.dummies:
            self.dummies.append(power)

    def _read_unplayed(self, rest: list[str], power: str | None) -> None:
        named = [power] if power else []
        if rest:
            no_except = errors.MAP_NO_EXCEPT_AFTER_UNPLAYED_ALL
            named = self._powers_in(rest, no_except, errors.MAP_NO_POWER_AFTER_UNPLAYED_ALL_EXCEPT)
        elif not named:
            self.error.append(errors.MAP_UNPLAYED_BEFORE_POWER)
        for gone in named:
            if gone not in self.pow_name:
                self.error.append(errors.MAP_NO_SUCH_POWER_TO_REMOVE % gone)
                continue
            for table in (self.pow_name, self.own_word, self.abbrev):
                table.pop(gone, None)
            for lists in (self.homes, self.centers, self.units):
                lists.pop(gone, None)
            for powers in (self.dummies, self.owns, self.inhabits):
                powers[:] = _without(powers, gone)

    def add_homes(self, power: str, homes: list[str], reinit: int) -> None:
        """Adds to a power's homes, or with `reinit` replaces them. `-PAR` makes Paris neutral."""
        if reinit or power not in self.homes:
            self.homes[power] = []
        self.homes.setdefault(UNOWNED, [])
        for word in " ".join(homes).upper().split():
            centre = word.lstrip("-")
            if centre != word:
                self.homes[power] = _without(self.homes[power], centre)
            elif centre in self.homes[power]:
                self.homes[power].remove(centre)
            if power != UNOWNED:
                self.homes[UNOWNED].append(centre)
            if centre == word:
                self.homes[power].append(centre)

    def drop(self, place: str) -> None:
        """Removes a place with its coasts, names, borders and units."""

        def is_gone(code: str) -> bool:
            return code.upper().startswith(place)

        self.locs = [it for it in self.locs if not is_gone(it)]
        self.loc_name = {name: it for name, it in self.loc_name.items() if not is_gone(it)}
        self.aliases = {name: it for name, it in self.aliases.items() if not is_gone(it)}
        self.loc_type = {it: kind for it, kind in self.loc_type.items() if not is_gone(it)}
        self.loc_abut = {
            here: [it for it in neighbours if not is_gone(it)]
            for here, neighbours in self.loc_abut.items()
            if not is_gone(here)
        }
        for centres in (*self.homes.values(), *self.centers.values(), vars(self).get("scs", [])):
            centres[:] = _without(centres, place)
        for units in self.units.values():
            units[:] = [it for it in units if it[2:5] != place[:3]]
