"""Points through surface, noise, filter and prune, and through a script."""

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


SCRIPT = """fn point(p) {
    if p.slope > 55 { return (); }
    p.scale = random(0.8, 1.2) * (1.5 - p.height / 1000);
    p.rotation = [0, random(0, 360), 0];
    p.age = 100 * noise(p.x, p.z, 80);
    p
}
"""


def scripted() -> None:
    """The whole scatter stage is timed, with the step that makes the points."""
    steps = [{"surface": {"per_m2": 1_000_000 / 5.2e6}}, {"script": "rule.rhai"}]
    keys = {"sprites": False, "maps": False, "mesh": False, "scatter": {"_p": steps}}
    recipe = inputs.recipe("scripted", heightmap=inputs.heightmap(2049), **keys)
    recipe.with_name("rule.rhai").write_text(SCRIPT)
    plain = inputs.recipe("default", heightmap=inputs.heightmap(2049))

    def stage(threads: int) -> float:
        return float(bake(recipe, threads).level()["seconds"]["scatter"])

    one, two, default = medians(lambda: stage(1), lambda: stage(2), lambda: bake(plain).seconds)
    row("a million points through a script / a default 2049²", two, default, "1 or less")
    row("  one core / two", one, two, "1.7 or more")
