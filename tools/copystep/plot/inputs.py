"""Reads the tables of one sample, or of many."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from copystep.core import kinds
from copystep.core.annotation.features import INTERVAL, read_annotation
from copystep.core.annotation.watch import read_watch
from copystep.core.errors import DataError, UsageError
from copystep.core.genome.runs import usable_bins
from copystep.core.io.delimited import first_entries
from copystep.core.io.inputs import read_start, sample_name
from copystep.core.options.shared import AnnotationOptions
from copystep.core.tables.bins import as_bins
from copystep.core.tables.reader import read_table, require_columns
from copystep.core.tables.states import NEUTRAL, STATES
from copystep.core.tables.table import Table
from copystep.plot.settings import PlotInputs
from copystep.plot.shown.axis import genome_axis
from copystep.plot.shown.cohort import Member, members_of
from copystep.plot.shown.sample import Sample, log2_of, may_be_tumor, sample_of
from copystep.plot.shown.thinning import average, bins_per_point, find_cuts

KIND_SUFFIX = re.compile(r"\.(segments|calls|copy_number|summary\.json)(?=\.|$)")
POINTS_PER_SAMPLE = 3_000
STATE_NUMBERS = {
    "copy_number": ("copy_number", "minor", "cell_fraction"),
    "chromosomes": ("copies", "copies_low", "copies_high", "copy_number", "cell_fraction"),
    "genes": ("copy_number", "called_fraction", "bins"),
}
STATE_WORDS = {
    "copy_number": ("state", "loh"),
    "chromosomes": ("arm", "state"),
    "genes": ("state", "type", "filtered_call"),
}


def read_sample(settings: PlotInputs, for_report: bool = False) -> Sample:
    columns = ["reads", "depth", "gc", "mask", "panel_sd"] if for_report else ["panel_sd"]
    ratios = kinds.read_ratios(
        settings.ratios[0], sample=settings.sample, genome=settings.genome, columns=columns
    )
    sample = sample_of(
        ratios,
        kinds.read_segments(settings.segments[0], ratios) if settings.segments else None,
        kinds.read_calls(settings.calls[0], ratios) if settings.calls else None,
        read_own_summary(settings.summary[0], ratios) if settings.summary else {},
        read_annotation(AnnotationOptions.among(settings), ratios),
        kinds.read_junctions(settings.junctions, ratios) if settings.junctions else None,
        kinds.read_alleles(settings.alleles, settings.control_alleles, ratios),
    )
    if not for_report:
        return sample
    tumor = next(iter(settings.copy_number), None) if may_be_tumor(sample.summary) else None
    arms, genes = settings.chromosomes, settings.gene_table
    return replace(
        sample,
        copy_number=read_states(tumor, "copy_number", ratios).frame if tumor else None,
        chromosomes=read_states(arms, "chromosomes", ratios).frame if arms else None,
        gene_table=read_gene_table(genes, sample) if genes else None,
        exons=read_exons(settings.exons, ratios) if settings.exons else None,
        watch=read_watch(settings.watch, sample.annotation, ratios) if settings.watch else None,
    )


def read_gene_table(path: Path, sample: Sample) -> pd.DataFrame:
    if (genes := sample.annotation.genes) is None:
        raise UsageError("--gene-table needs the --genes that it was made with")
    rows = read_states(path, "genes", sample.ratios).frame
    if not rows[INTERVAL].equals(genes[INTERVAL]):
        raise DataError(path, "its rows are not the genes of --genes", "give call and plot the same --genes")
    return rows


def read_exons(path: Path, ratios: Table) -> pd.DataFrame | None:
    """A genome's table has no rows."""
    needed = [*INTERVAL, "gene", "exon", "verdict", "reason", "copy_number"]
    rows = kinds.read_beside(path, "exons", ["copy_number"], needed, ratios).frame
    return rows[needed] if len(rows) else None


