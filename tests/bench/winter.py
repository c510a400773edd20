"""Snow on models. The variable PACK may name a folder of models to use in place of the sample's."""

import os
from functools import partial
from pathlib import Path
from shutil import rmtree

import inputs
from measure import BASELINE, RELEASE, bake, bake_with, medians, row


def pack(name: str, copies: int, snow: bool, **keys: object) -> Path:
    """A folder of recipes, `copies` for each model."""
    source = Path(os.environ.get("PACK", inputs.ROOT / "fixtures" / "demo" / "props")).resolve()
    folder = inputs.WORK / name
    rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for n, path in enumerate(sorted(source.rglob("*.gl[bt]*")) * copies):
        inputs.recipe(f"{name}/{n}", model={"path": str(path), "snow": snow}, **keys)
    return folder


def snow_on_models() -> None:
    summer, winter = pack("summer", 1, snow=False), pack("winter", 1, snow=True)
    bare, snowy = medians(lambda: bake(summer).seconds, lambda: bake(winter).seconds, runs=3)
    row("a pack's default bake with snow / without", snowy, bare, "1.5 or less")

    few, many = (pack(f"pack{n}", n, snow=True, sprites=False) for n in (1, 10))
    small, large = medians(lambda: bake(few).seconds, lambda: bake(many).seconds, runs=3)
    row("ten times the models, meshes", large, small, "12 or less")

    model = {"path": inputs.knobbly_ring(1000, 250), "snow": True}
    run = bake(inputs.recipe("large_model", model=model, sprites=False))
    print(f"snow on 500,000 triangles: {run.megabytes:.0f} MiB, {run.seconds:.1f} s", flush=True)


def against_the_baseline() -> None:
    models = pack("pack", 4, snow=True, sprites=False)
    ours, theirs = medians(
        lambda: bake_with(RELEASE, models).seconds,
        lambda: bake_with(BASELINE, models).seconds,
        runs=5,
    )
    row("a pack's snow without sprites / the baseline's", ours, theirs, "1 or less")


def pixel_art() -> None:
    for size in (64, 256):
        sprites = {"size": size, "preview": False, "clips": {"spin": {"yaw": 45, "frames": 4}}}
        art, smooth = (
            pack(f"pixel{pixel}", 1, snow=False, sprites={**sprites, "pixel": pixel})
            for pixel in (True, False)
        )
        top, bottom = medians(partial(seconds, art), partial(seconds, smooth), runs=3)
        row(f"a pack as pixel art / as smooth sprites, {size}²", top, bottom, "1 or less")


def seconds(source: Path) -> float:
    return bake(source).seconds
