"""The default segmenter: a scan of the count likelihood at every scale, aware of waves and junctions."""

import numpy as np
import pandas as pd

from copystep.core.genome.positions import MAX_POSITION, chrom_column
from copystep.core.genome.runs import bin_ranges, usable_bins
from copystep.core.runtime.threads import map_threads
from copystep.core.stats.depth import Profile
from copystep.core.stats.noise import LOWEST_RATIO
from copystep.core.tables.table import Table
from copystep.segment.multiscale.breakends import short_events, snap
from copystep.segment.multiscale.scan import Counts, prune, split

# Low enough to keep every segment that a caller might want: noise passes about once a chromosome.
ARC_COST = 2.5
CHROMOSOMES = 24  # a scaffold pays as if it were a chromosome, or thousands of them would be cut by chance


def segment(ratios: Table, *, junctions: pd.DataFrame | None, threads: int) -> pd.DataFrame:
    bins = usable_bins(ratios.frame)
    profile = Profile(bins, ratios.facts.read_length, ratios.facts.wave_fade)
    # The widest waves can be measured only once the large events are known.
    waves = profile.waves_by_kind(find_edges(profile, profile.waves_by_kind(), threads))
    edges = find_edges(profile, waves, threads)

    start, end = profile.start[edges[:-1]], profile.end[edges[1:] - 1]
    exact: list[int] = []
    if junctions is not None and len(junctions):
        for edge, position in snap(profile, edges, junctions).items():
            start[edge] = end[edge - 1] = position
            exact.append(position)
        cuts = short_events(profile, edges, junctions, waves)
        inner = cuts[np.searchsorted(np.sort(start), cuts) > np.searchsorted(np.sort(end), cuts, "right")]
        start, end = np.sort(np.append(start, inner)), np.sort(np.append(end, inner))
        exact += inner.tolist()
    start, end = start[end > start], end[end > start]

    chrom = chrom_column(start // MAX_POSITION, ratios.genome)
    places = {"chrom": chrom, "start": start % MAX_POSITION, "end": end % MAX_POSITION}
    first, after = bin_ranges(bins, pd.DataFrame(places))
    observed, expected = profile.totals(first, after)
    expected = np.where(after > first, expected, np.nan)
    ratio = np.maximum(observed / expected, LOWEST_RATIO)
    levels = {
        "bins": after - first,
        "log2": np.log2(ratio),
        "log2_error": np.sqrt(1 / (expected * ratio) + profile.run_waves(waves, first, after)) / np.log(2),
        "junction_ends": np.isin(start, exact).astype(int) + np.isin(end, exact),
    }
    return pd.DataFrame(places | levels)[after > first]


def find_edges(profile: Profile, waves: np.ndarray, threads: int) -> np.ndarray:
    """The first bin of every segment, and the number of bins."""
    totals = profile.observed_before, profile.expected_before, profile.off_before, profile.off_expected_before
    counts, sizes = Counts(*totals, waves), np.array([kind.size for kind in profile.kinds])

    def of_contig(index: int) -> np.ndarray:
        low, high = profile.contig_edges[index : index + 2]
        off = profile.off_before[high] - profile.off_before[low]
        spans = np.maximum([high - low - off, off][: len(sizes)], sizes / CHROMOSOMES)
        return prune(counts, split(counts, low, high, spans, ARC_COST), spans, ARC_COST)

    return np.unique(np.concatenate(map_threads(of_contig, range(len(profile.contig_edges) - 1), threads)))
