"""Reads our tables and users' plain ones."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from copystep.core.errors import DataError
from copystep.core.genome.builds import BUILDS
from copystep.core.genome.contigs import Genome, load_genome, natural_order
from copystep.core.genome.positions import as_categorical, on_genome, whole_positions
from copystep.core.io.columns import TEXT, column_types, read_columns, without_blanks
from copystep.core.io.delimited import find_layout, whole_lines
from copystep.core.io.inputs import CUT_OFF
from copystep.core.io.sam_header import sam_header
from copystep.core.runtime.limits import check_contigs, check_rows
from copystep.core.tables.cells import stored
from copystep.core.tables.facts import Facts
from copystep.core.tables.table import FORMAT_VERSION, Table
from copystep.core.tables.writer import InMemory, header_text

NOT_A_CONTIG = re.compile(r'[\s"\x00-\x1f]|^(total|sum)$', re.IGNORECASE)
STRUCTURAL_KEYS = ("kind", "format", "copystep", "sample", "rows", "build", "contig")


def read_table(
    path: Path,
    kinds: Sequence[str],
    numbers: Collection[str],
    *,
    only: Collection[str] | None = None,
    genome: str | None = None,
    unnamed: Sequence[str] = (),
    text: Iterable[bytes] | None = None,
) -> Table:
    """Read a table of one of `kinds`, or a user's plain table, whose kind and sample are then empty.

    Columns in `numbers` are floats and the rest text; `only` limits the columns read.
    A caller that has begun to read the file gives its `text`, as `whole_lines` cuts it.
    """
    held = held_table(path)
    pieces = iter(table_text(path) if held or text is None else text)
    last = start = next(pieces)
    layout = find_layout(path, start, unnamed)
    header = dict(layout.header)
    if "kind" in header:
        if header["kind"] not in kinds:
            raise DataError(path, f"this is a {header['kind']} table", f"give the {kinds[0]} table here")
        if header.get("format") != str(FORMAT_VERSION):
            cause = f"its format version is {header.get('format')}, and this release reads {FORMAT_VERSION}"
            raise DataError(path, cause, "upgrade copystep")
    require_columns(path, layout.names, ["chrom", "start", "end"])
    only = None if only is None else {"chrom", "start", "end", *only}
    numbers = {"start", "end", *numbers}
    if header.get("rows", "").isdecimal():
        check_rows(path, int(header["rows"][:20]))
    if held:
        frame = as_read(held.frame, column_types(path, layout, numbers, only))
    else:
        frame = read_columns(path, start, layout, numbers, only, (last := piece for piece in pieces if piece))
    if "rows" in header and (header["rows"] != str(len(frame)) or not last.endswith((b"\n", b"\r"))):
        cause = f"it does not hold the {header['rows']} whole rows that its header promises"
        raise DataError(path, cause, f"{CUT_OFF}; if you edited it, delete the ##rows line")
    if frame.columns.tolist()[:3] != (place := ["chrom", "start", "end"]):
        frame = frame[[*place, *frame.columns.drop(place)]]
    frame = whole_positions(path, frame)
    contigs = [value.rpartition(",") for key, value in layout.header if key == "contig"]
    stated = {name: size for name, _, size in contigs}
    if sam := sam_header(start[: layout.body]):
        if (frame["start"] == 0).any():
            cause = "it has the SAM header of a Picard interval list or a GATK table, but a row starts at 0"
            raise DataError(path, cause, "if its rows count from 0, remove the lines that start with @")
        frame = frame.assign(start=frame["start"] - 1)
        stated, header["sample"] = {name: str(size) for name, size in sam.lengths.items()}, sam.sample
    found = table_genome(path, frame, stated, genome)
    lines = {key: value for key, value in header.items() if key not in STRUCTURAL_KEYS and "kind" in header}
    kind, sample = header.get("kind", ""), header.get("sample", "")
    return Table(kind, sample, found, on_genome(frame, found, found), Facts.read(lines, path), path)


def held_table(path: Path) -> Table | None:
    return path.content if isinstance(path, InMemory) and isinstance(path.content, Table) else None


def table_text(path: Path) -> Iterable[bytes]:
    """Of a table in memory, only the header."""
    return [header_text(held)] if (held := held_table(path)) else whole_lines(path)


def as_read(frame: pd.DataFrame, types: pa.Schema) -> pd.DataFrame:
    """What parsing the rows' text would give."""
    columns = [
        as_words(stored(frame[name])) if kind == TEXT else stored(frame[name], nan_as_null=False).cast(kind)
        for name, kind in zip(types.names, types.types, strict=True)
    ]
    return without_blanks(pa.table(columns, types))


