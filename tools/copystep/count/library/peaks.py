"""Whether reads gather on targets that were not given."""

import numpy as np

from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import Spans
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.stats.noise import window_sums

WINDOW, LOWEST_MAPQ_SHARE = 1000, 0.8
# Many high peaks that hold much of the library, where amplifications would be few.
HIGH, FEWEST_HIGH, SHARE_IN_HIGH = 5, 10, 0.25
# Or, after a weak capture, lower ones that are narrow and common. Repeats make 0.2% of human windows so.
LOW, FEWEST_NARROW, SHARE_NARROW, BESIDE = 3, 50, 0.01, 3


def has_peaks(bins: Spans, sums: dict[str, np.ndarray], size: int, genome: Genome) -> bool:
    step = max(WINDOW // size, 1)
    reads = window_sums(sums["reads"], step)
    edges = np.searchsorted(bins.start, np.arange(len(genome.lengths) + 1) * MAX_POSITION) // step
    contigs = zip(genome.lengths, np.split(reads, edges[1:-1]), strict=True)
    is_used = np.array([part.any() and genome.is_nuclear_chromosome(name) for name, part in contigs])
    used = np.repeat(is_used, np.diff(edges))
    if not len(own := reads[used]):
        return False
    # Up to half of an assembly may be gaps, or a chromosome that the sample lacks.
    usual = np.quantile(own[:: 1 + len(own) // 10_000], 0.75)
    peaks = np.flatnonzero(used & (reads > LOW * (usual + 2)))

    # Collapsed repeats pile reads up too, but map badly.
    rows = peaks[:, None] * step + np.arange(step)
    mapq = sums["mapq"][rows].sum(axis=1) / (reads[peaks] + sums["ambiguous"][rows].sum(axis=1))
    peaks = peaks[mapq >= LOWEST_MAPQ_SHARE * sums["mapq"].sum() / (reads.sum() + sums["ambiguous"].sum())]

    high = peaks[reads[peaks] > HIGH * (usual + 1)]
    separate = np.count_nonzero(np.diff(high, prepend=-2) > 1)
    beside = np.maximum(*(reads.take(peaks + offset, mode="clip") for offset in (-BESIDE, BESIDE)))
    narrow = np.count_nonzero(beside < reads[peaks] / 2)
    is_strong = separate >= FEWEST_HIGH and reads[high].sum() > SHARE_IN_HIGH * own.sum()
    return bool(is_strong or narrow >= max(FEWEST_NARROW, SHARE_NARROW * len(own)))
