"""Genes, cytobands and known regions, from the files that a user supplies."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from copystep.core.annotation import gene_spans
from copystep.core.annotation.gene_models import GeneModels
from copystep.core.annotation.names import listable
from copystep.core.errors import DataError
from copystep.core.foreign import genepred, gff
from copystep.core.foreign.transcripts import BED12_COLUMNS, Transcripts, from_rows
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
    """Sorted tables of chrom, start, end and name; `bands` also has stain. None if not given.

    `models` has the exons of the genes.
    """

    genes: pd.DataFrame | None = None
    bands: pd.DataFrame | None = None
    known: pd.DataFrame | None = None
    models: GeneModels | None = None


@reused(lambda main: main.genome.identity)
def read_annotation(options: AnnotationOptions, main: Table) -> Annotation:
    known = [read_known_regions(path, main) for path in options.known_regions]
    models = read_genes(options.genes, main) if options.genes else None
    return Annotation(
        models.spans if models else None,
        read_bands(options.cytobands, main) if options.cytobands else None,
        on_genome(pd.concat(known, ignore_index=True), main.genome) if known else None,
        models,
    )


def read_genes(path: Path, main: Table) -> GeneModels:
    text = whole_lines(path)
    first = next(text)
    transcripts: Transcripts | None
    if gff.is_gff(first):
        frame, transcripts = gff.parse_features(path, itertools.chain([first], text))
        frame, spans_of = whole_positions(path, frame), gene_spans.from_features
    else:
        data = b"".join([first, *text])
        with_header = genepred.with_header(data)
        frame = named_rows(path, with_header or data, BED12_COLUMNS)
        transcripts = from_rows(path, frame)
        spans_of = gene_spans.from_transcripts if with_header else gene_spans.from_regions
        frame = frame[[*INTERVAL, "name"]]
    check_stated_build(path, first, frame, main.genome, main.source)
    frame = frame[~frame["name"].isin(["", "."])]
    if frame.empty:
        remedy = "give GTF, GFF3, refFlat, or BED with names in the fourth column"
        raise DataError(path, "it names no gene", remedy)
    spans = on_genome(spans_of(place(path, frame, main))[[*INTERVAL, "name"]], main.genome)
    contigs = main.genome.spellings(Genome(dict.fromkeys(frame["chrom"].unique(), 0)))
    others = frame[~frame["chrom"].isin(list(contigs))].drop_duplicates("name")
    elsewhere = dict(zip(listable(others["name"]), others["chrom"], strict=True))
    return replace(GeneModels.of(spans, transcripts, main.genome), elsewhere=elsewhere)


def read_bands(path: Path, main: Table) -> pd.DataFrame:
    data = read_bytes(path)
    frame = named_rows(path, data, ["stain"]).rename(columns={"giestain": "stain"})
    frame = frame[[*INTERVAL, "name"]].assign(stain=frame["stain"].astype(str) if "stain" in frame else "")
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


def read_known_regions(path: Path, main: Table, keep_all: bool = False) -> pd.DataFrame:
    """With `keep_all`, a region that is empty or on none of the sample's contigs is an error."""
    data = read_bytes(path)
    frame = named_rows(path, data)[[*INTERVAL, "name"]]
    check_stated_build(path, data, frame, main.genome, main.source)
    frame = with_place_names(frame)
    # A short list may well lie wholly on chromosomes that this sample's tables leave out.
    kept = place(path, frame, main, may_miss=main.genome.build is not None)
    if keep_all and len(kept) < len(frame):
        lost = Counter(listable(frame["name"])) - Counter(kept["name"])
        cause = f"the region {next(iter(lost))[:40]!r} is empty, or on no contig of {main.source}"
        raise DataError(path, cause, "repair or remove its row")
    return kept


def with_place_names(frame: pd.DataFrame) -> pd.DataFrame:
    """A region with no name is called by its place."""
    where = (
        frame["chrom"].astype(str) + ":" + (frame["start"] + 1).astype(str) + "-" + frame["end"].astype(str)
    )
    return frame.assign(name=frame["name"].mask(frame["name"].isin(["", "."]), where))


def named_rows(path: Path, data: bytes, extra: Sequence[str] = ()) -> pd.DataFrame:
    """A BED-like table. The name is in a column called so, else in the fourth, before the `extra` ones."""
    frame = read_table(path, ["regions"], (), unnamed=[*INTERVAL, "name", *extra], text=[data]).frame
    others = [column for column in frame if column not in INTERVAL]
    name = next((column for column in (*NAME_COLUMNS, *others) if column in others), None)
    return frame.assign(name=frame[name].astype(str) if name else "")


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
    kept = kept.assign(name=listable(kept["name"]))
    return kept[kept["end"] > kept["start"]].reset_index(drop=True)
