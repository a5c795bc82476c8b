"""Rows with a contig, a start and an end, kept in the order of a genome."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome

MAX_POSITION = 2**40


def chrom_column(codes: np.ndarray, genome: Genome) -> pd.Categorical:
    """The chrom column for contigs given by their index in the genome."""
    return pd.Categorical.from_codes(codes, dtype=contig_type(tuple(genome.lengths)))


@lru_cache(4)
def contig_type(contigs: tuple[str, ...]) -> pd.CategoricalDtype:
    """Kept, since making one takes longer than most work on a gene panel's table."""
    return pd.CategoricalDtype(list(contigs))


def as_categorical(column: pd.Series) -> pd.Categorical:
    return values if isinstance(values := column.array, pd.Categorical) else pd.Categorical(values)


def widths(frame: pd.DataFrame) -> np.ndarray:
    return frame["end"].to_numpy() - frame["start"].to_numpy()


def contig_slices(frame: pd.DataFrame) -> Iterator[tuple[str, slice]]:
    """Each contig that has rows, with the positions of those rows."""
    contigs = (chrom := frame["chrom"].array).categories.tolist()
    edges = np.searchsorted(chrom.codes, np.arange(len(contigs) + 1))
    for index in np.flatnonzero(np.diff(edges)):
        yield contigs[index], slice(int(edges[index]), int(edges[index + 1]))


def whole_positions(path: Path, frame: pd.DataFrame) -> pd.DataFrame:
    start, end = frame["start"].to_numpy(), frame["end"].to_numpy()
    good = (start >= 0) & (end >= start) & (end < MAX_POSITION)
    good &= (start == np.floor(start)) & (end == np.floor(end))
    good &= np.asarray(frame["chrom"].array != "")
    if not good.all():
        row = frame.iloc[int(np.argmin(good))]
        cause = f"{row['chrom']}:{row['start']:.12g}-{row['end']:.12g} is not an interval"
        raise DataError(path, cause, "each row needs a contig and whole numbers with 0 <= start <= end")
    return frame.assign(start=start.astype(np.int64), end=end.astype(np.int64))


def on_genome(frame: pd.DataFrame, genome: Genome, source: Genome | None = None) -> pd.DataFrame:
    """The rows on the genome's contigs, in its spelling and order. `source` is the rows' own genome."""
    index = {contig: number for number, contig in enumerate(genome.lengths)}
    chrom = as_categorical(frame["chrom"])
    names = given = chrom.categories.tolist()
    if source != genome and (source or names != list(index)):
        spellings = genome.spellings(Genome(dict.fromkeys(names, 0) | (source.lengths if source else {})))
        names = [spellings.get(name) for name in names]
    lookup = np.array([index.get(name, -1) for name in names], np.int64)
    codes = lookup[chrom.codes]
    if not (given == names == list(index) and frame["chrom"].dtype == "category"):
        frame = frame.assign(chrom=chrom_column(codes, genome))
    key = genome_positions(frame, "start")
    if (codes >= 0).all() and (np.diff(key) >= 0).all():
        return frame.copy(deep=False)
    order = np.lexsort((frame["end"].to_numpy(), key))
    return frame.iloc[order[codes[order] >= 0]].reset_index(drop=True)


def genome_positions(frame: pd.DataFrame, column: str) -> np.ndarray:
    """Positions on one axis for all contigs, so that a single search or sort serves a whole table."""
    positions = np.multiply(frame["chrom"].array.codes, MAX_POSITION, dtype=np.int64)
    positions += frame[column].to_numpy(np.int64)
    return positions
