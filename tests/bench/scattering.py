"""Points through surface, noise, filter and prune."""

import inputs
from measure import bake, medians, row


def seconds(points: int) -> float:
    """Of the scatter stage. The map has about 5.2 km² of surface."""
    steps = [
        {"surface": {"per_m2": points / 5.2e6}},
        {"noise": {"wavelength": 100}},
        {"filter": "density > 0.2 && slope < 50"},
        {"prune": {"distance": 1}},
    ]
    keys = {"sprites": False, "maps": False, "mesh": {"max_error": 8, "textures": False}}
    recipe = inputs.recipe("points", heightmap=inputs.heightmap(2049), scatter={"p": steps}, **keys)
    return float(bake(recipe).level()["seconds"]["scatter"])


def many_points() -> None:
    default = bake(inputs.recipe("default", heightmap=inputs.heightmap(2049))).seconds
    few, many = medians(lambda: seconds(100_000), lambda: seconds(1_000_000), runs=3)
    row("a million points / a default bake of 2049²", many, default, "under 1")
    row("a million points / a tenth of them", many, few, "12 or less")
