"""Eight lit sprites with normals, against Blender's Cycles."""

import shutil
import sys
from pathlib import Path

import inputs
import numpy as np
from measure import OUT, bake, medians, process, row
from PIL import Image


def level(**sprites: int) -> Path:
    """At full detail, its mesh has about 130,000 triangles."""
    return inputs.recipe(
        "views",
        heightmap=inputs.heightmap(185),
        snow={**inputs.snow(185), "line": [15, 25]},
        mesh={"max_error": 0, "closed": True, "textures": False},
        maps=False,
        sprites={"size": 512, **sprites},
    )


def cycles(views: int, seed: int) -> float:
    script, folder = Path(__file__).with_name("peer_blender.py"), inputs.WORK / f"cycles{seed}"
    source = inputs.WORK / "views.glb"
    return process(sys.executable, script, source, folder, str(views), str(seed)).seconds


def difference(first: Path, second: Path) -> float:
    """RMS, in 8-bit levels, over the pixels that both cover wholly."""
    a, b = (np.asarray(Image.open(path).convert("RGBA"), np.float64) for path in (first, second))
    covered = (a[..., 3] == 255) & (b[..., 3] == 255)
    return float(np.sqrt(((a - b)[covered][:, :3] ** 2).mean()))


def against_cycles() -> None:
    frame, finer = OUT / "views/sprites/Angle_000/views.png", inputs.WORK / "finer.png"
    triangles = bake(level(supersample=6)).level()["triangles"]
    shutil.copy(frame, finer)
    shutil.copy(OUT / "views/views.glb", inputs.WORK)
    recipe = level()
    peer, two, one = medians(
        lambda: cycles(8, 0), lambda: bake(recipe).seconds, lambda: bake(recipe, 1).seconds, runs=3
    )
    row(f"Cycles / snowbake, 8 sprites of {triangles:,} triangles", peer, two, "14 or more")
    row("  one thread / two", one, two, "1.8 or more")
    # Two seeds differ by √2 times the noise. Ours also holds the aliasing of 4 rays against 36.
    cycles(1, 1)
    noise = difference(inputs.WORK / "cycles0/0.png", inputs.WORK / "cycles1/0.png") / 2**0.5
    row("  noise, snowbake / Cycles", difference(frame, finer), noise, "1 or less", "levels")
