"""A reader for each kind of table. Each checks what later code relies on."""

import dataclasses
import itertools
import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.annotation.names import TARGET_NAMES
from copystep.core.errors import DataError, UsageError
from copystep.core.foreign.allele_counts import parse_allele_counts, whole_reads
from copystep.core.foreign.bin_tables import read_bins
from copystep.core.foreign.qdnaseq import BED_TRACK
from copystep.core.foreign.wig import is_wig, parse_wig
from copystep.core.foreign.wisecondorx import read_npz
from copystep.core.genome.off_target import OFF_TARGET, is_off_target
from copystep.core.genome.positions import genome_positions
from copystep.core.io.delimited import find_layout, first_entries, first_row, whole_lines
from copystep.core.io.inputs import CUT_OFF, Readable, content_pieces, read_bytes
from copystep.core.io.sam_header import sam_header
from copystep.core.stats.noise import LN2, LOWEST_RATIO, noise_weights
from copystep.core.tables.alleles import CONTROL_READS, READS, is_deep, reads_of
from copystep.core.tables.bins import (
    COUNT_COLUMNS,
    MOST_OVERLAPS,
    as_bins,
    as_counts,
    check_ranges,
    with_kinds,
)
from copystep.core.tables.posteriors import MOST_STATES, state_columns
from copystep.core.tables.reader import read_table, require_columns
from copystep.core.tables.summary import SHAPE, SUMMARY_SCHEMA, facts_in, misfit
from copystep.core.tables.table import Table

RATIO_COLUMNS = ("log2", "weight", "expected", "corrected_depth", "ratio", "panel_sd")
SEGMENT_COLUMNS = ("bins", "log2")
JUNCTION_PLACES = ("position", "mate_start", "mate_end", "mate_position")
JUNCTION_NUMBERS = (*JUNCTION_PLACES, "fragments", "split_reads", "pairs", "mapq")
CALL_NUMBERS = (
    *("score", "copy_number", "log2", "quality", "bins", "normal_copy_number", "minor_copy_number"),
    *("cell_fraction", "z", "split_reads", "pairs", "start_low", "start_high", "end_low", "end_high"),
)
JUNCTION_WORDS = {
    "type": ("DEL", "DUP", "INV", "BND"),
    "side": ("left", "right"),
    "mate_side": ("left", "right"),
}
FEWEST_SHARED_SITES = 0.01
UNNAMED = ("chrom", "start", "end")
DECIMAL = re.compile(r"\d+\.\d+([eE][-+]?\d+)?")


def read_counts(
    path: Path,
    *,
    sample: str | None = None,
    genome: str | None = None,
    text: Iterable[bytes] | None = None,
    names: bool = False,
) -> Table:
    """Counts have `reads`, `depth` or both and, if asked for and present, the `names` of the targets."""
    columns = (*COUNT_COLUMNS, "bases")
    table = read_bins(path, "counts", columns, (*columns, *TARGET_NAMES * names), sample, genome, text)
    if "bases" in table.frame:  # QDNAseq's percentage of bases that are not N
        known = table.frame.pop("bases")
        if "n_fraction" not in table.frame and known.max() == 100:
            table.frame["n_fraction"] = 1 - known / 100
    return as_counts(table, sample)


