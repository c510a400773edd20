"""How time and memory grow with the work."""

from collections.abc import Callable
from pathlib import Path

import batches
import inputs
from measure import bake, medians, row

NO_PICTURES = {"sprites": False, "maps": False}


def columns(times: int) -> Path:
    side = 648 if times == 1 else 2049
    return inputs.recipe(
        "columns", **inputs.mirrored(side), mesh={"max_error": 0.25}, **NO_PICTURES
    )


def edits(times: int) -> Path:
    volume = inputs.boulders(200 * times, 1025)
    return inputs.recipe("edits", **inputs.mirrored(1025), volume=volume, **NO_PICTURES)


def frames(times: int) -> Path:
    sprites = {"directions": 8 * times}
    return inputs.recipe("frames", **inputs.mirrored(129), mesh=False, maps=False, sprites=sprites)


def levels(times: int) -> Path:
    return batches.levels(10 * times)


def compare(work: Callable[[int], Path]) -> None:
    few, many = medians(lambda: bake(work(1)).seconds, lambda: bake(work(10)).seconds, runs=1)
    row(f"ten times the {work.__name__}", many, few, "12 or less")


def tenfold() -> None:
    for work in (columns, edits, frames, levels):
        compare(work)


def peak(side: int, what: str, limit: str, **keys: bool) -> None:
    mesh = {"max_error": 0.25, "split": True}
    run = bake(inputs.recipe("large", **inputs.mirrored(side), mesh=mesh, **keys))
    triangles = run.level()["triangles"]
    print(
        f"{side}² with snow, split, {what}: {run.megabytes:.0f} MiB at most ({limit}),"
        f" {run.seconds:.1f} s, {triangles:,} triangles",
        flush=True,
    )


def memory() -> None:
    peak(8193, "meshes", "under 1 GB", **NO_PICTURES)
    peak(8193, "everything", "under 2 GB")


def largest() -> None:
    peak(16385, "meshes", "1,200 MiB", **NO_PICTURES)
