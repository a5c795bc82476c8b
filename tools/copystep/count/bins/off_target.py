"""Wide bins between a capture's targets. They depend on those alone, so a kit's samples share them."""

import numpy as np

from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import Spans
from copystep.core.genome.off_target import FEWEST_OFF_TARGET, LEAST_ENRICHMENT
from copystep.core.genome.positions import MAX_POSITION
from copystep.count.alignments.records import UNPLACED
from copystep.count.bins.grid import whole_genome

WIDTH, NARROWEST = 100_000, 10_000
MARGIN = 500  # baits catch fragments this far from a target
STEP = 100  # ends lie on the grid of a base composition
FEWEST_FRAGMENTS = 10  # in a typical bin of full width


def between(targets: Spans, genome: Genome, regions: Spans) -> Spans:
    """Each gap between targets in equal parts. Those that lie wholly in `regions` are kept."""
    start, end = np.append(0, targets.end + MARGIN), np.append(targets.start - MARGIN, UNPLACED)
    chromosomes = whole_genome(genome)
    is_nuclear = np.array([genome.is_nuclear_chromosome(name) for name in genome.lengths])
    chromosomes = chromosomes.take(is_nuclear[chromosomes.start // MAX_POSITION])
    gaps = Spans(start, end).take(end > start).within(chromosomes)
    origin = gaps.start - gaps.start % MAX_POSITION
    low, high = -((origin - gaps.start) // STEP), (gaps.end - origin) // STEP
    parts = np.where((high - low) * STEP < NARROWEST, 0, np.maximum(np.round((high - low) * STEP / WIDTH), 1))
    gap = np.repeat(np.arange(len(parts)), parts := parts.astype(np.int64))
    part = np.arange(len(gap)) - (np.cumsum(parts) - parts)[gap]
    bins = Spans(
        *(origin[gap] + STEP * (low[gap] + (high - low)[gap] * at // parts[gap]) for at in (part, part + 1))
    )
    home = np.searchsorted(regions.start, bins.start, "right") - 1
    return bins.take((home >= 0) & (bins.end <= regions.end[home]))


def are_worth_keeping(bins: Spans, reads: np.ndarray, is_off: np.ndarray) -> bool:
    """Whether the library is a capture, with enough stray reads. A genome counted on targets is none."""
    density, contig = reads / (bins.end - bins.start), bins.start // MAX_POSITION
    judged = is_off & np.isin(contig, contig[reads > 0])
    if judged.sum() < FEWEST_OFF_TARGET:
        return False
    stray = np.median(density[judged])
    return bool(stray * WIDTH >= FEWEST_FRAGMENTS and np.median(density[~is_off]) >= LEAST_ENRICHMENT * stray)
