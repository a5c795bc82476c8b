"""How much of a genome a table was meant to hold."""

import numpy as np
import pandas as pd

from copystep.core.genome.builds import AUTOSOMES
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import contig_slices

# The most that a person could lack, that a cell line or a man's X could, and any genome's longest gap.
LONGEST_LOSS, LONGEST_CLONAL_LOSS, LONGEST_GAP = 10_000_000, 20_000_000, 40_000_000


def is_whole_genome(bins: pd.DataFrame, genome: Genome) -> bool:
    """Whether a table was meant to be: it holds most of a human genome, or runs on from its start."""
    if not genome.build:
        return False
    length = np.array([genome.build.chromosomes[name][0] for name in AUTOSOMES])
    width, slices = (bins["end"] - bins["start"]).to_numpy(), dict(contig_slices(bins))
    held = np.array([width[slices.get(genome.find(name) or "", slice(0))].sum() for name in AUTOSOMES])
    begun = np.count_nonzero(held)
    runs_on = begun > 1 and held[:begun].all() and held[0] > length[0] / 2
    return bool(runs_on or held.sum() > length.sum() / 2)
