"""A sample's allele balance at the sites that its matched normal shows to be heterozygous."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from copystep.call.tumor import agreement
from copystep.call.tumor.agreement import SURE_GENOTYPE, WINDOW, Estimate, Reads, Sites
from copystep.call.tumor.balance import NOTED_HOMOZYGOSITY, SHARES, Balance, allele_balance, is_outside
from copystep.call.tumor.genotypes import Genotypes
from copystep.core.genome.positions import genome_positions
from copystep.core.tables.alleles import CONTROL_READS, is_deep, is_mixed, reads_of
from copystep.core.tables.summary import with_notes

NOTED_TUMOR_IN_CONTROL = 0.02


@dataclass(frozen=True)
class Pair:
    """Without a `balance`, the control is of no use, and the sample's sites must speak for themselves."""

    same_person: bool | None = None
    faults: dict[str, str] = field(default_factory=dict)
    balance: Balance | None = None
    heterozygous: int | None = None
    homozygous_share: float | None = None
    lean: Estimate | None = None

    def reported(self, found: dict[str, Any]) -> dict[str, Any]:
        """The keys that it gives the summary, once a caller has `found` the purity."""
        notes, tumor = [], None
        if self.lean and found.get("purity"):
            tumor = round(min(max(self.lean.value, 0) * found["neutral_ratio"], 1) * found["purity"], 3)
            if tumor >= NOTED_TUMOR_IN_CONTROL and self.lean.is_over(0):
                notes.append(
                    f"About {tumor:.0%} of the control is tumor, which weakens every change of depth."
                )
        if (share := self.homozygous_share or 0) > NOTED_HOMOZYGOSITY:
            notes.append(
                f"The control is homozygous on {share:.0%} of the genome, which hides any LOH there."
            )
        summary: dict[str, Any] = {
            "control_alleles": {
                "same_person": self.same_person,
                "heterozygous_sites": self.heterozygous,
                "homozygous_share": self.homozygous_share,
                "tumor_fraction": tumor,
            }
        }
        return with_notes(found, notes) | summary if "purity_note" in found else summary


def compare(alleles: pd.DataFrame, segments: pd.DataFrame) -> Pair:
    """`alleles` has the control's reads too."""
    everywhere = Sites(
        genome_positions(alleles, "start"),
        Reads(*reads_of(alleles)),
        Reads(*reads_of(alleles, CONTROL_READS)),
    )
    rows = np.flatnonzero((everywhere.own.depth > 0) & (everywhere.control.depth > 0))
    if len(rows) < agreement.FEWEST_SITES:
        return Pair()
    sites = everywhere.take(rows)
    if np.array_equal(sites.own, sites.control):
        return Pair(True, {"SameLibrary": "Their allele counts are the same"})
    genotypes, can_choose = Genotypes.of(*sites.control), is_deep(*sites.control)
    inherited = genotypes.homozygous_stretches(sites.position)
    is_open = is_outside(inherited.ravel(), everywhere.position)
    is_chosen = (genotypes.two_alleles > SURE_GENOTYPE) & is_mixed(*sites.control) & is_open[rows]
    chosen = sites.take(is_chosen)

    foreign = agreement.foreign_share(sites, genotypes)
    same_person = agreement.is_one_person(foreign, chosen if can_choose else None)
    if same_person is False:
        return Pair(False, {"OtherPerson": ""})
    if agreement.control_is_less_balanced(sites):
        return Pair(
            same_person, {"AneuploidControl": "Its alleles are out of balance where the sample's are not"}
        )

    # A shallow control misses most heterozygous sites, but still shows the stretches that have none.
    balance = allele_balance(alleles.iloc[rows[is_chosen]] if can_choose else alleles[is_open], segments)
    diploid = segments[segments["normal_copy_number"] == 2]
    start, end = genome_positions(diploid, "start"), genome_positions(diploid, "end")
    overlap = (np.minimum(inherited[:, 1:], end) - np.maximum(inherited[:, :1], start)).clip(0).sum(axis=1)
    inherited = inherited[2 * overlap > np.diff(inherited).ravel()]
    # Cut there, a stretch of LOH does not run on into one that has no site to end it.
    cuts = np.union1d(balance.cuts, inherited)
    balance = replace(balance, cuts=cuts, inherited=inherited.ravel(), is_matched=can_choose)
    if can_choose and balance.summary:  # which has seen no homozygous site
        contamination = foreign and round(max(foreign.value, 0), 3)
        balance = replace(balance, summary=balance.summary | {"contamination": contamination})
    return Pair(
        same_person,
        balance=balance,
        heterozygous=len(chosen.position),
        homozygous_share=round(float(np.diff(inherited).sum() / max((end - start).sum(), 1)), 3),
        lean=lean_in_long_pieces(chosen, balance, segments) if can_choose else None,
    )


def lean_in_long_pieces(sites: Sites, balance: Balance, segments: pd.DataFrame) -> Estimate | None:
    """In short ones, an inherited gain or a paralog puts both samples out of balance."""
    first = genome_positions(segments, "start")
    start = np.union1d(np.append(0, first), balance.cuts)
    segment = np.maximum(np.searchsorted(first, start, "right") - 1, 0)
    end = np.minimum(np.append(start[1:], np.iinfo(int).max), genome_positions(segments, "end")[segment])
    curves = balance.over(pd.DataFrame({"start": start, "end": end}))
    piece = np.searchsorted(start, sites.position, "right") - 1
    is_long = ((end - start >= WINDOW) & curves.any(axis=1))[piece] & (sites.position < end[piece])
    share, ratio = SHARES[curves.argmax(axis=1)], np.exp2(segments["log2"].to_numpy())[segment]
    return agreement.lean_in_control(sites.take(is_long), share[piece[is_long]], ratio[piece[is_long]])
