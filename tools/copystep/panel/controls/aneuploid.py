"""Too few controls cannot outvote an aneuploid one, but its own other chromosomes show it."""

import numpy as np

from copystep.core.errors import DataError
from copystep.core.genome.positions import contig_slices
from copystep.core.stats.noise import MAD_TO_SD
from copystep.core.tables.grids import is_tiled
from copystep.panel.controls.cohort import Cohort

FEWEST_TO_OUTVOTE, FEWEST_CONTIGS, SHORTEST_CONTIG = 3, 5, 10_000_000
CLEAR_CHANGE, CLEAR_Z = 0.35, 6.0


def refuse_lone_aneuploid(cohort: Cohort, depth: np.ndarray) -> None:
    frame, rows = cohort.grid.frame, np.flatnonzero(depth)
    if len(rows) >= FEWEST_TO_OUTVOTE or not is_tiled(frame):
        return
    width = (frame["end"] - frame["start"]).to_numpy()
    for row in rows:
        counts = cohort.counts[row]
        read = cohort.places.autosomal & (counts > 0)
        levels = {
            contig: np.median(counts[bins][read[bins]])
            for contig, bins in contig_slices(frame)
            if width[bins][read[bins]].sum() >= SHORTEST_CONTIG
        }
        if len(levels) < FEWEST_CONTIGS:
            continue
        change = np.array(list(levels.values())) / np.median(list(levels.values())) - 1
        worst = int(np.abs(change).argmax())
        if abs(change[worst]) > max(CLEAR_CHANGE, CLEAR_Z * MAD_TO_SD * np.median(np.abs(change))):
            cause = f"it looks aneuploid: {list(levels)[worst]} has {1 + change[worst]:.0%} of its depth"
            raise DataError(
                cohort.sources[row], cause, f"replace it, or give {FEWEST_TO_OUTVOTE} controls or more"
            )
