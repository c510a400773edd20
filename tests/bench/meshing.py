"""Evaluating and meshing at full detail."""

import subprocess
import sys
import time
from pathlib import Path

import inputs
from measure import OUT, RELEASE, bake, medians, process, row, stage


def full_detail() -> Path:
    """1024 x 256 x 1024 cells, with snow and a tunnel."""
    return inputs.recipe(
        "full",
        heightmap=inputs.heightmap(1025),
        snow=inputs.snow(1025),
        volume=[inputs.tunnel(1025)],
        mesh={"max_error": 0, "textures": False},
        sprites=False,
        maps=False,
    )


def against_vtk() -> None:
    recipe = full_detail()
    peers = [
        process(sys.executable, Path(__file__).with_name("peer_vtk.py"), recipe) for _ in range(3)
    ]
    peer = sorted(peers, key=lambda run: float(run.output.split()[0]))[1]
    (seconds, triangles), own = peer.output.split(), bake(recipe)
    assert abs(own.level()["triangles"] / int(triangles) - 1) < 0.01, "they did different work"
    two, one = medians(lambda: bake(recipe).seconds, lambda: bake(recipe, 1).seconds)
    row("NumPy and VTK / snowbake, full detail", float(seconds), two, "4 or more")
    row("  memory, snowbake / NumPy and VTK", own.megabytes, peer.megabytes, "0.25 or less", "MiB")
    row("  one thread / two", one, two, "1.8 or more")


def against_dense() -> None:
    recipe = full_detail()
    dense, triangles = stage("dense", recipe, 1)
    assert abs(stage("mesh", recipe, 1)[1] / triangles - 1) < 1e-3, "they did different work"
    # Runs this short are noisy, so there are many.
    one, two = medians(
        lambda: stage("mesh", recipe, 1)[0], lambda: stage("mesh", recipe, 2)[0], runs=21
    )
    row(f"dense isomesh / one thread, {triangles:,} triangles", dense, one, "40 or more")
    row("one thread / two", one, two, "1.8 or more")


def many_edits() -> None:
    keys = {
        "heightmap": inputs.heightmap(1025),
        "snow": inputs.snow(1025),
        "mesh": {"max_error": 0},
    }
    some = inputs.recipe("edits", volume=inputs.boulders(1000, 1025), **keys)
    none = inputs.recipe("no-edits", **keys)
    edited, plain = medians(lambda: stage("mesh", some, 1)[0], lambda: stage("mesh", none, 1)[0])
    row("1,000 small edits / none, meshing 1025²", edited, plain, "2.5 or less")
    row("  one thread / two", edited, stage("mesh", some, 2)[0], "1.8 or more")


def model_as_solid() -> None:
    keys = {"snow": {"depth": 0.5}, "sprites": False, "maps": False}
    ground = inputs.recipe("ground", heightmap=inputs.heightmap(2049), **keys)
    model = inputs.recipe("model", volume=[{"add": {"model": inputs.knobbly_ring()}}], **keys)
    solid, flat = medians(lambda: bake(model).seconds, lambda: bake(ground).seconds, runs=3)
    row("50,000-triangle model / 2049² map, meshes", solid, flat, "1 or less")


def refusal() -> None:
    rough = {"roughen": {"amplitude": 0.5, "wavelength": 3}}
    volume = [edit | rough for edit in inputs.boulders(200_000, 1025)]
    recipe = inputs.recipe("refused", heightmap=inputs.heightmap(1025), volume=volume)

    def seconds() -> float:
        start = time.perf_counter()
        run = subprocess.run(
            [RELEASE / "snowbake", "bake", recipe, "-o", OUT], capture_output=True, check=False
        )
        assert b"past 100000 edits" in run.stderr
        return time.perf_counter() - start

    print(f"200,000 roughened edits are refused in {medians(seconds)[0]:.2f} s")
