"""Draws the classical board from Natural Earth's coastlines and the borders in `europe.py`.

npm pack world-atlas@2.0.2 && tar xf world-atlas-2.0.2.tgz && pip install shapely
python3 xtask/map/draw.py package/land-50m.json > diplomacy/src/picture/drawn/europe.json
"""

import json
import math
import random
import sys
from itertools import accumulate, pairwise
from typing import Any

import europe
import shapely
from shapely import LineString, Point, Polygon

Place = tuple[float, float]

WIDTH, HEIGHT = 1720, 1430
FRAME = shapely.box(0, 0, WIDTH, HEIGHT)
SMALLEST_ISLAND = 110
GREENLAND = Point(-40, 72)
# Lenses over the narrow lands: where, how strong and how wide.
LENSES = [(-2.8, 54.3, 0.42, 125), (14.2, 41.6, 0.42, 105), (28.0, 40.9, 0.25, 80)]


def project(east: float, north: float) -> Place:
    x, y = azimuthal(east, north)
    for *middle, strength, width in LENSES:
        mx, my = azimuthal(*middle)
        swell = strength * math.exp(-((x - mx) ** 2 + (y - my) ** 2) / (2 * width**2))
        x, y = x + (x - mx) * swell, y + (y - my) * swell
    return x, y


def azimuthal(east: float, north: float) -> Place:
    """Lambert's azimuthal projection, swollen in the middle, where the provinces are small."""
    turn, up, middle = math.radians(east - 9), math.radians(north), math.radians(49)
    level = math.cos(up) * math.cos(turn)
    stretch = math.sqrt(2 / (1 + math.sin(middle) * math.sin(up) + math.cos(middle) * level))
    x = stretch * math.cos(up) * math.sin(turn)
    y = stretch * (math.cos(middle) * math.sin(up) - math.sin(middle) * level)
    scale = 2750 / (1 + 3.4 * (x * x + y * y)) ** 0.5
    tilt = math.radians(4)
    x, y = x * math.cos(tilt) + y * math.sin(tilt), y * math.cos(tilt) - x * math.sin(tilt)
    return 690 + scale * x * (1 + 0.12 * max(x, 0)), 870 - scale * y * (0.94 if y > 0 else 0.88)


def place(text: str) -> Place:
    east, north = text.split(",")
    return project(float(east), float(north))


def named(table: str) -> list[tuple[str, Place]]:
    words = table.split()
    return list(zip(words[::2], map(place, words[1::2]), strict=True))


def lines(table: str) -> list[list[Place]]:
    junctions = dict(named(europe.JUNCTIONS))
    rows = table.strip().splitlines()
    return [[junctions.get(word) or place(word) for word in row.split()] for row in rows]


def meander(start: Place, end: Place, dice: random.Random) -> list[Place]:
    """A line that wanders as borders do, without its end."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    if math.hypot(dx, dy) < 7:
        return [start]
    aside = dice.uniform(-0.17, 0.17) * min(1, 45 / math.hypot(dx, dy))
    middle = (start[0] + dx / 2 - dy * aside, start[1] + dy / 2 + dx * aside)
    return meander(start, middle, dice) + meander(middle, end, dice)


def read_land(path: str) -> Any:
    with open(path, encoding="utf-8") as file:
        topology = json.load(file)
    (sx, sy), (tx, ty) = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [
        [
            (x * sx + tx, y * sy + ty)
            for x, y in accumulate(arc, lambda at, step: (at[0] + step[0], at[1] + step[1]))
        ]
        for arc in topology["arcs"]
    ]

    def ring(numbers: list[int]) -> list[Place]:
        points = [at for n in numbers for at in (arcs[n] if n >= 0 else arcs[~n][::-1])]
        # Eurasia runs over the date line.
        wraps = max(east for east, _ in points) > 170
        return [(east + 360 if wraps and east < -160 else east, north) for east, north in points]

    polygons = [
        Polygon(ring(outer), [ring(hole) for hole in holes]).buffer(0)
        for outer, *holes in topology["objects"]["land"]["geometries"][0]["arcs"]
    ]
    polygons = [polygon for polygon in polygons if not polygon.contains(GREENLAND)]
    near = shapely.union_all(polygons).intersection(shapely.box(-25, 15, 130, 84)).segmentize(1)
    return shapely.transform(near, lambda points: shapely.get_coordinates(projected(points)))


def projected(points: Any) -> Any:
    return shapely.multipoints([project(*point) for point in points])


def simplified(land: Any) -> Any:
    """Without the fjords and islets that would be a blur, and with the straits open."""
    land = land.buffer(0).buffer(1.5).buffer(-1.3)
    land = land.difference(cuts())
    parts = [
        Polygon(part.exterior, [hole for hole in part.interiors if Polygon(hole).area > 400])
        for part in shapely.get_parts(land)
        if part.area > SMALLEST_ISLAND
    ]
    return shapely.union_all(parts).simplify(0.6).intersection(FRAME)


def cuts() -> Any:
    return shapely.union_all([LineString(line).buffer(3) for line in lines(europe.STRAITS)])


def divide(area: Any, borders: list[Any], seeds: list[tuple[str, Place]]) -> dict[str, Any]:
    """The faces that the borders cut, by the seeds in them. Those with none are called ``."""
    faces = shapely.polygonize([shapely.union_all([area.boundary, *borders], grid_size=0.1)])
    regions: dict[str, list[Any]] = {}
    for face in shapely.get_parts(faces):
        if area.contains(face.representative_point()):
            names = {name for name, at in seeds if face.contains(Point(at))} or {""}
            if len(names) > 1:
                sys.exit(f"no border parts {sorted(names)}")
            regions.setdefault(names.pop(), []).append(face)
    if lost := {name for name, _ in seeds} - set(regions):
        sys.exit(f"{sorted(lost)} lie outside")
    return {name: shapely.union_all(faces) for name, faces in regions.items()}


def outline(region: Any) -> str:
    """As the data of an SVG path."""
    data = ""
    for ring in shapely.get_rings(shapely.get_parts(region)):
        points = [(round(x * 10), round(y * 10)) for x, y in ring.coords[:-1]]
        steps = [f"{(x - a) / 10:g} {(y - b) / 10:g}" for (a, b), (x, y) in pairwise(points)]
        data += f"M{points[0][0] / 10:g} {points[0][1] / 10:g}l{' '.join(steps)}z"
    return data.replace(" -", "-")


def main() -> None:
    land, dice = simplified(read_land(sys.argv[1])), random.Random(1)
    land_borders = [
        LineString([at for a, b in pairwise(line) for at in meander(a, b, dice)] + line[-1:])
        for line in lines(europe.LAND_BORDERS)
    ]
    sea_borders = [LineString(line) for line in lines(europe.SEA_BORDERS)]
    lands = divide(land, land_borders, named(europe.LAND) + named(europe.ISLANDS))
    seas = divide(FRAME.difference(land), sea_borders, named(europe.SEAS))
    places = named(europe.LAND) + named(europe.SEAS) + named(europe.COASTS)
    board = {
        "size": [WIDTH, HEIGHT],
        "impassable": outline(lands.pop("")),
        "lands": {name: outline(region) for name, region in sorted(lands.items())},
        "seas": {name: outline(region) for name, region in sorted(seas.items()) if name},
        "units": {name: [round(x), round(y)] for name, (x, y) in sorted(places)},
    }
    print(json.dumps(board, indent=1).replace("\n   ", "").replace("\n  ]", "]"))


if __name__ == "__main__":
    main()
