"""A sentence for each entry of the user's own list."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.core.genome.intervals import covered_share, overlap_pairs, overlaps_by_row
from copystep.core.tables.summary import is_unconfirmed, unassessed
from copystep.plot.shown import wording
from copystep.plot.shown.changes import KINDS, tumor_ploidy
from copystep.plot.shown.sample import Sample
from copystep.plot.words.genes import (
    FAILED,
    TOO_FAINT,
    UNCONFIRMED,
    WITHOUT_CALLS,
    absent_y,
    changed_stretches,
    state_words,
    unmeasured,
)

COLUMNS = ["name", "where", "text", "kind", "call", "is_part"]
NEARLY_ALL = 0.9
ORDER = [*KINDS, "not found", "unknown", "normal"]


def watched_said(sample: Sample, genes: pd.DataFrame | None) -> pd.DataFrame:
    """COLUMNS, worst first. `genes` is what is said of each gene, and `kind` may also be `not found`."""
    if sample.watch is None:
        return pd.DataFrame(columns=COLUMNS)
    places = sample.watch.places
    said = [regions_said(places[places["gene"] < 0], sample)]
    if genes is not None:
        own = places[places["gene"] >= 0]
        said.append(genes.iloc[own["gene"]].set_index(own.index).astype({"text": object}))
    where = [wording.region_text(*row) for row in places[["chrom", "start", "end"]].to_numpy()]
    rows = places.join(pd.concat(said)).assign(where=where)[COLUMNS].to_numpy().tolist()
    for name, why in sample.watch.unplaced.items():
        rows.append(
            [name, wording.ABSENT, why, "not found" if why.startswith("Not found") else "unknown", -1, False]
        )
    return pd.DataFrame(sorted(rows, key=lambda row: ORDER.index(row[3])), columns=COLUMNS)


def regions_said(regions: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    changes, calls = changed_stretches(sample), sample.described_calls
    regions = regions.assign(
        seen=covered_share(regions, sample.bins) * (regions["chrom"] != absent_y(sample)),
        lack=unmeasured(regions, sample),
        is_doubted=covered_share(regions, unassessed(sample.summary, sample.ratios.genome)) > 0,
    )
    if sample.copy_number is not None and tumor_ploidy(sample.summary):
        known = covered_share(regions, sample.copy_number.dropna(subset="copy_number"))
        regions["is_doubted"] |= 2 * known < regions["seen"]
    exons = sample.exons
    failed = sample.calls[:0] if exons is None else exons[exons["verdict"].isin(["unclear", "not judged"])]
    regions["not_judged"] = np.bincount(overlap_pairs(regions, failed)[0], minlength=len(regions))
    rows = []
    over = overlaps_by_row(regions, changes), overlaps_by_row(regions, calls)
    for region, (own, shared), (called, length) in zip(regions.to_dict("records"), *over, strict=True):
        share = shared / (region["end"] - region["start"])
        text, kind, is_part = region_sentence(region, changes.iloc[own].assign(share=share), sample)
        is_alike = calls["kind"].to_numpy()[called] == kind
        rows.append((text, kind, called[np.argmax(length * is_alike)] if is_alike.any() else -1, is_part))
    return pd.DataFrame(rows, regions.index, COLUMNS[2:])


def region_sentence(region: dict[Any, Any], changes: pd.DataFrame, sample: Sample) -> tuple[str, str, bool]:
    """With the worst kind of change in the region, and whether that takes only a part."""
    if sample.has_failed or not (region["seen"] or len(changes)):
        return FAILED if sample.has_failed else region["lack"], "unknown", False
    if changes.empty:
        return *quiet_sentence(region, sample), False
    by_kind = {kind: own for kind in KINDS if len(own := changes[changes["kind"] == kind])}
    texts = []
    for kind, own in by_kind.items():
        share, copies = own["share"].sum(), own["copy_number"].dropna()
        text = state_words(kind)
        text += "".join(wording.WHOSE.get(whose, "") for whose in sorted(set(own.get("origin", []))))
        text += f" in {f'{share:.0%}' if share > 0.01 else 'under 1%'} of it" * bool(share < NEARLY_ALL)
        if len(copies):
            least = f"{copies.min():.0f} to " * bool(copies.min() < copies.max())
            text += f", {least}{wording.copies_text(copies.max())}"
        cells = own["cell_fraction"].max()
        texts.append(text + f" in {cells:.0%} of {sample.cells}" * bool(cells < 1))
    worst = next(iter(by_kind))
    return wording.sentences(*texts), worst, by_kind[worst]["share"].sum() < NEARLY_ALL


def quiet_sentence(region: dict[Any, Any], sample: Sample) -> tuple[str, str]:
    summary = sample.summary
    if not sample.has_calls:
        return WITHOUT_CALLS, "unknown"
    if is_unconfirmed(summary):
        return UNCONFIRMED, "unknown"
    if sample.is_tumor and not tumor_ploidy(summary):
        return TOO_FAINT, "unknown"
    is_sex = sample.ratios.genome.sex_chromosome(region["chrom"])
    if region["is_doubted"] or (is_sex and summary and not summary.get("sex")):
        return "No change was called, but not all of it could be assessed.", "unknown"
    limits = []
    if sample.on_targets:
        limits.append("only its targets were measured")
    elif region["seen"] < NEARLY_ALL:
        limits.append(f"only {region['seen']:.0%} of it was measured")
    if region["not_judged"]:
        limits.append(
            f"not judged: {wording.counted(region['not_judged'], 'target or exon', 'targets or exons')}"
        )
    if region["end"] - region["start"] < (summary.get("smallest_detectable_bp") or np.inf):
        limits.append("a change of this region alone could have been missed")
    return wording.sentences("no change was called", *limits), "normal"
