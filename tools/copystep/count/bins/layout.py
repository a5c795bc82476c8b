"""Between tables and spans: where the options say to count, and the rows that come of it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import Spans
from copystep.core.genome.positions import MAX_POSITION, chrom_column, genome_positions
from copystep.count.bins import grid

BREAKPOINT_BIN_SIZE = 1000


class Plan(NamedTuple):
    """Where to count. Without `regions`, that is everywhere."""

    bin_size: int | None
    regions: Spans | None
    excluded: Spans
    targets: Spans | None
    cuts: np.ndarray | None
    targets_only: bool
    target_names: pd.DataFrame | None


def spans_of(frame: pd.DataFrame) -> Spans:
    return Spans(genome_positions(frame, "start"), genome_positions(frame, "end"))


def frame_of(genome: Genome, spans: Spans, columns: dict[str, np.ndarray]) -> pd.DataFrame:
    """The frame takes over the arrays, and turns the places into positions."""
    chrom = chrom_column(spans.start // MAX_POSITION, genome)
    start, end = (np.bitwise_and(places, MAX_POSITION - 1, out=places) for places in spans)
    return pd.DataFrame({"chrom": chrom, "start": start, "end": end} | columns, copy=False)


def require_bins(path: Path, bins: int) -> None:
    if not bins:
        raise DataError(path, "no bin is left to count in", "check --regions, --targets and --exclude")


def plan_bins(path: Path, plan: Plan, regions: Spans) -> tuple[Spans, int | None]:
    """The bins to count in and, unless they are the targets, their size."""
    require_bins(path, len(regions.start))
    if plan.targets is not None:
        targets = plan.targets.within(regions)
        require_bins(path, len(targets.start))
        return targets, None
    if plan.cuts is not None:
        size = plan.bin_size or BREAKPOINT_BIN_SIZE
        return grid.tile_between(path, regions, plan.cuts, size), size
    size = plan.bin_size or grid.finest_size(regions)
    return grid.tile(path, regions, size), size
