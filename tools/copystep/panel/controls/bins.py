"""The genome and the bins of a panel, from those of all its controls."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome, natural_order
from copystep.core.genome.off_target import OFF_TARGET, has_both_kinds, off_target_of
from copystep.core.genome.positions import genome_positions, on_genome
from copystep.core.genome.runs import changes, contig_codes
from copystep.core.tables.grids import LADDER, ends_contig, is_tiled, regrid, typical_width
from copystep.core.tables.table import Table

POOLED_FRAGMENTS = 20  # in a bin, over all the controls
MOST_CHOSEN_CELLS = 200_000_000


class Resolution(NamedTuple):
    """The fewest fragments that a typical control should have in a bin, and the most bins."""

    fragments: int
    bins: int

    def size(self, width: int, bins: int, controls: int, per_bin: float = np.inf) -> int:
        """The narrowest size that has it, for controls with `per_bin` fragments in bins of `width`."""
        thin = max(self.fragments, POOLED_FRAGMENTS / controls) / max(per_bin, 1e-9)
        wanted = width * max(thin, bins / min(self.bins, MOST_CHOSEN_CELLS / controls))
        sizes = [width, *(size for size in LADDER if size > width and size % width == 0)]
        return next((size for size in sizes if size >= wanted), sizes[-1])


# Fine bins hold a human genome at 1 kb. Coarse ones lose nothing of a faint change, which must be long.
FINE, COARSE = Resolution(5, 3_300_000), Resolution(50, 700_000)


def precedence(bins: Table) -> tuple:
    """The widest windows come first, and then the fullest table."""
    width = typical_width(bins.frame) if is_tiled(bins.frame) else 0
    return -width, -len(bins.frame), -bins.frame.shape[1], bins.sample


def joint_genome(tables: Sequence[Table]) -> Genome:
    """Every contig of any table. Stated lengths overrule those that are only the ends of rows."""
    first, *others = sorted((table.genome for table in tables), key=lambda genome: not genome.exact)
    lengths = dict(first.lengths)
    for genome in (genome for genome in others if genome != first):
        spellings = Genome(lengths.copy(), first.exact).spellings(genome)
        for contig, length in genome.lengths.items():
            name = spellings.get(contig, contig)
            if not first.exact or name not in lengths:
                lengths[name] = max(length, lengths.get(name, 0))
    if not first.exact and len(lengths) > len(first.lengths):
        lengths = {name: lengths[name] for name in natural_order(lengths)}
    return Genome(lengths, first.exact)


def joint_bins(tables: Sequence[Table]) -> Table:
    """The first table's bins, and those of the others where it has none. All are on one genome."""
    grid = tables[0]
    frame = grid.frame[["chrom", "start", "end"]]
    for other in (table.frame[["chrom", "start", "end"]] for table in tables[1:]):
        before = np.searchsorted(genome_positions(frame, "end"), genome_positions(other, "start"), "right")
        apart = before == np.searchsorted(genome_positions(frame, "start"), genome_positions(other, "end"))
        if apart.any():
            frame = on_genome(pd.concat([frame, other[apart]], ignore_index=True), grid.genome)
    for table in tables:
        if "gc" in table.frame:
            own = regrid(table, frame, grid.source).frame.drop(columns=["chrom", "start", "end"])
            frame = frame.assign(**{name: frame.get(name, own[name]).fillna(own[name]) for name in own})
    marked = [off_target_of(table.frame) for table in tables if has_both_kinds(table.frame)]
    if marked:
        starts = np.concatenate([genome_positions(bins, "start") for bins in marked])
        frame[OFF_TARGET] = np.isin(genome_positions(frame, "start"), starts).astype(np.int64)
    return grid.holding(frame)


def widened(grid: Table, size: int) -> Table:
    frame, width = grid.frame, typical_width(grid.frame)
    if size % width:
        cause = f"its bins of {width:,} bp do not nest in bins of {size:,} bp"
        raise DataError(grid.source, cause, f"give a --bin-size that is a multiple of {width:,}")
    first = changes(contig_codes(frame), frame["start"].to_numpy() // size)
    wide = frame.iloc[first][["chrom", "start"]].reset_index(drop=True)
    start = wide["start"].to_numpy() // size * size
    end = np.where(ends_contig(wide), np.maximum.reduceat(frame["end"].to_numpy(), first), start + size)
    return regrid(grid, wide.assign(start=start, end=end), Path("--bin-size"))