def read_states(path: Path, kind: str, ratios: Table | None = None) -> Table:
    """Its `change` runs from -2, a homozygous deletion, to 2, an amplification. NaN if unknown or mixed."""
    numbers = STATE_NUMBERS[kind]
    needed = ["chrom", "start", "end", *numbers, *STATE_WORDS[kind]]
    table = (
        kinds.read_beside(path, kind, numbers, needed, ratios)
        if ratios
        else read_table(path, [kind], numbers)
    )
    require_columns(path, table.frame.columns, needed)
    state = table.frame["state"].astype(str)
    if odd := set(state) - {*STATES, "mixed", "NA", ""}:
        raise DataError(path, f"it has the state {min(odd)!r}", f"use NA or one of {', '.join(STATES)}")
    change = state.map({name: rank - NEUTRAL for rank, name in enumerate(STATES)}).astype(float)
    loh = table.frame["loh"].astype(str).str.lower() == "true" if "loh" in table.frame else False
    return table.holding(table.frame.assign(state=state, change=change, loh=loh))


def read_named_states(path: Path) -> tuple[str, Table]:
    table = read_states(path, "copy_number")
    return name_of(path, table.sample), table


def read_own_summary(path: Path, ratios: Table) -> dict[str, Any]:
    summary = kinds.read_summary(path)
    if ratios.facts and summary.get("sample") not in (None, ratios.sample):
        cause = f"it is of sample {summary['sample']}, but {ratios.source} is of {ratios.sample}"
        raise DataError(path, cause, "give files of one sample")
    return summary


def read_cohort(settings: PlotInputs) -> tuple[list[Member], pd.DataFrame | None]:
    """The samples, and the genes."""
    segments = by_name(settings.segments, lambda path: read_spans(path, "segments", settings.genome))
    ratios = by_name(settings.ratios, lambda path: read_points(path, settings, segments))
    calls = by_name(settings.calls, lambda path: read_spans(path, "calls", settings.genome))
    summaries, states = (
        by_name(settings.summary, read_named_summary),
        by_name(settings.copy_number, read_named_states),
    )
    members = members_of(ratios | segments, calls, summaries, states)
    return members, read_annotation(AnnotationOptions.among(settings), members[0].profile).genes


def by_name[Content](
    paths: Iterable[Path], read: Callable[[Path], tuple[str, Content]]
) -> dict[str, Content]:
    contents: dict[str, Content] = {}
    sources: dict[str, Path] = {}
    for path in paths:
        name, content = read(path)
        if name in sources:
            cause = f"it is of sample {name}, as is {sources[name]}"
            raise DataError(path, cause, "give each sample its own name")
        contents[name], sources[name] = content, path
    return contents


def name_of(path: Path, inside: str | None) -> str:
    return sample_name(path, None, inside or sample_name(Path(KIND_SUFFIX.sub("", path.name)), None, None))


def read_spans(path: Path, kind: str, genome: str | None) -> tuple[str, Table]:
    if kind == "calls":
        only = ["type", "filter", "log2", "copy_number", "start_high", "end_low"]
        table = read_table(path, [kind], kinds.CALL_NUMBERS, only=only)
        require_columns(path, table.frame.columns, ["chrom", "start", "end", "type"])
        return name_of(path, table.sample), table
    table = read_table(path, [kind], kinds.SEGMENT_COLUMNS, only=kinds.SEGMENT_COLUMNS, genome=genome)
    require_columns(path, table.frame.columns, ["chrom", "start", "end", "log2"])
    table = as_bins(table, kind, name_of(path, table.sample))
    return table.sample, table


def read_points(path: Path, settings: PlotInputs, segmented: dict[str, Table]) -> tuple[str, Table]:
    """Averages the bins at once, so that memory does not grow with the cohort."""
    if path.is_file() and (name := first_entries(read_start(path)).get("sample", "")) in segmented:
        return name, segmented[name]
    table = kinds.read_ratios(path, genome=settings.genome, columns=())
    bins = usable_bins(table.frame)
    axis = genome_axis(table.genome, bins)
    if settings.locus:  # keep every bin of the contig, or of the genome if a gene was named
        contig = table.genome.find(settings.locus) or table.genome.find(settings.locus.rpartition(":")[0])
        points = bins[bins["chrom"] == contig] if contig else bins
    else:
        size = bins_per_point(bins["weight"].to_numpy(), POINTS_PER_SAMPLE)
        points = average(axis.place(bins.assign(cut=find_cuts(bins, []))), size)
    frame = points[["chrom", "start", "end"]].assign(log2=log2_of(points["ratio"]))
    return table.sample, table.holding(frame)


def read_named_summary(path: Path) -> tuple[str, dict[str, Any]]:
    summary = kinds.read_summary(path)
    return name_of(path, summary.get("sample")), summary
