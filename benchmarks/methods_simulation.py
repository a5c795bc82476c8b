"""Simulated counts with planted events, and the papers' measures of accuracy."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv

CELL = 10  # bases; reads start and end on this grid
SPACING = 30_000


@dataclass(frozen=True)
class Library:
    length: int
    read: int
    insert: int
    gc_width: float  # of a bell-shaped GC bias; infinite for none


def plant(library: Library, events: list[tuple[int, int]], rng: np.random.Generator) -> pd.DataFrame:
    """Events, given as size and copy number, in random order at random places."""
    size, copies = rng.permutation(events).T
    free = library.length - size.sum() - SPACING * (len(size) + 1)
    end = np.sort(rng.integers(0, free, len(size))) + np.cumsum(size + SPACING)
    kind = np.where(copies < 2, "DEL", "DUP")
    return pd.DataFrame({"chrom": "1", "start": end - size, "end": end, "type": kind, "copy_number": copies})


def gc_content(library: Library) -> np.ndarray:
    """GC in each cell: 41% on average, with swings over 1 kb and over 100 kb."""
    rng, place = np.random.default_rng(0), np.arange(library.length // CELL) * CELL
    knots = [np.arange(0, library.length + step, step) for step in (1000, 100_000)]
    return 0.41 + sum(np.interp(place, at, rng.normal(0, 0.045, len(at))) for at in knots)


def sequence(
    library: Library,
    gc: np.ndarray,
    truth: pd.DataFrame,
    depth: float,
    purity: float,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Counts in 100 bp bins. Each fragment adds its two reads' bases to the depth."""
    rate = np.exp(-0.5 * ((gc - 0.43) / library.gc_width) ** 2)
    rate *= depth * CELL / (2 * library.read) / rate.mean()
    for event in truth.itertuples():
        rate[event.start // CELL : event.end // CELL] *= 1 + purity * (event.copy_number / 2 - 1)
    middles = np.repeat(np.arange(len(gc)), rng.poisson(rate))
    half = np.rint(rng.normal(library.insert, library.insert / 10, len(middles)) / CELL / 2).astype(int)
    starts = np.concatenate([middles - half, middles + half - library.read // CELL]) % len(gc)
    steps = np.bincount(starts, minlength=len(gc))
    steps[library.read // CELL :] -= steps[: -(library.read // CELL)].copy()
    start = np.arange(0, library.length, 100)
    per_cell = {"reads": np.bincount(middles, minlength=len(gc)) * 10, "depth": np.cumsum(steps), "gc": gc}
    columns = {name: values.reshape(-1, 10).mean(axis=1) for name, values in per_cell.items()}
    return pd.DataFrame({"chrom": 1, "start": start, "end": start + 100, **columns})


def in_bins(counts: pd.DataFrame, size: int) -> pd.DataFrame:
    cells = {name: counts[name].to_numpy().reshape(-1, size // 100) for name in ("reads", "depth", "gc")}
    start = np.arange(len(cells["gc"])) * size
    means = {name: cells[name].mean(axis=1).round(4) for name in ("depth", "gc")}
    return pd.DataFrame(
        {"chrom": 1, "start": start, "end": start + size, "reads": cells["reads"].sum(axis=1), **means}
    )


def save(table: pd.DataFrame, path: Path, append: bool = False) -> None:
    with path.open("ab" if append else "wb") as file:
        style = pyarrow.csv.WriteOptions(include_header=not append, delimiter="\t")
        pyarrow.csv.write_csv(pyarrow.Table.from_pandas(table, preserve_index=False), file, style)


def shared_bases(truth: pd.DataFrame, calls: pd.DataFrame) -> np.ndarray:
    """Events by calls: the bases that they share, if they are of one type."""
    pairs = truth.merge(calls, how="cross")
    bases = np.minimum(pairs["end_x"], pairs["end_y"]) - np.maximum(pairs["start_x"], pairs["start_y"])
    alike = (pairs["chrom_x"] == pairs["chrom_y"]) & (pairs["type_x"] == pairs["type_y"])
    return (bases.clip(lower=0) * alike).to_numpy(np.int64).reshape(len(truth), len(calls))


def f1(truth: pd.DataFrame, calls: pd.DataFrame, overlap: float) -> float:
    """An event is found by a call that shares over `overlap` of both. A second call on it is false."""
    longer = np.maximum.outer(*((table["end"] - table["start"]).to_numpy() for table in (truth, calls)))
    hits = shared_bases(truth, calls) > overlap * longer
    return 2 * min(hits.any(axis=0).sum(), hits.any(axis=1).sum()) / (len(truth) + len(calls))


def base_accuracy(truth: pd.DataFrame, calls: pd.DataFrame, length: int) -> float:
    """The percentage of bases that are rightly a loss, a gain or neither."""
    signs = np.zeros((2, length // CELL), np.int8)
    for sign, table in zip(signs, (truth, calls), strict=True):
        for event in table.itertuples():
            sign[event.start // CELL : event.end // CELL] = 1 if event.type == "DUP" else -1
    return 100 * float(np.mean(signs[0] == signs[1]))
