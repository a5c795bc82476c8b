"""Everything that is shown of one sample."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.allele_table import read_alleles
from copystep.core.annotation import Annotation, overlap_pairs, read_annotation
from copystep.core.errors import DataError, UsageError
from copystep.core.handover import mean_over
from copystep.core.intervals import merge
from copystep.core.kinds import (
    CALL_NUMBERS,
    read_calls,
    read_junctions,
    read_ratios,
    read_segments,
    read_summary,
)
from copystep.core.segments import bin_ranges
from copystep.core.tables import Table
from copystep.plot.axis import Axis, genome_axis
from copystep.plot.settings import PlotSettings
from copystep.plot.thinning import find_cuts

CALL_TYPES = ("DEL", "DUP", "LOH")
LOWEST_LOG2 = -8.0
COPY_LINES = (0, 1, 2, 3, 4, 5, 6, 8, 12, 20, 50, 100)
SAME_EVENT = 0.7  # the share of each other that a junction and its call cover
MOST_MASKED_RUNS = 20_000


@dataclass(frozen=True)
class Sample:
    """`bins` are the unmasked ones, with `cut` from thinning. Segments and calls are empty if not given."""

    ratios: Table
    bins: pd.DataFrame
    segments: pd.DataFrame
    calls: pd.DataFrame
    has_calls: bool
    summary: dict[str, Any]
    settings: dict[str, str]
    annotation: Annotation
    junctions: pd.DataFrame | None
    alleles: pd.DataFrame | None

    @property
    def name(self) -> str:
        return self.ratios.sample

    @cached_property
    def axis(self) -> Axis:
        ends = ["chrom", "start", "end"]
        return genome_axis(self.ratios.genome, pd.concat([self.bins[ends], self.calls[ends]]))

    @cached_property
    def masked(self) -> pd.DataFrame:
        """The longest runs of masked bins."""
        frame = self.ratios.frame
        runs = merge(frame.loc[frame["weight"] == 0, ["chrom", "start", "end"]])
        return runs.loc[(runs["end"] - runs["start"]).nlargest(MOST_MASKED_RUNS).index].sort_index()

    @property
    def scale_to_events(self) -> bool:
        """Not for NIPT, where the mother's own variants would flatten those of the fetus."""
        return self.summary.get("assay") != "nipt"

    def copy_levels(self) -> dict[int, float]:
        """The log2 ratio at which each copy number lies on an autosome, if the summary can tell."""
        neutral, assay = self.summary.get("neutral_ratio"), self.summary.get("assay")
        purity = 1.0 if assay == "germline" else self.summary.get("purity")
        if not neutral or not purity or assay == "nipt":
            return {}
        ratios = {copies: neutral * (1 + purity * (copies / 2 - 1)) for copies in COPY_LINES}
        return {copies: float(np.log2(ratio)) for copies, ratio in ratios.items() if ratio > 0}


def log2_of(ratio: np.ndarray | pd.Series) -> np.ndarray:
    return np.log2(np.maximum(np.asarray(ratio), 2**LOWEST_LOG2))


def read_sample(settings: PlotSettings) -> Sample:
    if not settings.ratios:
        raise UsageError("one sample's figure and report need its ratios; give them first, or add --cohort")
    columns = ["reads", "depth", "gc", "mask", "panel_sd"] if settings.report else ["panel_sd"]
    ratios = read_ratios(settings.ratios[0], sample=settings.sample, genome=settings.genome, columns=columns)
    frame = ratios.frame
    shown = [name for name in ("chrom", "start", "end", "ratio", "weight", "panel_sd") if name in frame]
    bins = frame.loc[frame["weight"] > 0, shown].reset_index(drop=True)
    nothing = Table("", "", ratios.genome, bins.loc[[], ["chrom", "start", "end"]])
    segments = read_segments(settings.segments[0], ratios) if settings.segments else nothing
    calls = read_calls(settings.calls[0], ratios) if settings.calls else nothing
    summary = read_own_summary(settings.summary[0], ratios) if settings.summary else {}
    return Sample(
        ratios,
        bins.assign(cut=find_cuts(bins, [segments.frame, calls.frame])),
        with_levels(segments.frame, bins),
        with_levels(passing_calls(calls), bins),
        bool(settings.calls),
        summary,
        ratios.notes | segments.notes | calls.notes,
        read_annotation(settings, ratios),
        junction_spans(read_junctions(settings.junctions, ratios), calls.frame)
        if settings.junctions
        else None,
        read_allele_fractions(settings.alleles, ratios) if settings.alleles else None,
    )


def passing_calls(calls: Table) -> pd.DataFrame:
    """The calls that pass, with every column of numbers, since a user's own table may have few."""
    frame = calls.frame.assign(**{name: np.nan for name in CALL_NUMBERS if name not in calls.frame})
    frame["type"] = frame["type"].astype(str).str.upper() if "type" in frame else ""
    if unknown := sorted(set(frame["type"]) - set(CALL_TYPES)):
        raise DataError(calls.source, f"it has a call of type {unknown[0]!r}", "use DEL, DUP or LOH")
    if "filter" in frame:
        frame = frame[frame["filter"].isin(["PASS", "."])]
    return frame[frame["end"] > frame["start"]].reset_index(drop=True)


def with_levels(spans: pd.DataFrame, bins: pd.DataFrame) -> pd.DataFrame:
    """Fill in `log2` and `bins` from the ratios where a table lacks them."""
    spans = spans.assign(**{name: np.nan for name in ("log2", "bins") if name not in spans})
    if spans[["log2", "bins"]].isna().any(axis=None):
        first, after = bin_ranges(bins, spans)
        found = pd.DataFrame({"log2": log2_of(mean_over(spans, bins, "ratio")), "bins": after - first})
        spans = spans.fillna(found)
    return spans.assign(log2=spans["log2"].clip(LOWEST_LOG2, -2 * LOWEST_LOG2))


def junction_spans(junctions: pd.DataFrame, calls: pd.DataFrame) -> pd.DataFrame:
    """The junctions within one contig, as intervals from one breakend to the other.

    Every library has stray chimeras, so one of a single fragment is kept only if it matches a call.
    """
    within = junctions[junctions["chrom"] == junctions["mate_chrom"]]
    spans = within.assign(start=within["position"], end=within["mate_position"])
    rows, others, shared = overlap_pairs(spans, calls)
    span_size, call_size = ((frame["end"] - frame["start"]).to_numpy() for frame in (spans, calls))
    matching = rows[shared > SAME_EVENT * np.maximum(span_size[rows], call_size[others])]
    return spans[(spans["fragments"] > 1) | np.isin(np.arange(len(spans)), matching)]


def read_own_summary(path: Path, ratios: Table) -> dict[str, Any]:
    summary = read_summary(path)
    if ratios.notes and summary.get("sample") not in (None, ratios.sample):
        cause = f"it is of sample {summary['sample']}, but {ratios.source} is of {ratios.sample}"
        raise DataError(path, cause, "give files of one sample")
    return summary


def read_allele_fractions(path: Path, ratios: Table) -> pd.DataFrame:
    """Sites with reads, and the share of those that carry the alternative allele."""
    frame = read_alleles(path, ratios)
    frame = frame[frame["ref_reads"] + frame["alt_reads"] > 0]
    fraction = frame["alt_reads"] / (frame["ref_reads"] + frame["alt_reads"])
    return frame[["chrom", "start", "end"]].assign(fraction=fraction).reset_index(drop=True)
