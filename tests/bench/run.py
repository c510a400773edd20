"""Runs the benchmarks named on the command line, or all of them."""

import sys
from collections.abc import Callable

import batches
import growth
import meshing
import rendering
import scattering
import simplifying

BENCHMARKS: dict[str, Callable[[], None]] = {
    "speed": simplifying.speed,
    "vtk": meshing.against_vtk,
    "sample": batches.sample_level,
    "growth": growth.tenfold,
    "memory": growth.memory,
    "largest": growth.largest,
    "dense": meshing.against_dense,
    "edits": meshing.many_edits,
    "model": meshing.model_as_solid,
    "delatin": simplifying.against_delatin,
    "caves": simplifying.with_caves,
    "sprites": rendering.against_cycles,
    "fresh": batches.second_run,
    "points": scattering.many_points,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        if name not in BENCHMARKS:
            sys.exit(f"no benchmark is named {name}; choose from {', '.join(BENCHMARKS)}")
        BENCHMARKS[name]()
