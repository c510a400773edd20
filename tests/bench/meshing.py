"""Evaluating and meshing at full detail."""

import inputs
from measure import medians, row, stage


def against_dense() -> None:
    recipe = inputs.recipe(
        "full",
        heightmap=inputs.heightmap(1025),
        snow=inputs.snow(1025),
        volume=[inputs.tunnel(1025)],
        mesh={"max_error": 0},
    )
    dense, triangles = stage("dense", recipe, 1)
    assert triangles == stage("mesh", recipe, 1)[1], "the two meshers did different work"
    one, two = medians(lambda: stage("mesh", recipe, 1)[0], lambda: stage("mesh", recipe, 2)[0])
    row(f"dense isomesh / one thread, {triangles:,} triangles", dense, one, "40 or more")
    row("one thread / two", one, two, "1.7 or more")
