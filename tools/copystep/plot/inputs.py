"""Reads the tables of one sample."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from copystep.core import kinds
from copystep.core.annotation.features import INTERVAL, read_annotation
from copystep.core.annotation.watch import read_watch
from copystep.core.errors import DataError, UsageError
from copystep.core.options.shared import AnnotationOptions
from copystep.core.tables.reader import read_table, require_columns
from copystep.core.tables.states import NEUTRAL, STATES
from copystep.core.tables.table import Table
from copystep.plot.settings import PlotInputs
from copystep.plot.shown.sample import Sample, may_be_tumor, sample_of

STATE_NUMBERS = {
    "copy_number": ("copy_number", "minor", "cell_fraction", "normal_copy_number"),
    "chromosomes": (
        "copies",
        "copies_low",
        "copies_high",
        "copy_number",
        "cell_fraction",
        "normal_copy_number",
    ),
    "genes": ("copy_number", "bins"),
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
    numbers += ("cell_fraction_low", "cell_fraction_high")
    table = (
        kinds.read_beside(path, kind, numbers, needed, ratios)
        if ratios
        else read_table(path, [kind], numbers, only=needed)
    )
    require_columns(path, table.frame.columns, needed)
    state = table.frame["state"].astype(str)
    if odd := set(state) - {*STATES, "mixed", "NA", ""}:
        raise DataError(path, f"it has the state {min(odd)!r}", f"use NA or one of {', '.join(STATES)}")
    change = state.map({name: rank - NEUTRAL for rank, name in enumerate(STATES)}).astype(float)
    loh = table.frame["loh"].astype(str).str.lower() == "true" if "loh" in table.frame else False
    return table.holding(table.frame.assign(state=state, change=change, loh=loh))


def read_own_summary(path: Path, ratios: Table) -> dict[str, Any]:
    summary = kinds.read_summary(path)
    if ratios.facts and summary.get("sample") not in (None, ratios.sample):
        cause = f"it is of sample {summary['sample']}, but {ratios.source} is of {ratios.sample}"
        raise DataError(path, cause, "give files of one sample")
    return summary
