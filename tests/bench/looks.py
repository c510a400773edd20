"""What it costs to look right from eye height."""

from typing import Any

import inputs
from measure import bake, medians, row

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
        runs = [[bake(separate), bake(merged)] for _ in range(5)]
        top, bottom = (sorted(run.seconds for run in each)[2] for each in zip(*runs, strict=True))
        row(f"separate and tiling / merged, with {name}", top, bottom, "2 or less")
        top, bottom = (run.level()["triangles"] for run in runs[0])
        row("  triangles", top, bottom, "2.5 or less", "")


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
