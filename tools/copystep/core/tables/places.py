"""Which bins lie on the autosomes, on X and on Y, and whether they tile the genome."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.core.genome.intervals import in_pseudoautosomal
from copystep.core.genome.off_target import has_both_kinds
from copystep.core.tables.table import Table


@dataclass(frozen=True)
class Places:
    """Which bins lie where. `x` and `y` leave out the pseudoautosomal regions of a known build."""

    autosomal: np.ndarray
    on_x: np.ndarray
    on_y: np.ndarray
    x: np.ndarray
    y: np.ndarray

    @classmethod
    def of(cls, table: Table) -> Places:
        frame, genome = table.frame, table.genome
        codes, paired = frame["chrom"].cat.codes.to_numpy(), in_pseudoautosomal(frame, genome)
        letters = np.array([genome.sex_chromosomes.get(contig, "") for contig in genome.lengths])
        on_x, on_y = (letters == "X")[codes], (letters == "Y")[codes]
        return cls(genome.autosomal[codes], on_x, on_y, on_x & ~paired, on_y & ~paired)


def covers_genome(bins: pd.DataFrame) -> bool:
    """Whether the bins stand for most of the bases between them, as targets and probes do not."""
    if has_both_kinds(bins):
        return False
    start, end = bins["start"].to_numpy(), bins["end"].to_numpy()
    width, gap = end - start, start[1:] - end[:-1]
    return bool(np.mean(np.append(gap == 0, True)) > 0.5 and width.sum() > 0.2 * gap[gap > 0].sum())
