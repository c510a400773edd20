"""What sharp edges, structures and roads cost."""

from typing import Any

import inputs
import numpy as np
from measure import bake, medians, row, stage


def sharp_edges() -> None:
    keys = {"heightmap": inputs.heightmap(1025), "snow": inputs.snow(1025)}
    volume = inputs.boulders(1000, 1025)
    sharp, soft = (
        inputs.recipe(f"sharp-{on}", volume=volume, mesh={"max_error": 0, "sharp": on}, **keys)
        for on in (True, False)
    )
    top, bottom = medians(lambda: stage("mesh", sharp, 1)[0], lambda: stage("mesh", soft, 1)[0])
    row("sharp / rounded, meshing 1025² with 1,000 small edits", top, bottom, "1.2 or less")


def long_roads() -> None:
    """25 winding roads from rim to rim, each a little over 4 km."""
    along = np.linspace(0, 4096, 33)
    roads = [
        {
            "points": [[x, 130 + 160 * n + 40 * np.sin(x / 150 + n)] for x in along],
            "smooth": True,
            "material": "rock",
        }
        for n in range(25)
    ]
    keys: dict[str, Any] = {**inputs.mirrored(4097), "sprites": False}
    some, none = inputs.recipe("roads", roads=roads, **keys), inputs.recipe("no-roads", **keys)
    top, bottom = medians(lambda: bake(some).seconds, lambda: bake(none).seconds, runs=3)
    row("100 km of road / none, 4097² without sprites", top, bottom, "1.2 or less")


def a_structure() -> None:
    """A walled yard of 40 x 30 m with merlons and stairs, at the default cell of 0.1 m."""

    def block(size: list[float], at: list[float], count: int, step: list[float]) -> dict[str, Any]:
        return {"add": {"box": {"size": size}}, "at": at, "repeat": {"count": count, "step": step}}

    keep = [
        block([40, 8, 2.5], [0, 2, -13.75], 2, [0, 0, 27.5]),
        block([2.5, 8, 30], [-18.75, 2, 0], 2, [37.5, 0, 0]),
        block([1.2, 1.2, 0.6], [-19, 6.6, -14.7], 17, [2.4, 0, 0]),
        block([0.3, 6, 2.5], [0, -2.8, -11.3], 30, [0.3, 0.2, 0]),
    ]
    place = {"at": [500, 0, 500], "on_ground": True}
    keys = {"heightmap": inputs.heightmap(1025), "snow": {"depth": 0.5, "shed": [35, 52]}}
    apart = inputs.recipe("apart", structures={"keep": {"volume": keep, **place}}, **keys)
    fused = inputs.recipe("fused", volume=[{"add": {"group": keep}, **place}], **keys)
    top, bottom = medians(lambda: bake(apart).seconds, lambda: bake(fused).seconds, runs=3)
    row("a keep as a structure / as edits, in a default 1025² bake", top, bottom, "2 or less")