def read_ratios(
    path: Path,
    *,
    sample: str | None = None,
    genome: str | None = None,
    columns: Collection[str] | None = None,
) -> Table:
    """Ratios always come back with `log2`, `ratio` and `weight`; masked bins have NaN, NaN and 0.

    `columns` names the others to read, if the table has them. The default is all.
    """
    numbers = (*RATIO_COLUMNS, *COUNT_COLUMNS)
    only = {"log2", "ratio", "weight", OFF_TARGET, *(columns if columns is not None else (*numbers, "mask"))}
    table = as_bins(read_bins(path, "ratios", numbers, only, sample, genome), "ratios", sample)
    frame = with_kinds(table, by_depth=False).frame  # since each stage reads other columns
    if "log2" not in frame and "ratio" not in frame:
        cause = "it has no log2 or ratio column"
        raise DataError(path, cause, "give ratios, such as copystep normalize writes")
    check_ranges(table, "repair the row, or check that the column holds what its name says")
    if "ratio" in frame:
        ratio = np.where((ratio := frame["ratio"].to_numpy()) == -1, np.nan, ratio)  # some tools' unknown
        # Correction can push an empty bin a little below zero, but not many bins, or far.
        if (ratio < 0).mean() > 0.05 or (ratio < -0.5).any():
            raise DataError(path, "its ratio column has negative values", "if they are logs, name it log2")
        ratio = np.maximum(ratio, 0)
    else:
        with np.errstate(over="ignore"):
            ratio = np.exp2(frame["log2"].to_numpy())
    log2 = frame["log2"].to_numpy() if "log2" in frame else np.log2(np.maximum(ratio, LOWEST_RATIO))
    log2 = np.where(log2 == -np.inf, np.log2(LOWEST_RATIO), log2)
    usable = np.isfinite(ratio) & np.isfinite(log2)
    if table.facts and "weight" in frame:
        weight = frame["weight"].to_numpy()
    else:  # another tool's weights are not inverse variances
        weight, is_off = np.zeros(len(frame)), is_off_target(frame)
        for kind in (is_off, ~is_off):
            weight[kind] = noise_weights(np.where(usable, ratio, np.nan)[kind]) * LN2**2
    usable = usable & (weight > 0)
    if not usable.any():
        raise DataError(path, "every bin is masked or missing", "check the step that made it")
    log2, ratio = (np.where(usable, values, np.nan) for values in (log2, ratio))
    return table.holding(frame.assign(log2=log2, ratio=ratio, weight=np.where(usable, weight, 0.0)))


def read_beside(
    path: Path, kind: str, numbers: Collection[str], needed: list[str], main: Table, is_own: bool = True
) -> Table:
    """A table of the genome and, if `is_own`, the sample of `main`, in whose contig spelling it returns."""
    table = read_table(path, [kind], numbers)
    require_columns(path, table.frame.columns, needed)
    if is_own and table.sample and main.facts and not table.is_same_sample(main):
        cause = f"it is of sample {table.sample}, but {main.source} is of {main.sample}"
        raise DataError(path, cause, "give files of one sample")
    check_ranges(table, "repair the row, or make the table again")
    if len(table.frame):
        main.genome.check_matches(table.genome, path, main.source)
    return dataclasses.replace(table.on(main.genome), kind=kind, sample=main.sample)


def read_segments(path: Path, ratios: Table) -> Table:
    table = read_beside(path, "segments", SEGMENT_COLUMNS, ["chrom", "start", "end"], ratios)
    return as_bins(table, "segments", ratios.sample)


def read_junctions(path: Path, main: Table) -> pd.DataFrame:
    needed = ["chrom", "start", "end", "type", "side", "mate_chrom", "mate_side", *JUNCTION_NUMBERS]
    frame = read_beside(path, "junctions", JUNCTION_NUMBERS, needed, main).frame
    if frame[list(JUNCTION_NUMBERS)].isna().any(axis=None):
        raise DataError(path, "a junction has a missing number", "make the table again with copystep count")
    for name, words in JUNCTION_WORDS.items():
        if odd := set(frame[name].unique()) - set(words):
            raise DataError(path, f"a junction's {name} is {min(odd)!r}", f"use one of {', '.join(words)}")
    own = main.genome.lengths
    mates = [contig if contig in own else main.genome.find(contig) for contig in frame["mate_chrom"]]
    frame["mate_chrom"] = pd.Categorical(mates, categories=list(own))
    return frame.astype({name: np.int64 for name in JUNCTION_NUMBERS if name != "mapq"})


def read_calls(path: Path, main: Table) -> Table:
    return read_beside(path, "calls", CALL_NUMBERS, ["chrom", "start", "end", "type"], main)


def read_summary(path: Path) -> dict[str, Any]:
    try:
        summary = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise DataError(path, f"it is not a JSON summary ({error})", CUT_OFF) from error
    if not isinstance(summary, dict) or "schema_version" not in summary:
        raise DataError(path, "it is not a summary", "give the S.summary.json that copystep call wrote")
    if summary["schema_version"] != SUMMARY_SCHEMA:
        cause = f"its schema version is {summary['schema_version']}, and this release reads {SUMMARY_SCHEMA}"
        raise DataError(path, cause, "upgrade copystep")
    if key := misfit(summary, SHAPE):
        cause = f"its {key.strip('.')} is missing or of the wrong kind"
        raise DataError(path, cause, "make it again with copystep call")
    facts_in(summary, path)
    return summary


