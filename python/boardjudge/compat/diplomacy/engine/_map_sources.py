"""Finds the text of a map, and its judge. The text of a built-in map is made from our own variant."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from .... import _native
from .. import settings
from ..utils.exceptions import DiplomacyException
from . import _standard

_TYPES = {"Sea": "WATER", "Port": "PORT", "Coastal": "COAST", "Inland": "LAND"}
_COASTS = {"NC": "NORTH", "SC": "SOUTH", "EC": "EAST", "WC": "WEST"}

#: The `Map` of each name.
MAP_CACHE: dict[str, Any] = {}


def file_of(name: str) -> str:
    return name if name.endswith(".map") else f"{name}.map"


def find(file: str, map_name: str) -> Path | None:
    """A file of this map: beside the map, in the working folder, or among the real package's."""
    if file == file_of(map_name) and os.path.isfile(file):
        return Path(file)
    folders = (Path(map_name).parent, Path(), Path(settings.PACKAGE_DIR, "maps"))
    return next((it / file for it in folders if os.path.isfile(it / file)), None)


def read(file: str, map_name: str) -> str:
    """A built-in map's text stands in for a file of its name that cannot be found."""
    name = file.removesuffix(".map")
    is_built_in = name in _standard.MAPS and map_name in _standard.MAPS
    if not is_built_in and (path := find(file, map_name)):
        return path.read_text("utf-8-sig")
    if name in _standard.VARIANTS:
        return f"MAP standard\n{_standard.VARIANTS[name]}"
    if name == "pure":
        return _pure()
    if name == "standard":
        # A variant has the same provinces, and its judge is needed anyway.
        return _classical(map_name if map_name in _standard.VARIANTS else name)
    raise FileNotFoundError(
        f"there is no such file, and only {', '.join(_standard.MAPS)} are built in"
    )


@cache
def referee(name: str, builds_anywhere: bool) -> _native.Referee:
    if name in _standard.MAPS:
        return _native.Referee(_standard.MAPS[name], None, builds_anywhere)
    try:
        own_file = Path(file_of(name)).name
        return _native.Referee(own_file, lambda file: read(file, name), builds_anywhere)
    except _native.JudgeError as error:
        # The file may be mended, and must then be read again.
        MAP_CACHE.pop(name, None)
        raise DiplomacyException(str(error)) from None


def _provinces(name: str) -> list[dict[str, Any]]:
    return list(referee(name, False).board(None).game().board()["map"])


def _pure() -> str:
    provinces = _provinces("pure")
    adjectives = {line.split()[0]: line.split()[1] for line in _standard.POWERS}
    lines = []
    for it in sorted(provinces, key=lambda it: it["home"]):
        lines += [f"{it['home']} {adjectives[it['home']]} {it['code']}", f"A {it['code']}"]
    return "\n".join(lines + _name_lines(_names(provinces)) + _terrain_lines(provinces))


def _classical(name: str) -> str:
    provinces = sorted(_provinces(name), key=lambda it: _standard.RANKS.get(it["code"], it["code"]))
    names = _names(provinces) | {"SWITZERLAND": "SWI"}
    return "\n".join(
        [
            *(line.replace(", ", "\n") for line in _standard.POWERS),
            f"UNOWNED {_standard.NEUTRALS}",
            *_name_lines({it: names[it] for it in sorted(names, key=_standard.name_rank)}),
            *_terrain_lines(provinces, _standard.NEIGHBOURS),
            f"SHUT SWI ABUTS {_standard.NEIGHBOURS['SWI']}",
        ]
    )


def _coasts(province: dict[str, Any]) -> list[str]:
    return [unit[2:] for unit in province["moves"] if "/" in unit]


def _names(provinces: list[dict[str, Any]]) -> dict[str, str]:
    names: dict[str, str] = {}
    for province in provinces:
        title = province["name"].upper().replace(".", "")
        names |= {f"{title} ({_COASTS[it[4:]]} COAST)": it for it in _coasts(province)}
        names[title] = province["code"]
    return names


def _name_lines(names: dict[str, str]) -> list[str]:
    return [f"{name} = {code} {_standard.ALIASES.get(code, '')}" for name, code in names.items()]


def _terrain_lines(
    provinces: list[dict[str, Any]], given: dict[str, str] | None = None
) -> list[str]:
    """`given` has lists of neighbours that replace those made here."""
    moves = {unit: ends for it in provinces for unit, ends in it["moves"].items()}
    inland = {it["code"] for it in provinces if it["terrain"] == "Inland"}

    def neighbours(place: str) -> list[str]:
        """A shore that only armies can reach from a shore is in small letters."""
        by_fleet: list[str] = moves.get(f"F {place}", [])
        reached = {it[:3] for it in by_fleet}
        walks = [it for it in moves.get(f"A {place}", []) if it not in reached]
        return by_fleet + [it.lower() if by_fleet and it not in inland else it for it in walks]

    lines = []
    for province in provinces:
        code, coasts = province["code"], _coasts(province)
        lists = {place: neighbours(place) for place in coasts or [code]}
        if coasts:
            by_sea = [it for coast in coasts for it in lists[coast]]
            lists[code.lower()] = list({*moves[f"A {code}"], *by_sea})
        for place, ends in lists.items():
            listed = (given or {}).get(place) or " ".join(sorted(ends, key=str.upper))
            lines.append(f"{_TYPES[province['terrain']]} {place} ABUTS {listed}")
    return lines
