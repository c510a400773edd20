"""What a scene for Godot, and maps for an engine's own terrain, cost."""

import inputs
from measure import bake, medians, row


def scene_and_maps() -> None:
    keys = inputs.mirrored(2049)
    maps = {"heights": "png", "weights": True}
    some = inputs.recipe("engines", engines=["godot"], maps=maps, **keys)
    none = inputs.recipe("no-engines", **keys)
    (inputs.WORK / "project.godot").touch()
    top, bottom = medians(lambda: bake(some).seconds, lambda: bake(none).seconds, runs=3)
    row("with a scene, heights and weights / without, 2049²", top, bottom, "1.25 or less")
