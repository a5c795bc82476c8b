"""Everything that is shown of one sample."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import describe_calls
from copystep.core.annotation.features import Annotation
from copystep.core.annotation.watch import Watch
from copystep.core.errors import DataError
from copystep.core.genome.intervals import Spans, mean_over, merge
from copystep.core.genome.off_target import has_both_kinds
from copystep.core.genome.positions import MAX_POSITION, genome_positions
from copystep.core.genome.runs import bin_ranges
from copystep.core.kinds import CALL_NUMBERS
from copystep.core.tables.alleles import telling_sites
from copystep.core.tables.facts import Facts
from copystep.core.tables.grids import typical_width
from copystep.core.tables.places import Places
from copystep.core.tables.summary import facts_in, headline, scaling_purity
from copystep.core.tables.table import Table
from copystep.plot.shown.axis import Axis, genome_axis
from copystep.plot.shown.changes import with_kinds
from copystep.plot.shown.thinning import POINT_SD, PRENATAL_POINT_SD, find_cuts

CALL_TYPES = ("DEL", "DUP", "LOH")
LOWEST_LOG2 = -8.0
COPY_LINES = (0, 1, 2, 3, 4, 5, 6, 8, 12, 20, 50, 100)
MOST_MASKED_RUNS = 20_000
BINS_FROM_END, BASES_FROM_END = 3, 1_000


@dataclass(frozen=True)
class Sample:
    """`bins` are the unmasked ones, with `cut` from thinning. Segments and calls are empty if not given."""

    ratios: Table
    bins: pd.DataFrame
    segments: pd.DataFrame
    calls: pd.DataFrame
    has_calls: bool
    summary: dict[str, Any]
    facts: Facts
    annotation: Annotation
    junctions: pd.DataFrame | None
    alleles: pd.DataFrame | None
    copy_number: pd.DataFrame | None = None
    chromosomes: pd.DataFrame | None = None
    gene_table: pd.DataFrame | None = None  # a row for each of the annotation's genes
    exons: pd.DataFrame | None = None
    watch: Watch | None = None

    @property
    def name(self) -> str:
        return self.ratios.sample

    @cached_property
    def axis(self) -> Axis:
        # A cut follows the last bin of each contig, so the bins at cuts have the extent of them all.
        cut = self.bins["cut"].to_numpy()
        return genome_axis(self.ratios.genome, self.bins[cut | np.roll(cut, -1)], self.calls)

    @cached_property
    def described_calls(self) -> pd.DataFrame:
        calls = with_kinds(describe_calls(self.calls, self.annotation, self.ratios.genome), self.summary)
        breaks = np.concatenate(breakends(self.junctions)) if self.junctions is not None else np.zeros(0, int)
        start, end = (are_near(ends, breaks, self.bin_size) for ends in ends_of(calls))
        return calls.assign(is_at_junction=start | end)

    @property
    def is_tumor(self) -> bool:
        return self.summary.get("assay") == "tumor" or self.copy_number is not None

    @property
    def is_mothers(self) -> np.ndarray:
        """Which calls of a prenatal sample are the mother's own."""
        return np.asarray(self.calls.get("origin", pd.Series("", self.calls.index)) == "maternal")

    @property
    def has_failed(self) -> bool:
        return headline(self.summary)["quality_control"] == "fail" or bool(self.facts.faults)

    @cached_property
    def bin_size(self) -> float:
        return typical_width(self.bins)

    @cached_property
    def usable_bases(self) -> int:
        return int((self.bins["end"] - self.bins["start"]).sum())

    @property
    def on_targets(self) -> bool:
        """Whether most bins stand apart, as exons and probes do, with no off-target bins between them."""
        start, end = (self.ratios.frame[side].to_numpy() for side in ("start", "end"))
        return bool(2 * (start[1:] > end[:-1]).sum() > len(start)) and not has_both_kinds(self.ratios.frame)

    @property
    def cells(self) -> str:
        """What a call's cell fraction is a share of."""
        return "tumor cells" if scaling_purity(self.summary) else "cells"

    @cached_property
    def masked_bins(self) -> pd.DataFrame:
        return self.ratios.frame[self.ratios.frame["weight"] == 0]

    @cached_property
    def masked(self) -> pd.DataFrame:
        """The longest runs of masked bins."""
        runs = merge(self.masked_bins[["chrom", "start", "end"]])
        return runs.loc[(runs["end"] - runs["start"]).nlargest(MOST_MASKED_RUNS).index].sort_index()

    @cached_property
    def levels(self) -> pd.DataFrame:
        """The segments as they are drawn: with their log2, and broken off where they are masked."""
        segments = self.segments.dropna(subset="log2")
        (start, end), masked = ends_of(segments), ends_of(self.masked)
        cuts = np.unique(np.concatenate([start, end, *masked]))
        left, right = cuts[:-1], cuts[1:]
        kept = Spans(start, end).overlaps(left, right) & ~Spans(*masked).overlaps(left, right)
        parts = segments.iloc[np.searchsorted(start, left[kept], "right") - 1]
        return parts.assign(start=left[kept] % MAX_POSITION, end=right[kept] % MAX_POSITION)

    @property
    def scale_to_events(self) -> bool:
        """Not for NIPT, where the mother's own variants would flatten those of the fetus."""
        return self.summary.get("assay") != "nipt"

    @property
    def point_sd(self) -> float:
        return POINT_SD if self.scale_to_events else PRENATAL_POINT_SD

    def copy_levels(self) -> dict[int, float]:
        """The log2 ratio at which each copy number lies on an autosome, if the summary can tell."""
        neutral, assay = self.summary.get("neutral_ratio"), self.summary.get("assay")
        purity = 1.0 if assay == "germline" else scaling_purity(self.summary)
        if not neutral or not purity or assay == "nipt":
            return {}
        ratios = {copies: neutral * (1 + purity * (copies / 2 - 1)) for copies in COPY_LINES}
        return {copies: float(np.log2(ratio)) for copies, ratio in ratios.items() if ratio > 0}


