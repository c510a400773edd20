"""What water, routes and a play area cost, or save."""

import json
from typing import Any

import inputs
import numpy as np
from measure import OUT, bake, medians, row

SIDE = 2049


def against_plain(work: str, **keys: Any) -> None:
    level = {"heightmap": inputs.heightmap(SIDE), "snow": inputs.snow(SIDE)}
    some, none = inputs.recipe("some", **level, **keys), inputs.recipe("none", **level)
    top, bottom = medians(lambda: bake(some).seconds, lambda: bake(none).seconds, runs=3)
    row(f"{work} / none, a default 2049² bake", top, bottom, "1.25 or less")


def squares(count: int) -> list[tuple[list[int], list[int]]]:
    """The lowest and the highest place in each square of a grid that keeps off the rim."""
    heights = inputs.metres(inputs.heightmap(SIDE))
    side = (SIDE - 256) // count
    found = []
    for north, west in 128 + side * np.array(list(np.ndindex(count, count))):
        square = heights[north : north + side, west : west + side]
        ends = [np.unravel_index(at, square.shape) for at in (square.argmin(), square.argmax())]
        low, high = ([int(west + x), int(north + z)] for z, x in ends)
        found.append((low, high))
    return found


def water() -> None:
    """Each lake fills as much of a hollow as lies in a square of 120 m."""
    heights = inputs.metres(inputs.heightmap(SIDE))

    def is_pit(x: int, z: int) -> bool:
        return bool(heights[z, x] == heights[z - 60 : z + 60, x - 60 : x + 60].min())

    pits = [low for low, _ in squares(6) if is_pit(*low)][:10]
    assert len(pits) == 10
    bodies: dict[str, Any] = {}
    for n, (x, z) in enumerate(pits):
        square = heights[z - 60 : z + 60, x - 60 : x + 60]
        level = min(square[[0, -1]].min(), square[:, [0, -1]].min())
        bodies[f"lake{n}"] = {"lake": {"at": [x, z], "level": float(level)}}
    for n, (_, high) in enumerate(squares(3)[::2]):
        bodies[f"river{n}"] = {"river": {"from": high}}
    against_plain("ten lakes and five traced rivers", water=bodies)


def route() -> None:
    road = {"points": [[150, 150], [1900, 400], [1850, 1900], [500, 1750]], "route": True}
    line = [{"spline": {"spline": {"road": 0}, "spacing": 10}}]
    keys = {"heightmap": inputs.heightmap(SIDE), "sprites": False, "maps": False}
    bake(inputs.recipe("line", roads=[road], scatter={"line": line}, **keys))
    points = json.loads((OUT / "line" / "line_points.json").read_text())["layers"]["line"]
    against_plain(f"{len(points) / 100:.1f} km of routed road", roads=[road])


def play_area() -> None:
    keys = {"heightmap": inputs.heightmap(SIDE), "snow": inputs.snow(SIDE), "sprites": False}
    area = {"min": [768, 768], "max": [1280, 1280]}
    part, whole = (
        bake(recipe).level()
        for recipe in (inputs.recipe("part", play_area=area, **keys), inputs.recipe("all", **keys))
    )
    assert part["cracks"] == 0
    work = "triangles with a play area of a sixteenth / without, 2049²"
    row(work, part["triangles"], whole["triangles"], "0.25 or less", "")