def read_posteriors(path: Path, ratios: Table) -> Table:
    table = read_beside(path, "posteriors", state_columns(MOST_STATES), state_columns(3), ratios)
    remedy = "make it again with copystep segment --method rjmcmc --posteriors"
    prior = table.facts.state_priors
    if not prior or not set(state_columns(len(prior))) <= set(table.frame):
        raise DataError(path, "it has no ##rjmcmc.prior line that fits its columns", remedy)
    chances = table.frame[state_columns(len(prior))].to_numpy(np.float64)
    if not (min(prior) > 0 and (chances >= 0).all() and np.allclose(chances.sum(axis=1), 1, atol=0.01)):
        raise DataError(path, "its chances are missing, negative or do not add up to 1", remedy)
    return as_bins(table, "posteriors", ratios.sample)


def read_alleles(path: Path | None, control: Path | None, main: Table) -> pd.DataFrame | None:
    """Sites as chrom, start, end and READS, and with CONTROL_READS if either file has the normal's."""
    if path is None:
        if control:
            raise UsageError("--control-alleles needs the sample's own; give --alleles")
        return None
    sites = read_sites(path, main, of_control=False)
    if control is None:
        return sites
    normal = read_sites(control, main, of_control=True)
    row = pd.Index(genome_positions(normal, "start")).get_indexer(genome_positions(sites, "start"))
    reads = reads_of(normal)
    if is_deep(*reads) and (row >= 0).sum() < FEWEST_SHARED_SITES * min(len(sites), len(normal)):
        raise DataError(control, f"it shares almost no site with {path}", "count both at the same sites")
    return sites.assign(**{name: np.append(n, 0)[row] for name, n in zip(CONTROL_READS, reads, strict=True)})


def read_sites(path: Path, main: Table, of_control: bool) -> pd.DataFrame:
    """From our table or another program's."""
    data, columns = read_bytes(path), ["chrom", "start", "end", *READS]
    if first_entries(data[:4096]).get("kind"):
        frame = whole_reads(path, read_beside(path, "alleles", READS, columns, main, not of_control).frame)
    else:
        frame = parse_allele_counts(path, data, main, of_control)
    return each_site_once(path, frame.filter([*columns, *CONTROL_READS]))


def each_site_once(path: Path, frame: pd.DataFrame) -> pd.DataFrame:
    """A site with three alleles may have two rows. Many repeats mean several samples."""
    repeated = np.diff(genome_positions(frame, "start"), prepend=-1) == 0
    if repeated.sum() > MOST_OVERLAPS * len(frame):
        cause = f"{repeated.mean():.0%} of its rows repeat a site"
        raise DataError(path, cause, "give one sample, each site once")
    return frame[~repeated].reset_index(drop=True)


def read_any_counts(path: Path, opened: Readable, form: str, sample: str | None, genome: str | None) -> Table:
    """Ours or another program's, from a file whose `form` has been told from its first bytes."""
    if form == "npz":
        return as_counts(read_npz(path, b"".join(content_pieces(path, opened)), genome), sample)
    pieces = whole_lines(path, opened)
    text = itertools.chain([data := next(pieces)], pieces)
    if is_wig(data):
        return as_counts(parse_wig(path, b"".join(text), "reads", genome), sample)
    layout = find_layout(path, data, UNNAMED)
    if layout.labels or BED_TRACK.match(data):
        return read_counts(path, sample=sample, genome=genome, text=text, names=True)
    # mosdepth writes no header, and ends a row with a depth in decimals. Whole numbers might be reads.
    row = first_row(path, data, layout)
    last = max(index for index, field in enumerate(row) if field)
    if sam_header(data):
        raise DataError(path, "this is a Picard interval list, not counts", "give it with --targets")
    if last not in (3, 4) or not DECIMAL.fullmatch(row[last]):
        cause = "it has no header, and is not a mosdepth regions file"
        raise DataError(path, cause, "add a line that names the columns, such as chrom start end reads")
    columns = (*UNNAMED, "name", "depth") if last == 4 else (*UNNAMED, "depth")
    table = read_table(path, ["counts"], ["depth"], only=columns, genome=genome, unnamed=columns, text=text)
    return as_counts(table, sample)
