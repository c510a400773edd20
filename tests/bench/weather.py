"""What wind, slides, settling and melting cost."""

from pathlib import Path
from typing import Any

import inputs
from measure import bake, cores, medians, row

RULES = {"wind": {"from": "nw"}, "slide": 40, "settle": 15, "melt": {"amount": 0.5}}


def level(side: int, rules: dict[str, Any], **keys: Any) -> Path:
    maps = inputs.mirrored(side)
    maps["snow"].update(rules)
    return inputs.recipe(f"weather{side}-{len(rules)}", **maps, sprites=False, **keys)


def all_rules() -> None:
    small, stormy, calm = level(648, RULES), level(2049, RULES), level(2049, {})
    tenth, top, bottom = medians(
        lambda: bake(small).seconds,
        lambda: bake(stormy).seconds,
        lambda: bake(calm).seconds,
        runs=3,
    )
    row("all four rules / none, 2049² without sprites", top, bottom, "1.4 or less")
    cores(stormy, top)
    row("ten times the columns, with weather", top, tenth, "12 or less")


def memory() -> None:
    run = bake(level(8193, RULES, mesh={"max_error": 0.25, "split": True}, maps=False))
    print(f"8193² with weather, split: {run.megabytes:.0f} MiB (under 1.5 GB), {run.seconds:.1f} s")
