"""A sample's findings of whole chromosomes and arms, with their copies and genes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import CLONAL
from copystep.plot.shown import wording
from copystep.plot.shown.sample import Sample
from copystep.plot.words.calls import genes_text, known_rows
from copystep.plot.words.cancer_genes import cancer_genes
from copystep.plot.words.finding import Finding
from copystep.plot.words.headlines import Row, Subject, arm_finding, arm_groups, arm_name


def arm_findings(
    sample: Sample, subject: Subject, arms: pd.DataFrame, arm_of_call: np.ndarray, genes: pd.DataFrame
) -> Iterator[Finding]:
    """`arms` and `genes` are the changed ones, with their kind."""
    longest = (sample.calls["end"] - sample.calls["start"]).groupby(arm_of_call).idxmax()
    rows: list[Row] = [{**row, "call": longest.get(at)} for at, row in enumerate(known_rows(arms))]
    for group in arm_groups(rows, subject):
        detail = detail_of_one(group[0], sample, genes) if len(group) == 1 else detail_of_many(group, sample)
        yield replace(arm_finding(group, subject), detail=detail)


def detail_of_one(arm: Row, sample: Sample, genes: pd.DataFrame) -> str:
    against = ""
    if sample.is_tumor and (ploidy := sample.summary.get("ploidy")):
        against = f", against a ploidy of {ploidy:.1f}"
    elif "normal_copy_number" in arm:
        against = f", where {arm['normal_copy_number']:.0f} is normal"
    on_it = genes[(genes["chrom"] == arm["chrom"]) & (genes["kind"] == arm["kind"])]
    names = list(dict.fromkeys(on_it["name"][(on_it["end"] > arm["start"]) & (on_it["start"] < arm["end"])]))
    about = genes_text(names, cancer_genes(names, arm["kind"]) if sample.is_tumor else [])
    return wording.sentences(copies_of(arm, sample) + against, about)


def detail_of_many(arms: list[Row], sample: Sample) -> str:
    by_copies: dict[str, list[str]] = {}
    for arm in arms:
        by_copies.setdefault(copies_of(arm, sample), []).append(arm_name(arm, sample.ratios.genome))
    return wording.sentences(
        *(f"{wording.listed(names)}: {copies}" for copies, names in by_copies.items()),
        f"the ploidy is {ploidy:.1f}" if (ploidy := sample.summary.get("ploidy")) else "",
    )


def copies_of(arm: Row, sample: Sample) -> str:
    if "copy_number" not in arm:
        return f"{arm['copies']:.1f} copies on average" if "copies" in arm else "no single copy number"
    text = wording.copies_text(arm["copy_number"]) + " with LOH" * (
        arm.get("loh", False) and arm["copy_number"] > 1
    )
    if arm.get("cell_fraction", 1) < CLONAL:
        text += f" in {arm['cell_fraction']:.0%} of {sample.cells}"
        if "cell_fraction_low" in arm:
            text += f" ({arm['cell_fraction_low']:.0%} to {arm['cell_fraction_high']:.0%})"
    return text
