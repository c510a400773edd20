"""This build against the baseline, on the baseline's own sample."""

from statistics import median

from measure import BASELINE, BASELINE_SOURCE, RELEASE, against_baseline, bake_with, cores, row

RUNS = 5


def own_sample() -> None:
    sample = BASELINE_SOURCE / "fixtures" / "demo"
    pairs = [(bake_with(RELEASE, sample), bake_with(BASELINE, sample)) for _ in range(RUNS)]
    against_baseline("the sample", pairs, "0.5 or less")
    whole = median(ours.seconds for ours, _ in pairs)
    cores(sample, whole)
    dry = median(bake_with(RELEASE, sample, "--dry-run").seconds for _ in range(RUNS))
    row("its --dry-run / its bake", dry, whole, "under 0.05")
