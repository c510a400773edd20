"""Meshes within an error bound, against Delatin's."""

import time
from typing import Any

import checker
import inputs
import numpy as np
from measure import OUT, bake, medians, row
from pydelatin import Delatin

ERRORS = (0.1, 0.25, 1.0)
GEOMETRY_ONLY = {"sprites": False, "maps": False}


def delatin(heights: inputs.Heights, error: float) -> tuple[float, checker.Triangles]:
    """The seconds of its core call, and its mesh."""
    rows, columns = heights.shape
    start = time.perf_counter()
    tin = Delatin(heights, width=columns, height=rows, max_error=error)
    seconds = time.perf_counter() - start
    x, north, y = tin.vertices.astype(np.float64).T
    return seconds, np.stack([x, y, rows - 1 - north], 1)[tin.triangles]


def ours(name: str, heightmap: dict[str, Any], error: float, **keys: Any) -> checker.Triangles:
    mesh = {"max_error": error, "textures": False}
    bake(inputs.recipe(name, heightmap=heightmap, mesh=mesh, **GEOMETRY_ONLY, **keys))
    return checker.read_glb(OUT / name / f"{name}.glb")


def compare(name: str, heightmap: dict[str, Any], heights: inputs.Heights, cell: float) -> None:
    """`heights` and `cell` are in metres."""
    heights = heights / np.float32(cell)
    for error in ERRORS:
        own = checker.quality(ours(name, heightmap, error * cell) / cell, heights)
        peer = checker.quality(delatin(heights, error)[1], heights)
        print(
            f"{name} at {error}: {own.triangles:,} / {peer.triangles:,} triangles"
            f" = {own.triangles / peer.triangles:.3f}, worst {own.worst:.4f},"
            f" RMS ratio {own.rms / peer.rms:.2f}, slivers {own.slivers:.2%},"
            f" between columns {own.between:.2f} / {peer.between:.2f}",
            flush=True,
        )
        assert own.worst <= error, "the bound does not hold"


def against_delatin() -> None:
    heightmap = inputs.heightmap(2049)
    compare("fractal", heightmap, inputs.metres(heightmap), 1)


def with_caves() -> None:
    heightmap, volume = inputs.heightmap(2049), [inputs.tunnel(2049), inputs.arch(2049)]
    for error in ERRORS:
        built, bare = (len(ours("caves", heightmap, error, volume=v)) for v in (volume, []))
        row(
            f"with a tunnel and an arch / without, at {error}",
            built,
            bare,
            "under 1.25",
            "triangles",
        )


def speed() -> None:
    """`MAP` may name a surveyed heightmap, which holds metres."""
    race("rough", inputs.heightmap(2049), (7, 3))
    race("smooth", inputs.smooth_heightmap(2049), (6, 2.2))
    if surveyed := inputs.surveyed(2049):
        race("surveyed", surveyed, (6, 2.2))


def race(name: str, heightmap: dict[str, Any], targets: tuple[float, float]) -> None:
    mesh = {"max_error": 0.25}
    heights, volume = inputs.metres(heightmap), [inputs.tunnel(2049), inputs.arch(2049)]
    bare = inputs.recipe(
        "bare", heightmap=heightmap, mesh={**mesh, "textures": False}, **GEOMETRY_ONLY
    )
    dressed = inputs.recipe(
        "dressed",
        heightmap=heightmap,
        snow=inputs.snow(2049),
        volume=volume,
        mesh=mesh,
        sprites=False,
    )
    peer, *own = medians(
        lambda: delatin(heights, 0.25)[0],
        lambda: bake(bare).seconds,
        lambda: bake(bare, 1).seconds,
        lambda: bake(dressed).seconds,
        lambda: bake(dressed, 1).seconds,
        runs=5,
    )
    row(f"Delatin / snowbake, {name} 2049² geometry", peer, own[0], f"{targets[0]} or more")
    row("  one thread / two", own[1], own[0], "1.8 or more")
    triangles = bake(bare).level()["triangles"], len(delatin(heights, 0.25)[1])
    row("  triangles, snowbake / Delatin", *triangles, "1 or less", "")
    row(
        "Delatin / snowbake with snow, caves, textures and maps",
        peer,
        own[2],
        f"{targets[1]} or more",
    )
    row("  one thread / two", own[3], own[2], "1.8 or more")
