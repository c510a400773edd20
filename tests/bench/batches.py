"""Folders of many levels."""

import json
import shutil
from pathlib import Path

import inputs
from measure import bake, medians, row


def levels(count: int) -> Path:
    """Small snowy levels with meshes and maps, each on its own ground."""
    folder = inputs.WORK / "levels"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for n in range(count):
        heightmap = {"path": f"../{inputs.gray16(f'small{n}-', 257, n)}", "range": [0, 60]}
        recipe = {"heightmap": heightmap, "snow": {"line": [20, 40]}, "sprites": False}
        (folder / f"{n}.bake.json").write_text(json.dumps(recipe))
    return folder


def second_run() -> None:
    folder = levels(200)
    first, second = bake(folder), bake(folder, keep=True)
    assert second.output.count('"fresh"') == 200
    row("200 unchanged levels / their first bake", second.seconds, first.seconds, "under 0.05")


def sample_level() -> None:
    (seconds,) = medians(lambda: bake(inputs.ROOT / "fixtures" / "demo").seconds, runs=3)
    print(f"the sample level: {seconds:.2f} s", flush=True)
