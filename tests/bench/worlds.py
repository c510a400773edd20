"""Rebakes, and worlds in tiles."""

import os
import shutil
from pathlib import Path
from statistics import median
from typing import Any

import inputs
import numpy as np
from measure import OUT, bake, row
from PIL import Image

TILE = 1024


def move_a_cave(what: str, target: float, **keys: Any) -> None:
    def level(x: float) -> Path:
        cave = {"subtract": {"sphere": {"radius": 9}}, "at": [x, -4, 2000], "on_ground": True}
        return inputs.recipe("rebake", **inputs.mirrored(4097), volume=[cave], **keys)

    whole = bake(level(1500)).seconds
    again = median(bake(level(x), keep=True).seconds for x in (1530, 1500, 1530))
    row(f"a cave moved / from nothing, 4097², {what}", again, whole, f"{target} or less")


def rebake() -> None:
    move_a_cave("split", 0.05, mesh={"split": True}, maps=False, sprites=False)
    move_a_cave("split, with maps", 0.12, mesh={"split": True}, sprites=False)
    move_a_cave("one file, with maps", 0.12, sprites=False)


def tiled(count: int) -> dict[str, Any]:
    """The 2049² level, mirrored outwards in tiles. Those that repeat are links."""
    keys = inputs.mirrored(4 * TILE + 1)
    for section in keys.values():
        folder = inputs.WORK / f"tiles{count}-{Path(section['path']).stem}"
        if not folder.exists():
            folder.mkdir()
            stored = np.asarray(Image.open(inputs.WORK / section["path"]))
            for y, x in np.ndindex(count, count):
                path = folder / f"x{x}_y{y}.png"
                if max(x, y) < 4:
                    tile = stored[y * TILE :, x * TILE :][: TILE + 1, : TILE + 1]
                    Image.fromarray(tile).save(path, compress_level=1)
                else:
                    os.link(folder / f"x{x % 4}_y{y % 4}.png", path)
        section["path"] = folder.name + "/x{x}_y{y}.png"
    return keys


def world() -> None:
    mesh = {"max_error": 0.25, "split": True}
    run = bake(inputs.recipe("world", **tiled(32), mesh=mesh, maps=False, sprites=False))
    print(
        f"32769² in tiles with snow, split: {run.megabytes:.0f} MiB at most (under 1 GB),"
        f" {run.seconds:.0f} s, {run.level()['triangles']:,} triangles",
        flush=True,
    )
    shutil.rmtree(OUT)
