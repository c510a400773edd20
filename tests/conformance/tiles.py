"""Has GDAL write seeded sets of tiles into a folder, and prints what gdalbuildvrt makes of each.

Usage: tiles.py FOLDER [SEED]
"""

import json
import random
import sys
from pathlib import Path
from typing import Any

import numpy
from osgeo import gdal, osr

gdal.UseExceptions()
osr.UseExceptions()

SETS = 60
NODATA = -9999
# The most that the ground rises over one of the finest pixels, along both axes together.
STEEPEST = 1.0


def ground(x: Any, y: Any) -> Any:
    """Metres, at a place that is counted in the finest pixels."""
    return 500 + 4 * numpy.sin(x / 9 + 1) * numpy.cos(y / 11) + 0.1 * x - 0.08 * y


def write_tile(
    path: Path, rect: list[int], coarseness: int, collar: int, draw: random.Random
) -> None:
    """`rect` is the west and north edges in the finest pixels, and the size in its own."""
    west, north, width, height = rect
    y, x = numpy.mgrid[:height, :width]
    values = ground(west + (x + 0.5) * coarseness, north + (y + 0.5) * coarseness)
    # No two tiles agree on what they share.
    values += draw.uniform(-0.2, 0.2)
    inset = numpy.minimum(numpy.minimum(x, width - 1 - x), numpy.minimum(y, height - 1 - y))
    values[(inset < collar) | ((x + 3 * y) % draw.choice([37, 9999]) == 36)] = NODATA
    tile = gdal.GetDriverByName("GTiff").Create(str(path), width, height, 1, gdal.GDT_Float32)
    system = osr.SpatialReference()
    system.ImportFromEPSG(32632)
    tile.SetSpatialRef(system)
    step = 0.3 * coarseness
    tile.SetGeoTransform([600_000.1 + 0.3 * west, step, 0, 5_200_000.7 - 0.3 * north, 0, -step])
    tile.GetRasterBand(1).SetNoDataValue(NODATA)
    tile.GetRasterBand(1).WriteArray(values)


def write_set(folder: Path, is_mixed: bool, draw: random.Random) -> list[str]:
    """Returns the files, in the order of their names, which has nothing to do with their places."""
    folder.mkdir()
    stride = 6 * draw.randint(3, 6)
    collar = draw.choice([0, 0, 2])
    overlap = draw.choice([0, 1, 5]) + 2 * collar
    cells = [(x, y) for y in range(draw.randint(1, 3)) for x in range(draw.randint(2, 4))]
    draw.shuffle(cells)
    files = []
    for number, (x, y) in enumerate(cells):
        if number > 1 and draw.random() < 0.15:
            continue
        coarseness = draw.choice([1, 2, 3]) if is_mixed and number > 0 else 1
        size = [(stride + overlap - draw.choice([0, 0, 0, 5])) // coarseness for _ in "xy"]
        files.append(f"{folder}/t{number:02}.tif")
        rect = [x * stride, y * stride, *size]
        write_tile(Path(files[-1]), rect, coarseness, collar // coarseness, draw)
    return files


def main() -> None:
    draw = random.Random(int(sys.argv[2]))
    sets = []
    for number in range(SETS):
        folder = Path(sys.argv[1]) / f"s{number}"
        is_mixed = number % 4 == 3
        files = write_set(folder, is_mixed, draw)
        form = ["glob", "list", "vrt"][number % 3]
        if form != "glob":
            draw.shuffle(files)
        gdal.BuildVRT(f"{folder}/all.vrt", files, resolution="highest").FlushCache()
        joined = gdal.Open(f"{folder}/all.vrt")
        heights = joined.ReadAsArray().ravel().tolist()
        sets.append(
            {
                "name": folder.name,
                "file": folder.name,
                "case": form,
                "path": {"glob": f"{folder}/*.tif", "list": files, "vrt": f"{folder}/all.vrt"}[
                    form
                ],
                "size": [joined.RasterXSize, joined.RasterYSize],
                "heights": [None if height == NODATA else height for height in heights],
                # GDAL takes the nearest pixel, whose middle is at most one of the finest away.
                "slack": STEEPEST if is_mixed else 0,
            }
        )
    print(json.dumps(sets))


if __name__ == "__main__":
    main()
