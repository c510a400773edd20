"""Seeded inputs for the benchmarks, made once and kept under target/."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "bench"
Heights = NDArray[np.float32]


def fractal(side: int, seed: int = 1, gain: float = 0.5) -> Heights:
    """Mountains from 0 to 1: octaves of smooth noise, each half as wide, `gain` times as high."""
    random = np.random.default_rng(seed)
    total = np.zeros((side, side), np.float32)
    knots, height = 4, 1.0
    while knots < side // 2:
        coarse = random.uniform(-1, 1, (knots + 1, knots + 1)).astype(np.float32)
        smooth = Image.fromarray(coarse).resize((side, side), Image.Resampling.BICUBIC)
        total += height * np.asarray(smooth)
        knots, height = knots * 2, height * gain
    total -= total.min()
    total /= total.max()
    return total


def gray16(name: str, side: int, seed: int, gain: float = 0.5) -> str:
    path = WORK / f"{name}{side}.png"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        stored = np.round(fractal(side, seed, gain) * 65535).astype(np.uint16)
        Image.fromarray(stored).save(path, compress_level=3)
    return path.name


def heightmap(side: int) -> dict[str, Any]:
    """Metre pixels, with a relief of nearly a quarter of the side."""
    return {"path": gray16("height", side, 1), "range": [4, 4 + (side - 1) * 0.24]}


def smooth_heightmap(side: int) -> dict[str, Any]:
    return {**heightmap(side), "path": gray16("smooth", side, 1, 0.45)}


def surveyed(side: int) -> dict[str, Any] | None:
    """The heightmap that `MAP` names, in metre pixels of the same slopes, mirrored outwards."""
    if "MAP" not in os.environ:
        return None
    keys = {"maps": {"heights": "png"}, "mesh": False, "sprites": False}
    source = recipe("survey", heightmap=str(Path(os.environ["MAP"]).resolve()), **keys)
    snowbake = ROOT / "target" / "release" / "snowbake"
    subprocess.run([snowbake, "bake", source, "-q", "--force", "-o", WORK], check=True)
    about = json.loads((WORK / "survey" / "manifest.json").read_text())["heights"]
    stored = np.asarray(Image.open(WORK / "survey" / "maps" / "survey_height.png"))[:side, :side]
    stored = np.pad(stored, [(0, side - own) for own in stored.shape], "reflect")
    Image.fromarray(stored).save(WORK / "surveyed.png", compress_level=3)
    relief = (about["range"][1] - about["range"][0]) / about["spacing"][0]
    return {"path": "surveyed.png", "range": [4, 4 + relief]}


def snow(side: int) -> dict[str, Any]:
    return {"path": gray16("snow", side, 2), "depth": 3}


def mirrored(side: int) -> dict[str, Any]:
    """The 2049² level, cut down or mirrored outwards, so that every size is as rough."""
    keys = {"heightmap": heightmap(2049), "snow": snow(2049)}
    for section in keys.values():
        path = WORK / f"mirrored{side}-{section['path']}"
        if not path.exists():
            stored = np.asarray(Image.open(WORK / section["path"]))[:side, :side]
            stored = np.pad(stored, (0, side - len(stored)), "reflect")
            Image.fromarray(stored).save(path, compress_level=1)
        section["path"] = path.name
    return keys


def metres(section: dict[str, Any]) -> Heights:
    """The values that a `heightmap` or `snow` section stands for."""
    low, high = section.get("range") or (0, section["depth"])
    stored = np.asarray(Image.open(WORK / section["path"]), np.float64)
    return np.asarray(low + stored / 65535 * (high - low), np.float32)


def tunnel(side: int) -> dict[str, Any]:
    """From rim to rim, in and out of the mountains."""
    points = [[-20, side * 0.11, side * 0.42], [side + 20, side * 0.11, side * 0.55]]
    return {"subtract": {"tube": {"points": points, "radius": 8}}}


def arch(side: int) -> dict[str, Any]:
    ring = {"torus": {"radius": 40, "tube_radius": 8}}
    place = {"rotate": [90, 30, 0], "at": [side * 0.37, 0, side * 0.7], "on_ground": True}
    return {"add": ring, "blend": 4, **place}


def recipe(name: str, **keys: Any) -> Path:
    WORK.mkdir(parents=True, exist_ok=True)
    path = WORK / f"{name}.bake.json"
    path.write_text(json.dumps(keys))
    return path


def boulders(count: int, side: int) -> list[dict[str, Any]]:
    """Small balls and blocks, 4 to 8 cells wide, added to the ground or dug from it."""
    random = np.random.default_rng(3)
    edits = []
    for n in range(count):
        x, z, size = random.uniform([0, 0, 4], [side, side, 8])
        shape = {"sphere": {"radius": size / 2}} if n % 2 else {"box": {"size": [size] * 3}}
        edits.append({"add" if n % 3 else "subtract": shape, "at": [x, 0, z], "on_ground": True})
    return edits


def knobbly_ring(around: int = 250, across: int = 100) -> str:
    """A glTF model of twice `around` times `across` triangles."""
    turns = [np.linspace(0, 2 * np.pi, steps + 1) for steps in (around, across)]
    u, v = np.meshgrid(*turns, indexing="ij")
    tube = 4 + np.sin(7 * u) * np.cos(3 * v)
    out = 10 + tube * np.cos(v)
    grid = np.stack([out * np.cos(u), tube * np.sin(v) * 2, out * np.sin(u)], -1).astype("<f4")
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    data = np.stack([a, b, c, a, c, d], 2).tobytes()
    accessor = {"bufferView": 0, "componentType": 5126, "count": len(data) // 12, "type": "VEC3"}
    model = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"uri": "ring.bin", "byteLength": len(data)}],
    }
    (WORK / "ring.bin").write_bytes(data)
    (WORK / "ring.gltf").write_text(json.dumps(model))
    return "ring.gltf"
