"""Genes, cytobands and known regions, from the files that a user supplies."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from copystep.core.annotation import gene_spans
from copystep.core.errors import DataError
from copystep.core.foreign import genepred, gff
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import on_genome, whole_positions
from copystep.core.genome.same_build import SAME_BUILD, check_stated_build
from copystep.core.io.delimited import whole_lines
from copystep.core.io.inputs import read_bytes
from copystep.core.options.shared import AnnotationOptions
from copystep.core.runtime.reuse import reused
from copystep.core.tables.reader import read_table
from copystep.core.tables.table import Table

INTERVAL = ["chrom", "start", "end"]
NAME_COLUMNS = ("name", "names", "gene", "gene_name", "gene_symbol", "symbol", "band", "syndrome", "id")


@dataclass(frozen=True)
class Annotation:
    """Sorted tables of chrom, start, end and name; `bands` also has stain. None if not given."""

    genes: pd.DataFrame | None = None
    bands: pd.DataFrame | None = None
    known: pd.DataFrame | None = None


@reused(lambda main: main.genome.identity)
def read_annotation(options: AnnotationOptions, main: Table) -> Annotation:
    known = [read_known_regions(path, main) for path in options.known_regions]
    return Annotation(
        read_genes(options.genes, main) if options.genes else None,
        read_bands(options.cytobands, main) if options.cytobands else None,
        on_genome(pd.concat(known, ignore_index=True), main.genome) if known else None,
    )


def read_genes(path: Path, main: Table) -> pd.DataFrame:
    text = whole_lines(path)
    first = next(text)
    if gff.is_gff(first):
        frame = whole_positions(path, gff.parse_genes(path, itertools.chain([first], text)))
        spans_of = gene_spans.from_features
    else:
        data = b"".join([first, *text])
        transcripts = genepred.with_header(data)
        frame = named_rows(path, transcripts or data)
        spans_of = gene_spans.from_transcripts if transcripts else gene_spans.from_regions
    check_stated_build(path, first, frame, main.genome, main.source)
    frame = frame[~frame["name"].isin(["", "."])]
    if frame.empty:
        remedy = "give GTF, GFF3, refFlat, or BED with names in the fourth column"
        raise DataError(path, "it names no gene", remedy)
    return on_genome(spans_of(place(path, frame, main))[[*INTERVAL, "name"]], main.genome)


def read_bands(path: Path, main: Table) -> pd.DataFrame:
    data = read_bytes(path)
    frame = named_rows(path, data, extra=["stain"])
    check_stated_build(path, data, frame, main.genome, main.source)
    frame = frame[frame["name"] != ""]  # scaffolds have a row with no band
    if len(odd := frame["name"][~frame["name"].str.fullmatch(r"[\w.-]+")]):
        raise DataError(path, f"{odd.iloc[0][:40]!r} is not the name of a band", "repair the row")
    if frame.empty:
        raise DataError(path, "it names no band", "give the columns chrom, start, end, band and stain")
    # Bands tile each chromosome, so their ends are its length.
    lengths = frame.groupby("chrom", observed=True)["end"].max().to_dict()
    main.genome.check_matches(Genome(lengths), path, main.source)
    return place(path, frame, main)


def read_known_regions(path: Path, main: Table) -> pd.DataFrame:
    data = read_bytes(path)
    frame = named_rows(path, data)
    check_stated_build(path, data, frame, main.genome, main.source)
    where = (
        frame["chrom"].astype(str) + ":" + (frame["start"] + 1).astype(str) + "-" + frame["end"].astype(str)
    )
    frame = frame.assign(name=frame["name"].mask(frame["name"].isin(["", "."]), where))
    # A short list may well lie wholly on chromosomes that this sample's tables leave out.
    return place(path, frame, main, may_miss=main.genome.build is not None)


def named_rows(path: Path, data: bytes, extra: Sequence[str] = ()) -> pd.DataFrame:
    """A BED-like table. The name is in a column called so, else in the fourth."""
    frame = read_table(path, ["regions"], (), unnamed=[*INTERVAL, "name", *extra], text=[data]).frame
    others = [column for column in frame if column not in INTERVAL]
    name = next((column for column in (*NAME_COLUMNS, *others) if column in others), None)
    frame = frame.rename(columns={"giestain": "stain"})
    texts = {column: frame[column].astype(str) if column in frame else "" for column in extra}
    return frame[INTERVAL].assign(name=frame[name].astype(str) if name else "", **texts)


def place(path: Path, frame: pd.DataFrame, main: Table, may_miss: bool = False) -> pd.DataFrame:
    """The rows on the sample's contigs, with names that can stand in a list in a table's cell."""
    genome = main.genome
    kept = on_genome(frame, genome)
    if kept.empty and len(frame) and not may_miss:
        raise DataError(path, f"it shares no contig with {main.source}", SAME_BUILD)
    for contig, end in kept.groupby("chrom", observed=True)["end"].max().items():
        if genome.exact and end > genome.lengths[contig] and genome.is_nuclear_chromosome(contig):
            cause = (
                f"it reaches {contig}:{end:,}, but {contig} is {genome.lengths[contig]:,} bp in {main.source}"
            )
            raise DataError(path, cause, SAME_BUILD)
    names = kept["name"].astype(str).str.replace(r"[\x00-\x1f\x7f]", " ", regex=True)
    kept = kept.assign(name=names.str.replace(",", ";").str.replace('"', "'").str.strip())
    return kept[kept["end"] > kept["start"]].reset_index(drop=True)
