"""Timing of whole processes and of single stages, and the table of ratios."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from statistics import median

from inputs import ROOT

RELEASE = ROOT / "target" / "release"


def medians(*jobs: Callable[[], float], runs: int = 5) -> list[float]:
    """Runs the jobs in turn, so that a busy moment weighs on all alike."""
    rounds = [[job() for job in jobs] for _ in range(runs)]
    return [median(times) for times in zip(*rounds, strict=True)]


def stage(name: str, recipe: Path, threads: int) -> tuple[float, int]:
    """The seconds and triangles of one stage, timed inside its process."""
    command = [str(RELEASE / "examples" / "stages"), name, str(recipe), str(threads)]
    seconds, triangles = subprocess.check_output(command, text=True).split()
    return float(seconds), int(triangles)


def row(work: str, top: float, bottom: float, target: str, unit: str = "s") -> None:
    figures = f"{top:.4g} / {bottom:.4g} {unit}"
    print(f"{work:<58}{figures:>28} = {top / bottom:7.3f}  ({target})", flush=True)
