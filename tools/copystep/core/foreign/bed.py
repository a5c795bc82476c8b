"""Regions, from BED, a Picard interval list or any of our tables."""

import itertools
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import on_genome
from copystep.core.genome.same_build import check_extent, check_stated_build
from copystep.core.io.delimited import whole_lines
from copystep.core.runtime.log import note
from copystep.core.runtime.reuse import reused
from copystep.core.tables.reader import read_table

BED_COLUMNS = ("chrom", "start", "end", "name")
ANY_KIND = ("regions", "calls", "segments", "counts", "ratios")


@reused(lambda genome, _owner, names=(): (genome.identity, names))
def read_bed(path: Path, genome: Genome, owner: Path | str, names: Collection[str] = ()) -> pd.DataFrame:
    """Sorted regions on the contigs of `owner`'s genome, with any columns of `names`. The fourth is name."""
    text = whole_lines(path)
    start = next(text)
    table = read_table(
        path, ANY_KIND, (), only=names, unnamed=BED_COLUMNS, text=itertools.chain([start], text)
    )
    frame, kept = table.frame, on_genome(table.frame, genome, table.genome)
    check_stated_build(path, start, frame, genome, owner, table.genome)
    if len(frame):
        genome.check_matches(table.genome, path, owner)
    if genome.build:
        check_extent(path, kept, genome, owner)
    if genome.exact:
        length = np.array(list(genome.lengths.values()))[kept["chrom"].cat.codes]
        kept = kept.assign(end=np.minimum(kept["end"], length))[kept["start"] < length]
        if kept.empty and len(frame):
            cause = f"its regions lie past the contig ends of {owner}"
            raise DataError(path, cause, "use files of one genome build")
    if len(kept) < len(frame):
        note(f"{path}: {len(frame) - len(kept):,} rows lie outside the contigs of {owner}, and are left out")
    return kept.reset_index(drop=True)
