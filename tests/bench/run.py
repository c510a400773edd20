"""Runs the benchmarks named on the command line, or all of them."""

import subprocess
import sys
from collections.abc import Callable

import baseline
import batches
import building
import engines
import growth
import looks
import measure
import meshing
import playing
import rendering
import scattering
import simplifying
import viewer
import weather
import winter
import worlds

BENCHMARKS: dict[str, Callable[[], None]] = {
    "speed": simplifying.speed,
    "vtk": meshing.against_vtk,
    "sample": batches.sample_level,
    "baseline": baseline.own_sample,
    "growth": growth.tenfold,
    "memory": growth.memory,
    "largest": growth.largest,
    "dense": meshing.against_dense,
    "edits": meshing.many_edits,
    "refusal": meshing.refusal,
    "model": meshing.model_as_solid,
    "delatin": simplifying.against_delatin,
    "caves": simplifying.with_caves,
    "sprites": rendering.against_cycles,
    "fresh": batches.second_run,
    "points": scattering.many_points,
    "script": scattering.scripted,
    "separate": looks.separate_snow,
    "close": looks.close_up,
    "view": looks.a_view,
    "sharp": building.sharp_edges,
    "structure": building.a_structure,
    "roads": building.long_roads,
    "water": playing.water,
    "route": playing.route,
    "play": playing.play_area,
    "weather": weather.all_rules,
    "storm": weather.memory,
    "engines": engines.scene_and_maps,
    "rebake": worlds.rebake,
    "changes": viewer.changes,
    "serve": viewer.serve_limits,
    "world": worlds.world,
    "winter": winter.snow_on_models,
    "pack": winter.against_the_baseline,
    "pixel": winter.pixel_art,
}

if __name__ == "__main__":
    names = sys.argv[1:] or list(BENCHMARKS)
    for name in names:
        if name not in BENCHMARKS:
            sys.exit(f"no benchmark is named {name}; choose from {', '.join(BENCHMARKS)}")
        if len(names) == 1:
            BENCHMARKS[name]()
            for (work, _), pairs in measure.PAIRS.items():
                measure.against_baseline(work, pairs, "1.05 or less")
        else:
            # A child's peak memory counts its parent's, so each starts from a small process.
            subprocess.run([sys.executable, __file__, name], check=True)
