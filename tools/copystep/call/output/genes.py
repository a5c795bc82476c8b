"""The gene table: each gene's copy number, from its own bins and the calls that really cover it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from copystep.call.evidence.sample import Evidence
from copystep.call.posterior.lattice import CHANGED_MISFIT, Measured, Mixture
from copystep.call.posterior.states import PLAIN_STEP
from copystep.call.posterior.stretches import measure
from copystep.core.annotation.describe import gene_overlaps, strongest, strongest_call
from copystep.core.foreign.spreadsheets import as_text_cell
from copystep.core.genome.intervals import covered_share, mean_over
from copystep.core.genome.positions import genome_positions
from copystep.core.genome.runs import bin_ranges
from copystep.core.stats.noise import LOWEST_RATIO
from copystep.core.tables.summary import facts_in

SURE_LOG_ODDS = 3.0
MOST_OF_A_COPY = 0.75


@dataclass(frozen=True)
class OwnBins:
    """The usable bins whose middles lie in each span or, if there are none, the one that it touches."""

    first: np.ndarray
    after: np.ndarray
    measured: Measured

    @classmethod
    def of(cls, spans: pd.DataFrame, evidence: Evidence) -> OwnBins:
        profile = evidence.profile
        first, after = bin_ranges(evidence.bins, spans)
        low, high = (profile.place(genome_positions(spans, end)) for end in ("start", "end"))
        is_small = (after == first) & (high > low)
        first = np.where(is_small, ((low + high) / 2).astype(int), first)
        after = np.where(is_small, first + 1, after)
        # A span with no bins is given its neighbour's, which is never used.
        ends = {"start": profile.start[np.minimum(first, profile.size - 1)]}
        ends["end"] = profile.end[np.minimum(np.maximum(after - 1, first), profile.size - 1)]
        return cls(first, after, measure(evidence, pd.DataFrame(ends).assign(around=1.0)))

    @property
    def count(self) -> np.ndarray:
        return self.after - self.first

    def contradict(self, level: np.ndarray, normal_level: np.ndarray, mixture: Mixture) -> np.ndarray:
        """Whether they lie plainly at another copy number than `level` stands for."""
        error = np.hypot(self.measured.sd(level), CHANGED_MISFIT * (level - normal_level))
        return abs(self.measured.ratio - level) > np.maximum(
            PLAIN_STEP * error, MOST_OF_A_COPY * mixture.step
        )


def gene_rows(
    genes: pd.DataFrame, calls: pd.DataFrame, evidence: Evidence, summary: dict[str, Any]
) -> pd.DataFrame:
    ploidy = 2 if summary["assay"] == "tumor" else round(facts_in(summary).ploidy or 2)
    mixture = Mixture(summary["purity"] or 1.0, summary["neutral_ratio"], ploidy)
    passing, filtered = (calls[(calls["filter"] == "PASS") == wanted] for wanted in (True, False))
    own = OwnBins.of(genes, evidence)
    normal = evidence.bins["normal_copy_number"].to_numpy()[np.minimum(own.first, len(evidence.bins) - 1)]
    normal_level = mixture.ratio(normal, normal)

    pairs = weighed_overlaps(genes, passing, evidence, mixture)
    covering = pairs[pairs["covers"] & (pairs["type"] != ".")]
    best = covering.reset_index(drop=True).reindex(
        strongest(covering["gene"].to_numpy(), covering["change"].to_numpy(), len(genes))
    )
    is_called = best["type"].notna().to_numpy()
    # With no call to go by, a gene is normal only if nothing speaks against that.
    is_doubted = own.contradict(normal_level, normal_level, mixture)
    is_doubted[pairs.loc[pairs["holds_gene"] & ~pairs["covers"], "gene"]] = True
    copies = np.where(is_called, best["copy_number"], np.where(is_doubted, np.nan, normal))
    log2 = best["own_log2"].to_numpy()
    log2 = np.where(np.isnan(log2), mean_over(genes, evidence.segments, "log2"), log2)
    return genes[["chrom", "start", "end"]].assign(
        gene=genes["name"].map(as_text_cell),
        copy_number=np.where((own.count > 0) & summary["quality_control"]["passed"], copies, np.nan),
        log2=np.where(own.count > 0, log2, np.nan),
        type=best["type"].fillna(".").to_numpy(),
        called_fraction=np.where(is_called, covered_share(genes, passing), 0),
        bins=own.count,
        filtered_call=np.append(filtered["type"].to_numpy(object), ".")[strongest_call(genes, filtered)],
    )


def weighed_overlaps(
    genes: pd.DataFrame, calls: pd.DataFrame, evidence: Evidence, mixture: Mixture
) -> pd.DataFrame:
    """Each overlap of a gene and a call: whether the call `covers` it, and at what copy number."""
    pairs = gene_overlaps(genes, calls)
    calls, own = calls.iloc[pairs["call"]], OwnBins.of(pairs, evidence)
    normal = calls["normal_copy_number"].to_numpy(float)
    level, normal_level = np.exp2(calls["log2"].to_numpy(float)), mixture.ratio(normal, normal)
    ratio, departs = own.measured.ratio, own.contradict(level, normal_level, mixture)
    is_short = departs & (abs(ratio - normal_level) < abs(level - normal_level))

    # Where the call's end may or may not reach the gene, the gene's bins decide.
    for_call = (np.square(ratio - normal_level) - np.square(ratio - level)) / 2
    for_call /= own.measured.sd((level + normal_level) / 2) ** 2
    first, after = bin_ranges(evidence.bins, pairs)
    borne_out = ~is_short & np.where(
        pairs["holds_gene"], for_call > 0, (after > first) & (for_call > SURE_LOG_ODDS)
    )
    covers = (own.count > 0) & (pairs["is_sure"] | borne_out)

    # A broad call gives way to the gene's own level, unless a bin at its end blends the two.
    call_first, call_after = bin_ranges(evidence.bins, calls)
    is_own = departs & (own.first > call_first) & (own.after < call_after)
    copies = np.maximum(mixture.copies(ratio, normal).round(), 0)
    own_type = np.select([copies > normal, copies < normal], ["DUP", "DEL"], ".")
    return pairs.assign(
        covers=covers,
        type=np.where(is_own, own_type, calls["type"]),
        copy_number=np.where(is_own, copies, calls["copy_number"].to_numpy(float, na_value=np.nan)),
        own_log2=np.where(is_own, np.log2(np.maximum(ratio, LOWEST_RATIO)), np.nan),
        change=np.log2(np.maximum(np.where(is_own, ratio, level), LOWEST_RATIO) / normal_level),
    )
