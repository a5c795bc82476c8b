"""Whole chromosomes and arms that changed, by name."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import CLONAL
from copystep.core.genome.intervals import overlap_pairs
from copystep.plot.shown import wording
from copystep.plot.shown.changes import KINDS, OF_TYPE
from copystep.plot.shown.sample import Sample
from copystep.plot.words.calls import genes_text
from copystep.plot.words.cancer_genes import cancer_genes
from copystep.plot.words.finding import MAJOR, NOTABLE, Finding

MOST_APART = 3  # if a tumor has more, those of a kind share one finding
SOMIES = {0: "nullisomy", 1: "monosomy", 3: "trisomy", 4: "tetrasomy"}
WHOLE_FIRST = 2


def changed_arms(sample: Sample) -> pd.DataFrame | None:
    """The rows of the chromosome table, with their `kind`. An arm is left out beside its whole chromosome."""
    if sample.chromosomes is None:
        return None
    arms = sample.chromosomes
    kind = np.select([arms["change"] < 0, arms["change"] > 0, arms["loh"]], ["loss", "gain", "loh"], "")
    arms = arms.assign(kind=kind)[kind != ""]
    has_whole = (arms["arm"] == "whole").groupby([arms["chrom"], arms["kind"]]).transform("any")
    return arms[(arms["arm"] == "whole") | ~has_whole].reset_index(drop=True)


def arm_of_calls(sample: Sample, arms: pd.DataFrame) -> np.ndarray:
    """The row of the arm whose change each call is a part of, or -1."""
    calls = sample.described_calls
    call, arm, shared = overlap_pairs(calls, arms)
    is_part = calls["kind"].to_numpy()[call] == arms["kind"].to_numpy()[arm]
    # One that runs on over most of the other arm is a finding of its own.
    is_part &= 3 * shared > 2 * (calls["end"] - calls["start"]).to_numpy()[call]
    found = np.full(len(calls), -1)
    found[call[is_part]] = arm[is_part]
    return found


def arm_findings(sample: Sample, arms: pd.DataFrame, genes: pd.DataFrame) -> Iterator[Finding]:
    """`genes` are the changed ones, with their kind."""
    calls = sample.calls.assign(arm=arm_of_calls(sample, arms)).query("arm >= 0")
    longest = (calls["end"] - calls["start"]).groupby(calls["arm"]).idxmax()
    rows = [row | {"call": longest.get(at)} for at, row in enumerate(arms.to_dict("records"))]
    for kind in OF_TYPE.values():
        own = [row for row in rows if row["kind"] == kind]
        if sample.is_tumor and len(own) > 1 and len(rows) > MOST_APART:
            yield together(own, kind, sample)
        else:
            yield from (alone(row, sample, genes) for row in own)


def short_name(arm: dict[Any, Any], sample: Sample) -> str:
    return sample.ratios.genome.common_name(arm["chrom"]) + arm["arm"].replace("whole", "")


def alone(arm: dict[Any, Any], sample: Sample, genes: pd.DataFrame) -> Finding:
    name, kind, is_whole = short_name(arm, sample), arm["kind"], arm["arm"] == "whole"
    headline = f"{'chromosome' if is_whole else 'arm'} {name} {KINDS[kind][1]}"
    somy = SOMIES.get(arm["copy_number"]) if arm["normal_copy_number"] == 2 and is_whole else None
    if somy and not sample.is_tumor:
        headline = f"{'mosaic ' * (arm['cell_fraction'] < CLONAL)}{somy} {name}"
    against = f"where {arm['normal_copy_number']:.0f} is normal"
    if sample.is_tumor:
        against = f"against a ploidy of {sample.summary.get('ploidy') or 2:.1f}"
    on_it = genes[genes["chrom"] == arm["chrom"]]
    on_it = on_it[(on_it["end"] > arm["start"]) & (on_it["start"] < arm["end"]) & (on_it["kind"] == kind)]
    names = list(dict.fromkeys(on_it["name"]))
    about = genes_text(names, cancer_genes(names, kind) if sample.is_tumor else [])
    detail = wording.sentences(f"{copies_of(arm, sample)}, {against}", about)
    weight = NOTABLE if sample.is_tumor else MAJOR
    length = arm["end"] - arm["start"]
    return Finding(
        kind, headline, detail, weight, arm["call"], False, WHOLE_FIRST, length, not sample.is_tumor
    )


def together(arms: list[dict[Any, Any]], kind: str, sample: Sample) -> Finding:
    groups = []
    for noun, is_whole in (("chromosome", True), ("arm", False)):
        if names := [short_name(arm, sample) for arm in arms if (arm["arm"] == "whole") == is_whole]:
            groups.append(f"{noun}{'s' * (len(names) > 1)} {wording.names_up_to(names, 24, 'other')}")
    by_copies: dict[str, list[str]] = {}
    for arm in arms:
        by_copies.setdefault(copies_of(arm, sample), []).append(short_name(arm, sample))
    detail = wording.sentences(
        *(f"{wording.listed(names)}: {copies}" for copies, names in by_copies.items()),
        f"the ploidy is {sample.summary.get('ploidy') or 2:.1f}",
    )
    return Finding(kind, f"{' and '.join(groups)} {KINDS[kind][1]}", detail, NOTABLE, precedence=WHOLE_FIRST)


def copies_of(arm: dict[Any, Any], sample: Sample) -> str:
    if pd.isna(arm["copy_number"]):
        return f"{wording.number_text(arm['copies'], '.1f')} copies on average"
    text = wording.copies_text(arm["copy_number"]) + " with LOH" * (arm["loh"] and arm["copy_number"] > 1)
    if arm["cell_fraction"] < CLONAL:
        text += f" in {arm['cell_fraction']:.0%} of {sample.cells}"
        if pd.notna(low := arm.get("cell_fraction_low")):
            text += f" ({low:.0%} to {arm['cell_fraction_high']:.0%})"
    return text
