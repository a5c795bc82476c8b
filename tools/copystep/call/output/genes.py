"""The gene table: each gene's copy number, from its own bins and the calls that really cover it."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.call.evidence.sample import Evidence
from copystep.call.output.own_bins import OwnBins, Scale
from copystep.call.posterior.lattice import Mixture
from copystep.core.annotation.describe import gene_overlaps, strongest, strongest_call
from copystep.core.foreign.spreadsheets import as_text_cell
from copystep.core.genome.intervals import covered_share, mean_over
from copystep.core.genome.runs import bin_ranges
from copystep.core.stats.noise import LOWEST_RATIO
from copystep.core.tables.states import states_of
from copystep.core.tables.summary import is_unconfirmed, unassessed

SURE_LOG_ODDS = 3.0


def gene_rows(
    genes: pd.DataFrame, calls: pd.DataFrame, evidence: Evidence, summary: dict[str, Any]
) -> pd.DataFrame:
    scale = Scale.of(summary)
    passing, filtered = (calls[(calls["filter"] == "PASS") == wanted] for wanted in (True, False))
    own = OwnBins.of(genes, evidence)
    mixture, normal = scale.mixture, own.normal(evidence)
    normal_level = mixture.ratio(normal, normal)

    pairs = weighed_overlaps(genes, passing, evidence, mixture)
    covering = pairs[pairs["covers"] & (pairs["type"] != ".")]
    best = covering.reset_index(drop=True).reindex(
        strongest(covering["gene"].to_numpy(), covering["change"].to_numpy(), len(genes))
    )
    is_called = best["type"].notna().to_numpy()
    # With no call to go by, a gene is normal only if nothing speaks against that.
    is_doubted = own.contradict(normal_level, normal_level, mixture) | is_unconfirmed(summary)
    is_doubted |= covered_share(genes, unassessed(summary, evidence.ratios.genome)) > 0
    is_doubted[pairs.loc[pairs["holds_gene"] & ~pairs["covers"], "gene"]] = True
    copies = np.where(is_called, best["copy_number"], np.where(is_doubted, np.nan, normal))
    copies = np.where((own.count > 0) & summary["quality_control"]["passed"], copies, np.nan)
    copies = np.where(summary.get("too_faint_for_copies") or False, np.nan, copies)
    absolute = np.where(scale.is_absolute, copies, np.nan)
    log2 = best["own_log2"].to_numpy()
    log2 = np.where(np.isnan(log2), mean_over(genes, evidence.segments, "log2"), log2)
    return genes[["chrom", "start", "end"]].assign(
        gene=genes["name"].map(as_text_cell),
        copy_number=copies,
        log2=np.where(own.count > 0, log2, np.nan),
        type=best["type"].fillna(".").to_numpy(),
        called_fraction=np.where(is_called, covered_share(genes, passing), 0),
        bins=own.count,
        filtered_call=np.append(filtered["type"].to_numpy(object), ".")[strongest_call(genes, filtered)],
        state=pd.array(
            states_of(absolute, best["cell_fraction"].to_numpy(), normal, scale.tumor_ploidy), "str"
        ),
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
        cell_fraction=np.where(is_own, 1, calls["cell_fraction"]),
        own_log2=np.where(is_own, np.log2(np.maximum(ratio, LOWEST_RATIO)), np.nan),
        change=np.log2(np.maximum(np.where(is_own, ratio, level), LOWEST_RATIO) / normal_level),
    )
