"""Whether a matched control can stand for a normal genome, and is another library than the sample."""

import itertools

import numpy as np
import pandas as pd

from copystep.core.genome.off_target import covers_genome
from copystep.core.genome.runs import changes, contig_codes, contig_edges, run_means, run_sizes
from copystep.core.stats.noise import MAD_TO_SD, dispersion, neighbour_scores, running_mean
from copystep.core.stats.steps import level_starts, window_sd

# The variance between the two, as a share of what counting alone gives. Depth has no known scale.
SHARED_READS, SHARED_DEPTH = 0.6, 0.02
FEWEST_BINS, MOST_BINS = 100, 100_000
WINDOW, TARGETS_IN_WINDOW, FEWEST_WINDOWS, SHORTEST_RUN = 2_500_000, 30, 24, 4
LEAST_CHANGE, LEAST_BIAS, BLAME_Z = 0.08, 0.02, 3.5
FAINT_SHARE, ANEUPLOID_SHARE = 0.03, 0.1  # of the genome, in faint changes and in the control's own


def control_faults(
    bins: pd.DataFrame, sample: np.ndarray, control: np.ndarray, is_reads: bool, read_length: int | None
) -> list[str]:
    """`bins` are the usable ones of the autosomes, and the others are their counts."""
    if len(bins) < FEWEST_BINS:
        return []
    apart, worth = np.arange(min(len(bins), MOST_BINS)), 1.0
    if read_length:  # only bins far apart hold different long reads
        apart = changes(bins["start"].to_numpy() // (3 * read_length))[:MOST_BINS]
        worth = np.hypot(1, read_length / (bins["end"] - bins["start"]).to_numpy()[apart])
    if shares_reads(sample[apart] * worth, control[apart] * worth, is_reads and len(apart) >= FEWEST_BINS):
        return ["SameLibrary"]
    return ["AneuploidControl"] * is_aneuploid(bins, sample, control)


def shares_reads(sample: np.ndarray, control: np.ndarray, is_reads: bool) -> bool:
    """Two libraries divide a bin's reads between them by chance, at least."""
    both, share = sample + control, sample.sum() / (sample.sum() + control.sum())
    scores = neighbour_scores(sample, both * share)
    return dispersion(scores) < (1 - share) * (SHARED_READS if is_reads else SHARED_DEPTH)


def is_aneuploid(bins: pd.DataFrame, sample: np.ndarray, control: np.ndarray) -> bool:
    """Whether long changes of the ratio are the control's doing, or it has many of its own."""
    width = (bins["end"] - bins["start"]).to_numpy(np.float64)
    is_tiled, edges = covers_genome(bins), contig_edges(bins)
    size = max(round(WINDOW / np.median(width)), 1) if is_tiled else max(TARGETS_IN_WINDOW, len(bins) // 1200)
    first = np.concatenate([np.arange(low, high - size + 1, size) for low, high in itertools.pairwise(edges)])
    if len(first) < FEWEST_WINDOWS:
        return False
    rows = first[:, None] + np.arange(size)
    gc = bins["gc"].to_numpy()[rows].mean(axis=1) if "gc" in bins else np.zeros(len(first))

    def levels(counts: np.ndarray) -> np.ndarray:
        """A few deep targets or pile-ups must not speak for a window."""
        capped = np.minimum(counts, 3 * np.median(counts / width) * width)
        return without_gc(np.log((capped[rows].sum(axis=1) + 0.5) / width[rows].sum(axis=1)), gc)

    own, samples = levels(control), levels(sample)
    contigs, bias = changes(contig_codes(bins)[first]), max(MAD_TO_SD * np.median(abs(own)), LEAST_BIAS)
    places = np.column_stack([bins["start"].to_numpy()[first], bins["end"].to_numpy()[first + size - 1]])
    ratio = samples - own - np.median(samples - own)
    starts, changed = long_changes(ratio, contigs, places, LEAST_CHANGE)
    if changed.any():
        seen, due = (run_means(values, np.ones(len(own)), starts)[changed] for values in (ratio, -own))
        weight = run_sizes(starts, len(own))[changed] * seen
        # Each change, and all of them together, each with a bias of its own.
        blame = np.append(due / seen, weight @ due / (weight @ seen))
        sd = bias * np.append(1 / abs(seen), np.linalg.norm(weight) / (weight @ seen))
        is_large = np.append(abs(seen) > 1.5 * LEAST_CHANGE, (weight / seen).sum() > FAINT_SHARE * len(own))
        if (is_large & (blame > np.maximum(0.6, BLAME_Z * sd))).any():
            return True
    starts, changed = long_changes(own, contigs, places, max(LEAST_CHANGE, BLAME_Z * window_sd(own)))
    return is_tiled and bool(run_sizes(starts, len(own))[changed].sum() > ANEUPLOID_SHARE * len(own))


def without_gc(levels: np.ndarray, gc: np.ndarray) -> np.ndarray:
    """Log depths about their median. The GC of a window's surroundings biases it more than its own does."""
    terms = np.column_stack([gc**0, gc, gc**2, running_mean(gc, SHORTEST_RUN)])
    levels = levels - np.median(levels)
    levels = levels - terms @ np.linalg.lstsq(terms, levels.clip(-0.5, 0.5), rcond=None)[0]
    return levels - np.median(levels)


def long_changes(
    levels: np.ndarray, contigs: np.ndarray, places: np.ndarray, least: float
) -> tuple[np.ndarray, np.ndarray]:
    """The first window of each run of one level, and whether the run is long and off centre."""
    weight = 1 / max(window_sd(levels), LEAST_BIAS) ** 2
    parts = zip(contigs, np.split(levels, contigs[1:]), strict=True)
    starts = np.concatenate([low + level_starts(part, np.full(len(part), weight)) for low, part in parts])
    middles = np.array([np.median(run) for run in np.split(levels, starts[1:])])
    sizes = run_sizes(starts, len(levels))
    is_long = (sizes >= SHORTEST_RUN) & (
        places[starts + sizes - 1, 1] - places[starts, 0] >= SHORTEST_RUN * WINDOW
    )
    return starts, is_long & (abs(middles) > least)
