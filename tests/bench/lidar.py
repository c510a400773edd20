"""Fits a recipe's snow keys to surveyed depths, and prints how well the baked snow matches them.

Usage: lidar.py SNOWBAKE HEIGHTS SURVEY PIXEL_SIZE LOW HIGH

Both files are 16-bit PNGs of one size. Black and white in HEIGHTS are LOW and HIGH metres. SURVEY
holds millimetres of snow, and 0 where it has no figure.
"""

import json
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Depths = NDArray[np.float64]
Mask = NDArray[np.bool_]
Values = dict[str, float]


@dataclass
class Key:
    """Where a search starts, its first step, and the values that are plausible."""

    start: float
    step: float
    least: float
    most: float


# `line` counts in shares of the relief: where it starts, and how far it rises.
FALL = {"line": Key(0.2, 0.2, -1, 0.9), "rise": Key(0.6, 0.2, 0.1, 2)}
SHED = {**FALL, "shed": Key(40, 8, 20, 70), "width": Key(20, 8, 5, 40)}
WEATHER = {
    **FALL,
    "depth": Key(3, 1, 0.5, 6),
    "from": Key(270, 45, -360, 720),
    "strength": Key(0.5, 0.2, 0.1, 1),
    "slide": Key(45, 8, 30, 60),
    "settle": Key(100, 40, 10, 400),
    "amount": Key(1.5, 0.6, 0, 4),
    "azimuth": Key(0, 10, -20, 20),
    "elevation": Key(45, 10, 25, 75),
}


def read_snow(glb: bytes, shape: tuple[int, ...], pixel: float) -> Depths:
    """The `_SNOW` of the vertex on each column of a mesh at full detail."""
    (length,) = struct.unpack_from("<I", glb, 12)
    document = json.loads(glb[20 : 20 + length])

    def floats(index: int, lanes: int) -> NDArray[np.float32]:
        accessor = document["accessors"][index]
        view = document["bufferViews"][accessor["bufferView"]]
        start = 28 + length + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", 4 * lanes), 4)
        return np.ndarray((accessor["count"], lanes), "<f4", glb, start, strides)

    depths = np.full(shape, np.nan)
    for primitive in (one for mesh in document["meshes"] for one in mesh["primitives"]):
        places = floats(primitive["attributes"]["POSITION"], 3)[:, ::2] / pixel
        on_column = np.abs(places - places.round()).max(axis=1) < 1e-3
        x, z = places[on_column].round().astype(int).T
        depths[z, x] = floats(primitive["attributes"]["_SNOW"], 1)[on_column, 0]
    assert not np.isnan(depths).any(), "a column has no vertex"
    return depths


@dataclass
class Basin:
    snowbake: str
    heightmap: dict[str, Any]
    survey: Depths
    folder: Path

    def snow(self, values: Values) -> dict[str, Any]:
        low, high = self.heightmap["range"]
        line = [values["line"], values["line"] + values["rise"]]
        snow: dict[str, Any] = {"line": [round(low + share * (high - low)) for share in line]}
        if "shed" in values:
            return {**snow, "shed": [values["shed"], values["shed"] + values["width"]]}
        return {
            **snow,
            **{key: values[key] for key in ("depth", "slide", "settle")},
            "wind": {key: values[key] for key in ("from", "strength")},
            "melt": {key: values[key] for key in ("amount", "azimuth", "elevation")},
        }

    def bake(self, values: Values) -> Depths:
        keys = {"mesh": {"max_error": 0, "textures": False}, "maps": False, "sprites": False}
        recipe = self.folder / "basin.bake.json"
        recipe.write_text(
            json.dumps({"heightmap": self.heightmap, "snow": self.snow(values), **keys})
        )
        subprocess.run([self.snowbake, "bake", "-q", recipe, "-o", self.folder], check=True)
        glb = (self.folder / "basin" / "basin.glb").read_bytes()
        return read_snow(glb, self.survey.shape, self.heightmap["pixel_size"])

    def correlation(self, values: Values, pixels: Mask) -> float:
        depths = self.bake(values)[pixels]
        return float(np.corrcoef(depths, self.survey[pixels])[0, 1]) if depths.std() else -1.0

    def fit(self, keys: dict[str, Key], pixels: Mask) -> Values:
        return search(keys, lambda values: self.correlation(values, pixels))


def search(keys: dict[str, Key], score: Callable[[Values], float]) -> Values:
    """A compass search: moves one key at a time while that helps, with ever shorter steps."""
    values = {name: key.start for name, key in keys.items()}
    best = score(values)
    for scale in (1, 1, 0.5, 0.5, 0.25, 0.25):
        for name, key in keys.items():
            for step in (scale * key.step, -scale * key.step):
                while True:
                    value = round(min(max(values[name] + step, key.least), key.most), 3)
                    found = score({**values, name: value}) if value != values[name] else best
                    if found <= best + 1e-4:
                        break
                    values[name], best = value, found
    return values


def report(basin: Basin) -> None:
    surveyed = basin.survey > 0
    print(
        f"{surveyed.sum()} surveyed pixels, {basin.survey[surveyed].mean():.2f} m deep on average"
    )
    for name, keys in (("line and shed", SHED), ("line and weather", WEATHER)):
        values = basin.fit(keys, surveyed)
        print(f"{name}, fitted to all: r = {basin.correlation(values, surveyed):.3f}")
        print(f'  "snow": {json.dumps(basin.snow(values))}', flush=True)
    x = np.indices(surveyed.shape)[1]
    is_west = x < np.median(x[surveyed])
    halves = {"west": surveyed & is_west, "east": surveyed & ~is_west}
    for fitted, other in (("west", "east"), ("east", "west")):
        values = basin.fit(WEATHER, halves[fitted])
        own, unseen = (basin.correlation(values, halves[half]) for half in (fitted, other))
        print(f"fitted to the {fitted} half: r = {own:.3f} there, {unseen:.3f} in the {other}")


def main() -> None:
    snowbake, heights, survey, pixel_size, low, high = sys.argv[1:]
    depths = np.asarray(Image.open(survey), np.float64) / 1000
    if depths.shape[::-1] != Image.open(heights).size:
        sys.exit(f"{survey} must be gray, and of the same size as {heights}")
    heightmap = {
        "path": str(Path(heights).resolve()),
        "pixel_size": float(pixel_size),
        "range": [float(low), float(high)],
    }
    with tempfile.TemporaryDirectory() as folder:
        report(Basin(snowbake, heightmap, depths, Path(folder)))


if __name__ == "__main__":
    main()
