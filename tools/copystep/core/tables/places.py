"""Which bins lie on the autosomes, on X and on Y."""

from dataclasses import dataclass

import numpy as np

from copystep.core.genome.intervals import in_pseudoautosomal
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
        codes, paired = frame["chrom"].array.codes, in_pseudoautosomal(frame, genome)
        letters = np.array([genome.sex_chromosomes.get(contig, "") for contig in genome.lengths])
        on_x, on_y = (letters == "X")[codes], (letters == "Y")[codes]
        return cls(genome.autosomal[codes], on_x, on_y, on_x & ~paired, on_y & ~paired)
