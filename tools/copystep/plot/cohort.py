"""Many samples' tables, matched by the name inside each."""

import dataclasses
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from copystep.core.errors import DataError, UsageError
from copystep.core.genome import Genome, natural_order
from copystep.core.inputs import read_start, sample_name
from copystep.core.kinds import CALL_NUMBERS, SEGMENT_COLUMNS, as_bins, read_ratios, read_summary
from copystep.core.segments import usable_bins
from copystep.core.tables import Table, on_genome, read_table, require_columns
from copystep.plot.axis import genome_axis
from copystep.plot.sample import log2_of, passing_calls
from copystep.plot.settings import PlotSettings
from copystep.plot.thinning import average, bins_per_point, find_cuts

Content = TypeVar("Content")
KIND_SUFFIX = re.compile(r"\.(segments|calls|summary\.json)(?=\.|$)")
SAMPLE_LINE = re.compile(rb"^##sample=([^\t\r\n]+)", re.MULTILINE)
POINTS_PER_SAMPLE = 3_000


@dataclass(frozen=True)
class Member:
    """`profile` holds the segments or, failing those, averaged bins."""

    name: str
    profile: Table
    calls: pd.DataFrame | None
    summary: dict[str, Any]

    @property
    def ploidy(self) -> float:
        """The normal copy number of an autosome."""
        stated = (self.summary.get("settings") or {}).get("call.ploidy")
        return float(stated) if stated and self.summary.get("assay") != "tumor" else 2.0

    def normal_share(self, spans: pd.DataFrame) -> np.ndarray:
        """The depth that the sample's sex gives each span, with the autosomes as 1."""
        genome = self.profile.genome
        usual = {"male": {"X": 0.5, "Y": 0.5}, "female": {"Y": 0.0}}.get(self.summary.get("sex") or "", {})
        share = np.ones(len(spans))
        middle = ((spans["start"] + spans["end"]) / 2).to_numpy()
        for name, own in usual.items():
            if contig := genome.find(name):
                rows = (spans["chrom"] == contig).to_numpy()
                for start, end in genome.pseudoautosomal(contig) if name == "X" else []:
                    rows = rows & ((middle < start) | (middle >= end))
                share[rows] = own
        return share


def read_cohort(settings: PlotSettings) -> list[Member]:
    """The samples in the order of their names, all on one genome."""
    segments = by_name(settings.segments, lambda path: read_spans(path, "segments", settings))
    ratios = by_name(settings.ratios, lambda path: read_points(path, settings, segments))
    calls = by_name(settings.calls, lambda path: read_spans(path, "calls", settings))
    summaries = by_name(settings.summary, read_named_summary)
    profiles = ratios | segments
    if not profiles:
        raise UsageError("a cohort needs the ratios or --segments of its samples")
    for flag, given in (("--calls", calls), ("--summary", summaries)):
        if stray := sorted(given.keys() - profiles.keys()):
            raise UsageError(f"{flag} has sample {stray[0]}, which has no ratios or segments; give them too")
        if given and (lacking := sorted(profiles.keys() - given.keys())):
            raise UsageError(f"{flag} lacks sample {lacking[0]}; give a file for every sample, or for none")
    names = sorted(profiles, key=lambda name: (re.sub(r"\d+", lambda run: run[0].zfill(20), name), name))
    genome = common_genome([profiles[name] for name in names], calls.values())

    def moved(table: Table) -> Table:
        return dataclasses.replace(table, genome=genome, frame=on_genome(table.frame, genome))

    return [
        Member(
            name,
            moved(profiles[name]),
            passing_calls(moved(calls[name])) if calls else None,
            summaries.get(name, {}),
        )
        for name in names
    ]


def by_name(paths: Iterable[Path], read: Callable[[Path], tuple[str, Content]]) -> dict[str, Content]:
    contents: dict[str, Content] = {}
    sources: dict[str, Path] = {}
    for path in paths:
        name, content = read(path)
        if name in sources:
            raise DataError(
                path, f"it is of sample {name}, as is {sources[name]}", "give each sample its own name"
            )
        contents[name], sources[name] = content, path
    return contents


def name_of(path: Path, inside: str | None) -> str:
    return sample_name(path, None, inside or sample_name(Path(KIND_SUFFIX.sub("", path.name)), None, None))


def read_spans(path: Path, kind: str, settings: PlotSettings) -> tuple[str, Table]:
    if kind == "calls":
        table = read_table(path, [kind], CALL_NUMBERS, only=["type", "filter", "log2", "copy_number"])
        require_columns(path, table.frame.columns, ["chrom", "start", "end", "type"])
        return name_of(path, table.sample), table
    table = read_table(path, [kind], SEGMENT_COLUMNS, only=SEGMENT_COLUMNS, genome=settings.genome)
    require_columns(
        path,
        table.frame.columns,
        ["chrom", "start", "end", *(SEGMENT_COLUMNS if settings.cohort_seg else ["log2"])],
    )
    table = as_bins(table, kind, name_of(path, table.sample))
    return table.sample, table


def read_points(path: Path, settings: PlotSettings, segmented: dict[str, Table]) -> tuple[str, Table]:
    """Averages the bins at once, so that memory does not grow with the cohort."""
    stated = SAMPLE_LINE.search(read_start(path)) if path.is_file() else None
    if stated and (name := stated[1].decode(errors="replace")) in segmented:
        return name, segmented[name]
    table = read_ratios(path, genome=settings.genome, columns=())
    bins = usable_bins(table.frame)
    axis = genome_axis(table.genome, bins)
    if settings.locus:  # keep every bin of the contig, or of the genome if a gene was named
        contig = table.genome.find(settings.locus) or table.genome.find(settings.locus.rpartition(":")[0])
        points = bins[bins["chrom"] == contig] if contig else bins
    else:
        size = bins_per_point(bins["weight"].to_numpy(), POINTS_PER_SAMPLE)
        points = average(axis.place(bins.assign(cut=find_cuts(bins, []))), size)
    frame = points[["chrom", "start", "end"]].assign(log2=log2_of(points["ratio"]))
    return table.sample, dataclasses.replace(table, frame=frame)


def read_named_summary(path: Path) -> tuple[str, dict[str, Any]]:
    summary = read_summary(path)
    return name_of(path, summary.get("sample")), summary


def common_genome(profiles: list[Table], others: Iterable[Table]) -> Genome:
    """Every contig of any sample, in the first's spelling. Tables of another build are refused."""
    first = next((table for table in profiles if table.genome.exact), profiles[0])
    genome = first.genome
    for table in (*profiles, *others):
        if table.genome == first.genome or table.frame.empty:
            continue
        first.genome.check_matches(table.genome, table.source, first.source)
        lengths = dict(genome.lengths)
        for contig, length in table.genome.lengths.items():
            own = genome.find(contig) or contig
            if own not in lengths or not genome.exact:
                lengths[own] = max(length, lengths.get(own, 0))
        order = lengths if genome.exact else natural_order(lengths)
        genome = Genome({contig: lengths[contig] for contig in order}, genome.exact)
    return genome
