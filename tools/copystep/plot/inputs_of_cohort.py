"""Reads the tables of many samples."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from copystep.core import kinds
from copystep.core.annotation.features import INTERVAL, read_annotation
from copystep.core.annotation.watch import read_watch
from copystep.core.errors import DataError, UsageError
from copystep.core.foreign.pedigree import read_pedigree
from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import merge
from copystep.core.genome.runs import usable_bins
from copystep.core.io.delimited import first_entries
from copystep.core.io.inputs import read_start, sample_name
from copystep.core.options.shared import AnnotationOptions
from copystep.core.runtime.log import note
from copystep.core.tables.bins import as_bins
from copystep.core.tables.reader import read_table, require_columns
from copystep.core.tables.table import Table
from copystep.plot.inputs import read_states
from copystep.plot.inputs_of_families import read_family_table
from copystep.plot.settings import PlotInputs
from copystep.plot.shown.axis import genome_axis
from copystep.plot.shown.cohort import Cohort
from copystep.plot.shown.families import Family, families_in
from copystep.plot.shown.members import Coverage, members_of
from copystep.plot.shown.sample import log2_of
from copystep.plot.shown.thinning import average, bins_per_point, find_cuts

KIND_SUFFIX = re.compile(r"\.(segments|calls|copy_number|summary\.json)(?=\.|$)")
POINTS_PER_SAMPLE = 3_000


def read_cohort(settings: PlotInputs, for_report: bool = False) -> Cohort:
    """The ratios of a sample with segments are read only for a report, to tell where it was measured."""
    segments = by_name(settings.segments, lambda path: read_spans(path, "segments", settings.genome))
    names, runs = settings.names_of(settings.ratios), Runs()

    def profile_in(path: Path) -> tuple[str, Table]:
        name = names.get(path) or (
            first_entries(read_start(path)).get("sample", "") if path.is_file() else ""
        )
        if name in segments and not for_report:
            return name, segments[name]
        ratios = kinds.read_ratios(path, sample=names.get(path), genome=settings.genome, columns=())
        runs.add(ratios)
        return ratios.sample, segments.get(ratios.sample) or averaged(ratios, settings.locus)

    profiles = by_name(settings.ratios, profile_in) | segments
    calls = by_name(settings.calls, lambda path: read_spans(path, "calls", settings.genome))
    summaries = by_name(settings.summary, read_named_summary)
    members = members_of(profiles, calls, summaries, by_name(settings.copy_number, read_named_states))
    main = members[0].profile
    coverages, annotation = runs.on(main.genome), read_annotation(AnnotationOptions.among(settings), main)
    return Cohort(
        [replace(member, coverage=coverages.get(member.name)) for member in members],
        annotation,
        read_families(settings, [member.name for member in members], main.genome),
        read_watch(settings.watch, annotation, main) if settings.watch and for_report else None,
    )


class Runs:
    """Keeps of the ratios only the runs of masked bins and, once for each grid, those of all bins."""

    def __init__(self) -> None:
        self.bins: dict[object, Table] = {}
        self.masked: dict[str, tuple[object, Table]] = {}

    def add(self, ratios: Table) -> None:
        frame, grid = ratios.frame, ratios.grid_identity()
        if grid not in self.bins:
            self.bins[grid] = ratios.holding(merge(frame[INTERVAL]))
        self.masked[ratios.sample] = grid, ratios.holding(merge(frame.loc[frame["weight"] == 0, INTERVAL]))

    def on(self, genome: Genome) -> dict[str, Coverage]:
        for table in self.bins.values():
            genome.check_matches(table.genome, table.source, "the segments")
        bins = {grid: table.on(genome).frame for grid, table in self.bins.items()}
        return {name: Coverage(bins[grid], own.on(genome).frame) for name, (grid, own) in self.masked.items()}


def read_families(settings: PlotInputs, names: list[str], genome: Genome) -> list[Family]:
    if not settings.pedigree:
        if settings.family_table:
            raise UsageError("--family-table needs --pedigree")
        return []
    pedigree = read_pedigree(settings.pedigree)
    table = read_family_table(settings.family_table, genome) if settings.family_table else None
    if not (families := families_in(names, pedigree, table)):
        note(f"{pedigree.source} has no child or relatives among the samples, so no family is shown")
    children = [child for family in families for child in family.parents]
    if table and (lacking := [child for child in children if child not in table.remarks]):
        remedy = "make it again with these samples and this pedigree"
        raise DataError(table.source, f"it has no row of the child {lacking[0]}", remedy)
    return families


def read_named_states(path: Path) -> tuple[str, Table]:
    table = read_states(path, "copy_number")
    return name_of(path, table.sample), table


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
        only += ["normal_copy_number", "minor_copy_number", "cell_fraction", "origin"]
        only += ["quality", "bins", "split_reads", "pairs", "exons"]
        table = read_table(path, [kind], kinds.CALL_NUMBERS, only=only)
        require_columns(path, table.frame.columns, ["chrom", "start", "end", "type"])
        return name_of(path, table.sample), table
    table = read_table(path, [kind], kinds.SEGMENT_COLUMNS, only=kinds.SEGMENT_COLUMNS, genome=genome)
    require_columns(path, table.frame.columns, ["chrom", "start", "end", "log2"])
    table = as_bins(table, kind, name_of(path, table.sample))
    return table.sample, table


def averaged(table: Table, locus: str | None) -> Table:
    """Averages the bins at once, so that memory does not grow with the cohort."""
    bins = usable_bins(table.frame)
    axis = genome_axis(table.genome, bins)
    if locus:  # keep every bin of the contig, or of the genome if a gene was named
        contig = table.genome.find(locus) or table.genome.find(locus.rpartition(":")[0])
        points = bins[bins["chrom"] == contig] if contig else bins
    else:
        size = bins_per_point(bins["weight"].to_numpy(), POINTS_PER_SAMPLE)
        points = average(axis.place(bins.assign(cut=find_cuts(bins, []))), size)
    frame = points[["chrom", "start", "end"]].assign(log2=log2_of(points["ratio"]))
    return table.holding(frame)


def read_named_summary(path: Path) -> tuple[str, dict[str, Any]]:
    summary = kinds.read_summary(path)
    return name_of(path, summary.get("sample")), summary
