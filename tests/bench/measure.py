"""Timing of whole processes and of single stages, and the table of ratios."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from inputs import ROOT, WORK

RELEASE = ROOT / "target" / "release"


OUT = WORK / "out"


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str

    def level(self) -> Any:
        """The stats of the first level that a bake reported."""
        return json.loads(self.output)["levels"][0]


def process(*command: str | Path) -> Run:
    """Wall time and peak memory of a whole process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, f"{command} failed"
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def bake(source: Path, threads: int = 2, keep: bool = False) -> Run:
    """From the input files to files on disk, in an empty folder unless `keep`."""
    if not keep:
        shutil.rmtree(OUT, ignore_errors=True)
    options = ["-q", "--stats=json", "-j", str(threads), "-o", str(OUT)]
    return process(RELEASE / "snowbake", "bake", source, *options)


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
