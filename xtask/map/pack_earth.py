"""Packs Natural Earth's countries, lakes and rivers, at 1:10 million, for `earth.rs` to read.

pip install pyshp shapely
python3 xtask/map/pack_earth.py FOLDER_OF_SHAPEFILES > diplomacy/cartography/data/earth.bin
"""

import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import shapefile
import shapely

Place = tuple[float, float]
# The bits of a zone that change when the line is crossed, and the line's points.
Line = tuple[int, list[Place]]

STEPS_PER_DEGREE = 100
LAKE = 256
# In square degrees.
SMALLEST_ISLAND = 0.003
SMALLEST_LAKE = 0.12
# Natural Earth ranks rivers from 0, for the greatest.
LEAST_RIVER = 6


def parts(shape: shapefile.Shape) -> Iterator[list[Place]]:
    for start, end in pairwise([*shape.parts, len(shape.points)]):
        yield [(east, north) for east, north in shape.points[start:end]]


def simplified(points: list[Place], tolerance: float) -> list[Place]:
    """Few maps show the polar lands, so they get less detail."""
    is_polar = points[0][1] > 72 or points[0][1] < -57
    line = shapely.LineString(points).simplify(0.06 if is_polar else tolerance)
    return list(line.coords)


def coasts_and_frontiers(countries: shapefile.Reader) -> Iterator[Line]:
    """A frontier is in the outlines of two countries, and is kept once."""
    sides = defaultdict[tuple[Place, Place], list[int]](list)
    for index, country in enumerate(countries.shapes()):
        for ring in parts(country):
            if shapely.Polygon(ring).area >= SMALLEST_ISLAND:
                for one, other in pairwise(ring):
                    sides[min(one, other), max(one, other)].append(1 + index % 255)
    by_zones = defaultdict[tuple[int, ...], list[tuple[Place, Place]]](list)
    for segment, zones in sides.items():
        by_zones[tuple(zones)].append(segment)
    for key, segments in by_zones.items():
        bits = 0
        for zone in key:
            bits ^= zone
        for line in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(segments))):
            yield bits, simplified(list(line.coords), 0.011 if len(key) == 1 else 0.04)


def lake_shores(lakes: shapefile.Reader) -> Iterator[Line]:
    for lake in lakes.iterShapeRecords():
        if lake.record["featurecla"] != "Reservoir":
            for ring in parts(lake.shape):
                if shapely.Polygon(ring).area >= SMALLEST_LAKE:
                    yield LAKE, simplified(ring, 0.015)


def courses(rivers: shapefile.Reader) -> Iterator[Line]:
    for river in rivers.iterShapeRecords():
        if river.record["scalerank"] <= LEAST_RIVER:
            for course in parts(river.shape):
                yield 0, simplified(course, 0.06)


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([128 + number % 128]) + varint(number // 128)


def packed(lines: list[Line]) -> bytes:
    """A list in postcard's format, with each point as a step from the one before."""
    data = bytearray(varint(len(lines)))
    for bits, points in lines:
        data += varint(bits) + varint(len(points))
        rounded = [[round(part * STEPS_PER_DEGREE) for part in point] for point in points]
        for before, point in pairwise([[0, 0], *rounded]):
            for step in (point[0] - before[0], point[1] - before[1]):
                data += varint(2 * step if step >= 0 else -2 * step - 1)
    return bytes(data)


def main() -> None:
    def read(name: str) -> shapefile.Reader:
        return shapefile.Reader(next(Path(sys.argv[1]).rglob(f"ne_10m_{name}.shp")))

    edges = [*coasts_and_frontiers(read("admin_0_countries")), *lake_shores(read("lakes"))]
    rivers = list(courses(read("rivers_lake_centerlines")))
    sys.stdout.buffer.write(zlib.compress(packed(edges) + packed(rivers), 9))


if __name__ == "__main__":
    main()
