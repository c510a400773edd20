"""What it costs to look right from eye height."""

import os
from pathlib import Path
from typing import Any

import inputs
from measure import bake, cores, medians, row

TILING = {name: {"texture": name} for name in ("rock", "snow")} | {"ground": {"texture": "soil"}}


def separate_snow() -> None:
    base = {"heightmap": inputs.heightmap(2049), "sprites": False}
    cases: dict[str, dict[str, Any]] = {
        "a snow map": inputs.snow(2049),
        "shed": {"depth": 0.5, "shed": [35, 52]},
    }
    for name, snow in cases.items():
        merged = inputs.recipe("merged", snow=snow, **base)
        own = {**snow, "surface": "separate"}
        separate = inputs.recipe("separate", snow=own, materials=TILING, **base)
        runs = [[bake(separate), bake(merged)] for _ in range(3)]
        top, bottom = (sorted(run.seconds for run in each)[1] for each in zip(*runs, strict=True))
        target = 2 if "shed" in snow else 1.7
        row(f"separate and tiling / merged, with {name}", top, bottom, f"{target} or less")
        cores(separate, top)
        top, bottom = (run.level()["triangles"] for run in runs[0])
        row("  triangles", top, bottom, "2.5 or less", "")


def close_up() -> None:
    """`MAP` may name a surveyed heightmap, which holds metres."""
    path = os.environ.get("MAP")
    heightmap = {"path": str(Path(path).resolve())} if path else inputs.heightmap(2049)
    weather = {"wind": {"from": "nw"}, "slide": 50, "settle": 8, "melt": {"amount": 0.5}}
    snow = {"depth": 0.8, "shed": [42, 58], "surface": "separate", **weather}
    recipes = [
        inputs.recipe(
            name,
            heightmap={**heightmap, "cliffs": cliffs},
            snow={**snow, "fringe": fringe},
            sprites=False,
        )
        for name, cliffs, fringe in [("cliffs", True, 3), ("fringe", False, 3), ("neat", False, 0)]
    ]
    runs = [[bake(recipe) for recipe in recipes] for _ in range(7)]
    seconds = [sorted(run.seconds for run in each)[3] for each in zip(*runs, strict=True)]
    triangles = [run.level()["triangles"] for run in runs[0]]
    for at, what, targets in [(0, "cliffs", (2, 2)), (1, "the fringe", (1.1, 1.14))]:
        row(f"with {what} / without", seconds[at], seconds[at + 1], f"{targets[0]} or less")
        row("  triangles", triangles[at], triangles[at + 1], f"{targets[1]} or less", "")


def a_view() -> None:
    snow = {"depth": 0.5, "shed": [35, 52], "surface": "separate"}
    base = {"heightmap": inputs.heightmap(2049), "snow": snow, "materials": TILING, "maps": False}
    views = {"across": {"eye": [1000, 1500], "target": [1100, 900]}}
    view = inputs.recipe("view", views=views, sprites=False, **base)
    preview = inputs.recipe("preview", sprites={"size": 8, "directions": 1}, **base)

    def stages(name: str) -> float:
        seconds = bake(view if name == "views" else preview).level()["seconds"]
        return float(seconds["scene"] + seconds[name])

    top, bottom = medians(lambda: stages("views"), lambda: stages("preview"), runs=3)
    row("a default view / the preview, each with its scene", top, bottom, "1 or less")
