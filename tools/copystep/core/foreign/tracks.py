"""Values along the genome, from WIG or bedGraph."""

from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.foreign.wig import is_wig, parse_wig
from copystep.core.genome.intervals import integrate
from copystep.core.genome.positions import on_genome
from copystep.core.genome.same_build import check_extent, check_stated_build
from copystep.core.io.inputs import read_bytes
from copystep.core.runtime.reuse import reused
from copystep.core.tables.bins import as_bins, as_fraction
from copystep.core.tables.reader import read_table
from copystep.core.tables.table import Table


@reused(lambda name, bins: (name, bins.grid_identity()))
def read_share_track(path: Path, name: str, bins: Table) -> np.ndarray:
    """The mean in each bin of a track of shares, such as `gc`, on any grid. NaN where it has no value."""
    data = read_bytes(path)
    if is_wig(data):
        track = parse_wig(path, data, name)
    else:
        unnamed = ("chrom", "start", "end", name)
        track = read_table(
            path, ["counts"], [name, "value"], only=[name, "value"], unnamed=unnamed, text=[data]
        )
    frame = as_bins(track, "track", "track").frame.rename(
        columns={} if name in track.frame else {"value": name}
    )
    if name not in frame:
        raise DataError(path, f"it has no {name} or value column", "give a WIG or bedGraph track")
    bins.genome.check_matches(track.genome, path, bins.source)
    check_stated_build(path, data, frame, bins.genome, bins.source, track.genome)
    frame = frame.assign(**{name: as_fraction(path, name, frame[name].to_numpy())})
    frame = on_genome(frame, bins.genome, track.genome)
    check_extent(path, frame, bins.genome, bins.source)
    frame = frame.dropna()
    bases = integrate(bins.frame, frame)
    return integrate(bins.frame, frame, frame[name].to_numpy()) / np.where(bases > 0.5, bases, np.nan)
