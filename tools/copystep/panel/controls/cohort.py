"""The controls on one grid, in a matrix of a row each."""

import dataclasses
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.errors import DataError, UsageError
from copystep.core.genome.positions import contig_slices
from copystep.core.genome.runs import changes, contig_codes
from copystep.core.panels.grid import fingerprint, fragments_of, on_same_genome
from copystep.core.runtime.log import Progress, note
from copystep.core.tables.facts import Facts
from copystep.core.tables.grids import COUNTING_FACTS, LADDER, regrid, typical_width
from copystep.core.tables.places import Places
from copystep.core.tables.table import Table

FRAGMENTS_PER_BIN = 50
MOST_CHOSEN_BINS = 700_000
MOST_CELLS = 400_000_000


@dataclass(frozen=True)
class Cohort:
    """`counts` is NaN where a control has no such bin. The rows are in the order of the names."""

    grid: Table
    signal: str
    names: list[str]
    sources: list[Path]
    fingerprints: list[str]
    counts: np.ndarray
    places: Places


def gather(controls: Iterator[Table], number: int, bin_size: int | None) -> Cohort:
    """One control is in memory at a time. When a coarser one turns up, the others are merged to its bins."""
    rows: list[np.ndarray] = []
    first = next(controls)
    signal = "reads" if "reads" in first.frame else "depth"
    grid = without_counts(first)
    grid = widened(grid, bin_size or size_for_depth(first, signal), bin_size is not None)
    if len(grid.frame) * number > MOST_CELLS:
        raise UsageError(f"controls times bins is over the limit of {MOST_CELLS:,}; give a larger --bin-size")
    names, paths, model = [], [], first
    with Progress("Reading controls", number) as progress:
        for control in itertools.chain([first], controls):
            control, path = on_same_genome(control, model), control.source
            model = model.knowing(control.facts | model.facts)
            paths.append(path)
            if is_tiled(control.frame) and typical_width(control.frame) > typical_width(grid.frame):
                wider = dataclasses.replace(regrid(grid, control.frame, path), source=path)
                rows = [merged_row(row, grid, wider) for row in rows]
                grid = wider
            control = regrid(control, grid.frame, grid.source)
            if "gc" in control.frame and "gc" not in grid.frame:
                grid = grid.holding(grid.frame.assign(gc=control.frame["gc"].to_numpy()))
            names.append(control.sample)
            rows.append(fragments_of(control, signal).astype(np.float32))
            progress.advance()
    rules = Facts(**{rule: getattr(model.facts, rule) for rule in COUNTING_FACTS})
    return in_name_order(dataclasses.replace(grid, facts=rules), signal, names, paths, rows)


def in_name_order(grid: Table, signal: str, names: list[str], paths: list[Path], rows: list) -> Cohort:
    """The panel must not depend on the order in which a shell or a workflow lists the files."""
    prints = [fingerprint(row) for row in rows]
    for keys, what in ((names, "the sample name"), (prints, "the very counts")):
        for index, key in enumerate(keys):
            if keys.index(key) < index and np.nansum(rows[index]) > 0:
                cause = f"it has {what} of {paths[keys.index(key)]}"
                raise DataError(paths[index], cause, "give each control once")
    order = sorted(range(len(names)), key=names.__getitem__)
    paths, prints, counts = [paths[i] for i in order], [prints[i] for i in order], [rows[i] for i in order]
    return Cohort(grid, signal, sorted(names), paths, prints, np.stack(counts), Places.of(grid))


def without_counts(counts: Table) -> Table:
    return counts.holding(counts.frame.filter(["chrom", "start", "end", "gc", "n_fraction"]))


def merged_row(row: np.ndarray, grid: Table, wider: Table) -> np.ndarray:
    counts = grid.holding(grid.frame[["chrom", "start", "end"]].assign(reads=row))
    return regrid(counts, wider.frame, wider.source).frame["reads"].to_numpy(np.float32)


def is_tiled(frame: pd.DataFrame) -> bool:
    """Whether the bins are equal windows of the genome, rather than targets."""
    width = typical_width(frame)
    on_grid = (frame["start"] % width == 0).to_numpy()
    return bool(on_grid.mean() > 0.9 and (frame["end"] - frame["start"] == width).mean() > 0.5)


def size_for_depth(counts: Table, signal: str) -> int:
    """The narrowest bins in which a control has enough fragments to show its biases."""
    fragments, width = np.nan_to_num(fragments_of(counts, signal)), typical_width(counts.frame)
    per_bin = min(fragments.mean() * 1.1, np.quantile(fragments, 0.75) + 1)
    sizes = [width, *(size for size in LADDER if size > width and size % width == 0)]
    wanted = width * max(FRAGMENTS_PER_BIN / max(per_bin, 1e-9), len(fragments) / MOST_CHOSEN_BINS)
    return next((size for size in sizes if size >= wanted), sizes[-1])


def widened(grid: Table, size: int, asked: bool) -> Table:
    frame, width = grid.frame, typical_width(grid.frame)
    if not is_tiled(frame) or size <= width:
        if asked and size != width:
            note(
                f"{grid.source}: its bins are targets or are wider than {size:,} bp, and are kept as they are"
            )
        return grid
    if size % width:
        cause = f"its bins of {width:,} bp do not nest in bins of {size:,} bp"
        raise DataError(grid.source, cause, f"give a --bin-size that is a multiple of {width:,}")
    first = changes(contig_codes(frame), frame["start"].to_numpy() // size)
    wide = frame.iloc[first][["chrom", "start"]].reset_index(drop=True)
    start = wide["start"].to_numpy() // size * size
    end = start + size
    for _, rows in contig_slices(wide):
        last = first[rows.stop] - 1 if rows.stop < len(first) else len(frame) - 1
        end[rows.stop - 1] = frame["end"].iloc[last]
    return regrid(grid, wide.assign(start=start, end=end), Path("--bin-size"))