def as_words(cells: pa.Array) -> pa.Array:
    """Each distinct text once, in the order in which it first stands."""
    if not pa.types.is_dictionary(cells.type) or cells.null_count:
        return cells.cast(pa.string()).fill_null("NA").dictionary_encode()
    used = cells.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(
        used.indices, cells.dictionary.take(used.dictionary).cast(pa.string())
    )


def require_columns(path: Path, present: Collection[str], needed: Sequence[str]) -> None:
    if missing := [name for name in needed if name not in present]:
        raise DataError(path, f"it has no {missing[0]} column", f"its header must name {', '.join(needed)}")


def last_by_contig(frame: pd.DataFrame, column: str) -> dict[str, int]:
    contigs = (chrom := as_categorical(frame["chrom"])).categories.tolist()
    np.maximum.at(last := np.full(len(contigs), -1), chrom.codes, frame[column].to_numpy())
    return {contig: at for contig, at in zip(contigs, last.tolist(), strict=True) if at >= 0}


def table_genome(path: Path, frame: pd.DataFrame, stated: dict[str, str], named: str | None) -> Genome:
    """Contigs from the header, else from `--genome`, else from the rows themselves."""
    last_starts, last_ends = (last_by_contig(frame, column) for column in ("start", "end"))
    check_contigs(path, max(len(stated), len(last_ends)))
    if odd := [contig for contig in last_ends if NOT_A_CONTIG.search(contig)]:
        cause = f"{odd[0]!r} is not a contig name"
        raise DataError(path, cause, "remove the row, or the spaces and quotes in it")
    if unknown := [contig for contig in last_ends if stated and contig not in stated]:
        raise DataError(path, f"{unknown[0]} is not among the contigs in its header", "restore the header")
    if stated and all(size.isdecimal() and len(size) < 13 for size in stated.values()):
        genome = Genome({name: int(size) for name, size in stated.items()})
    else:
        genome = Genome(
            {name: int(last_ends.get(name, 0)) for name in stated or natural_order(last_ends)}, False
        )
    if named is None and not genome.exact and genome.named_build in BUILDS:
        named = genome.named_build
    if named is None:
        return genome
    known = load_genome(named)
    genome.check_matches(known, f"--genome {named}", path)
    if genome.exact:
        return genome
    if known.build and genome.named_build not in (None, known.build.name):
        cause = f"its contigs are named as those of {genome.named_build}, but --genome is {named}"
        raise DataError(path, cause, "give the --genome that the table was made on")
    if known.build and "23" in genome.lengths:
        raise DataError(path, f"{named} has no chromosome 23", "rename 23 to X, and 24 to Y")
    spelling = {own: contig for contig, own in known.spellings(genome).items()}
    for own, contig in spelling.items():
        # Some tools write one empty bin past the end, so only the start of the last bin must fit.
        if last_starts.get(contig, 0) > known.lengths[own] and known.is_nuclear_chromosome(own):
            cause = f"it has rows past the end of {contig}, which is {known.lengths[own]:,} bp in {named}"
            raise DataError(path, cause, "give the --genome that the table was made on")
    lengths = {spelling[own]: size for own, size in known.lengths.items() if own in spelling}
    return Genome(
        lengths | {contig: size for contig, size in genome.lengths.items() if contig not in lengths}
    )