def may_be_tumor(summary: dict[str, Any]) -> bool:
    return summary.get("assay") in ("tumor", None)


def is_off_diploid(summary: dict[str, Any]) -> bool:
    """Whether two copies are a gain or a loss in this tumor."""
    return summary.get("assay") == "tumor" and abs((summary.get("ploidy") or 2) - 2) > 0.5


def log2_of(ratio: np.ndarray | pd.Series) -> np.ndarray:
    return np.log2(np.maximum(np.asarray(ratio), 2**LOWEST_LOG2))


def sample_of(
    ratios: Table,
    segments: Table | None,
    calls: Table | None,
    summary: dict[str, Any],
    annotation: Annotation,
    junctions: pd.DataFrame | None,
    alleles: pd.DataFrame | None,
) -> Sample:
    frame, has_calls = ratios.frame, calls is not None
    shown = [name for name in ("chrom", "start", "end", "ratio", "weight", "panel_sd") if name in frame]
    bins = frame.loc[frame["weight"] > 0, shown].reset_index(drop=True)
    nothing = Table("", "", ratios.genome, bins.loc[[], ["chrom", "start", "end"]])
    segments, calls = segments or nothing, calls or nothing
    passing = with_levels(passing_calls(calls), bins)
    levels = with_levels(segments.frame, bins)
    if usual := summary.get("normal_x_ratio"):  # calls on X are already against it
        bins["ratio"] /= np.where(Places.of(ratios.holding(bins)).x, usual, 1)
        levels["log2"] -= np.where(Places.of(ratios.holding(levels)).x, np.log2(usual), 0)
    is_unrelated = (summary.get("control_alleles") or {}).get("same_person") is False
    return Sample(
        ratios,
        bins.assign(cut=find_cuts(bins, [segments.frame, calls.frame])),
        levels,
        passing,
        has_calls,
        summary,
        facts_in(summary) | ratios.facts | segments.facts | calls.facts,
        annotation,
        None if junctions is None else worth_showing(junctions, passing, typical_width(bins)),
        None if alleles is None else allele_fractions(alleles if is_unrelated else telling_sites(alleles)),
    )


def allele_fractions(alleles: pd.DataFrame) -> pd.DataFrame:
    """Sites with reads, and the share of those that carry the alternative allele."""
    fraction = alleles["alt_reads"] / (alleles["ref_reads"] + alleles["alt_reads"])
    return alleles[["chrom", "start", "end"]].assign(fraction=fraction).dropna().reset_index(drop=True)


def passing_calls(calls: Table) -> pd.DataFrame:
    """The calls that pass, with every column of numbers, since a user's own table may have few."""
    frame = calls.frame.reindex(columns=list(dict.fromkeys([*calls.frame, *CALL_NUMBERS])))
    frame["type"] = frame["type"].astype(str).str.upper() if "type" in frame else ""
    if unknown := sorted(set(frame["type"].unique()) - set(CALL_TYPES)):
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


def worth_showing(junctions: pd.DataFrame, calls: pd.DataFrame, bin_size: float) -> pd.DataFrame:
    """The junctions, strongest first; `at_call` says whether a breakend lies at the end of a call.

    Every library has stray chimeras, so one of a single fragment is kept only if both its ends do.
    """
    junctions = junctions.dropna(subset="mate_chrom")
    here, there = (are_near(at, np.concatenate(ends_of(calls)), bin_size) for at in breakends(junctions))
    kept = junctions.assign(at_call=here | there)[(junctions["fragments"] > 1) | (here & there)]
    return kept.sort_values(["at_call", "fragments"], ascending=False, kind="stable")


def ends_of(spans: pd.DataFrame) -> list[np.ndarray]:
    return [genome_positions(spans, side) for side in ("start", "end")]


def breakends(junctions: pd.DataFrame) -> list[np.ndarray]:
    mates = junctions.assign(chrom=junctions["mate_chrom"], position=junctions["mate_position"])
    return [genome_positions(side, "position") for side in (junctions, mates)]


def are_near(places: np.ndarray, others: np.ndarray, bin_size: float) -> np.ndarray:
    others, reach = np.sort(others), int(BINS_FROM_END * bin_size + BASES_FROM_END)
    return np.searchsorted(others, places + reach, "right") > np.searchsorted(others, places - reach)
