"""Measures any terrain mesh against a heightmap. It shares no code with either mesher."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from inputs import Heights
from numpy.typing import NDArray

# Triangle, corner, then X and Z in columns with Y in cells.
Triangles = NDArray[np.float64]


@dataclass
class Quality:
    """Errors are in cells."""

    triangles: int
    worst: float
    rms: float
    # The worst gap at the middles of the lattice's edges.
    between: float
    # The share of triangles with an angle under 5°.
    slivers: float


def read_glb(path: Path) -> Triangles:
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + length])

    def read(index: int, width: int) -> NDArray[Any]:
        accessor = document["accessors"][index]
        start = 28 + length + document["bufferViews"][accessor["bufferView"]]["byteOffset"]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(data, kind, accessor["count"] * width, start).reshape(-1, 3)

    parts = [part for mesh in document["meshes"] for part in mesh["primitives"]]
    corners = [read(p["attributes"]["POSITION"], 3)[read(p["indices"], 1)] for p in parts]
    return np.asarray(np.concatenate(corners), np.float64)


def gaps(triangles: Triangles, heights: Heights) -> NDArray[np.float64]:
    """The vertical gap from each column to the nearest triangle over or under it."""
    found = np.full(heights.shape, np.inf)
    flat = triangles[:, :, ::2]
    first = np.ceil(flat.min(1) - 1e-3).astype(int)
    sizes = np.floor(flat.max(1) + 1e-3).astype(int) - first + 1
    counts = sizes.prod(1)
    for batch in np.array_split(np.arange(len(triangles)), counts.sum() // 2_000_000 + 1):
        owner = np.repeat(batch, counts[batch])
        step = np.arange(len(owner)) - np.repeat(
            counts[batch].cumsum() - counts[batch], counts[batch]
        )
        z, x = np.divmod(step, sizes[owner, 0])
        x, z = x + first[owner, 0], z + first[owner, 1]
        dx, dz = flat[owner, :, 0] - x[:, None], flat[owner, :, 1] - z[:, None]
        weights = np.roll(dx, -1, 1) * np.roll(dz, 1, 1) - np.roll(dx, 1, 1) * np.roll(dz, -1, 1)
        with np.errstate(all="ignore"):
            weights /= weights.sum(1, keepdims=True)
            inside = (weights.min(1) > -1e-4) & (z < heights.shape[0]) & (x < heights.shape[1])
        y = (weights[inside] * triangles[owner[inside], :, 1]).sum(1)
        place = z[inside], x[inside]
        np.minimum.at(found, place, np.abs(y - heights[place]))
    return found


def quality(triangles: Triangles, heights: Heights) -> Quality:
    at_columns = gaps(triangles, heights)
    middles = gaps(triangles - [0.5, 0, 0], (heights[:, 1:] + heights[:, :-1]) / 2)
    sides = np.roll(triangles, 1, 1) - triangles
    sides /= np.linalg.norm(sides, axis=2, keepdims=True)
    cosines = -(sides * np.roll(sides, 1, 1)).sum(2)
    slivers = (cosines.max(1) > np.cos(np.radians(5))).mean()
    rms = np.sqrt((at_columns**2).mean())
    return Quality(len(triangles), at_columns.max(), rms, middles.max(), slivers)
