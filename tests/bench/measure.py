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
# The source of the release that changes are held against. The Makefile unpacks and builds it.
BASELINE_SOURCE = ROOT / "target" / "baseline"
BASELINE = BASELINE_SOURCE / "target" / "release"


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


# With PAIRED=1, the baseline repeats each bake and stage. These are its runs and ours, by work.
PAIRS: dict[tuple[str, str], list[tuple[Run, Run]]] = {}


def paired(work: str, source: Path, job: Callable[[Path], Run]) -> Run:
    """Our run of a job, which takes the folder of a build."""
    if not os.environ.get("PAIRED"):
        return job(RELEASE)
    # A benchmark may write several recipes under one name.
    contents = source.read_text() if source.is_file() else str(len(list(source.iterdir())))
    pairs = PAIRS.setdefault((work, contents), [])
    # They take turns to go first.
    runs = {build: job(build) for build in (RELEASE, BASELINE)[:: -1 if len(pairs) % 2 else 1]}
    pairs.append((runs[RELEASE], runs[BASELINE]))
    return runs[RELEASE]


def bake_with(build: Path, source: Path, *options: str, keep: bool = False) -> Run:
    """From the input files to files on disk, in an empty folder unless `keep`."""
    out = OUT if build == RELEASE else WORK / "out-baseline"
    if not keep:
        shutil.rmtree(out, ignore_errors=True)
    return process(build / "snowbake", "bake", source, "-q", "--stats=json", "-o", out, *options)


def bake(source: Path, threads: int = 2, keep: bool = False) -> Run:
    work = f"{'rebake' if keep else 'bake'} {source.name}, -j {threads}"
    return paired(work, source, lambda by: bake_with(by, source, "-j", str(threads), keep=keep))


def medians(*jobs: Callable[[], float], runs: int = 5) -> list[float]:
    """Runs the jobs in turn, so that a busy moment weighs on all alike."""
    rounds = [[job() for job in jobs] for _ in range(runs)]
    return [median(times) for times in zip(*rounds, strict=True)]


def stage(name: str, recipe: Path, threads: int) -> tuple[float, int]:
    """The seconds and triangles of one stage, timed inside its process."""

    def job(build: Path) -> Run:
        run = process(build / "examples" / "stages", name, recipe, str(threads))
        seconds, triangles = run.output.split()
        return Run(float(seconds), run.megabytes, triangles)

    run = paired(f"{name} {recipe.name}, -j {threads}", recipe, job)
    return run.seconds, int(run.output)


def row(work: str, top: float, bottom: float, target: str, unit: str = "s") -> None:
    figures = f"{top:.4g} / {bottom:.4g} {unit}"
    print(f"{work:<58}{figures:>28} = {top / bottom:7.3f}  ({target})", flush=True)


def cores(source: Path, two: float) -> None:
    """A row for one bake on one thread, against the seconds that it takes on two."""
    row("  one thread / two", bake(source, 1).seconds, two, "1.8 or more")


def against_baseline(work: str, pairs: list[tuple[Run, Run]], target: str) -> None:
    """Two rows from pairs of our run and the baseline's: the median time, and the median memory."""
    sides = list(zip(*pairs, strict=True))
    ours, theirs = (median(run.seconds for run in runs) for runs in sides)
    row(f"{work} / the baseline's", ours, theirs, target)
    ours, theirs = (median(run.megabytes for run in runs) for runs in sides)
    row("  memory", ours, theirs, "1.1 or less", "MiB")
