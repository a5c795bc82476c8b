"""CNV-PCC's segmentation: CBS over the genome, then each segment into pieces of equal length."""

import numpy as np
import pandas as pd

from copystep.core.pieces import divide
from copystep.core.segments import usable_bins
from copystep.core.tables import Table
from copystep.segment.cbs import mean_segments, prepared, segment_starts
from copystep.segment.settings import SegmentSettings


def segment(ratios: Table, _junctions: pd.DataFrame | None, settings: SegmentSettings) -> pd.DataFrame:
    bins = usable_bins(ratios.frame)
    values, weight = prepared(bins, "ratio", True, settings)
    after_gaps = 1 + np.flatnonzero(bins["start"].to_numpy()[1:] > bins["end"].to_numpy()[:-1])
    first = np.union1d(segment_starts(bins, values, weight, settings), after_gaps)
    return mean_segments(
        bins, divide(bins, first, settings.piece_length), bins["ratio"].to_numpy(), weight, "ratio"
    )
