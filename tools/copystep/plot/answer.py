"""What the report opens with: the facts of the sample, and its findings."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.core.genome import bare_name
from copystep.plot.sample import Sample
from copystep.plot.wording import TYPE_WORDS, counted, length_text, number_text, region_text, shortened

LONGEST_FINDINGS = STRONGEST_FINDINGS = 4
SURE_OF_SEX = 0.95
NO_VERDICTS = ("not assessed", "no result")
NOUNS = {"DEL": ("loss", "losses"), "DUP": ("gain", "gains"), "LOH": ("region of LOH", "regions of LOH")}


def facts(sample: Sample) -> list[tuple[str, str, str]]:
    """A title, a value and a remark for each fact that applies to this kind of sample."""
    summary, rows = sample.summary, []
    assay, get = summary.get("assay"), summary.get
    if summary and assay != "nipt":
        rows.append(("Sex", *sex_text(summary)))
    if assay == "tumor" or get("purity") is not None:
        purity = "Not detectable" if get("purity") is None else f"{get('purity'):.0%}"
        rows.append(("Tumor purity", purity, get("purity_note") or ""))
    if get("ploidy") is not None and (assay == "tumor" or get("ploidy") != 2):
        rows.append(("Ploidy", f"{get('ploidy'):.2f}", ""))
    if assay == "nipt" or get("fetal_fraction") is not None:
        fraction = "Not determined" if get("fetal_fraction") is None else f"{get('fetal_fraction'):.1%}"
        rows.append(("Fetal fraction", fraction, ""))
        rows.append(("Sex of the fetus", (get("fetal_sex") or "not determined").capitalize(), ""))
    fragments = f"{get('fragments'):,.0f}" if get("fragments") else ""
    if get("mean_depth"):
        depth = f"{float(format(get('mean_depth'), '.3g')):,g}×"
        rows.append(("Mean depth", depth, fragments and f"{fragments} fragments"))
    elif fragments:
        rows.append(("Fragments", fragments, ""))
    if summary:
        smallest = get("smallest_detectable_bp")
        limit = (length_text(smallest), "Shorter ones may be missed") if smallest else ("Not determined", "")
        rows.append(("Smallest detectable event", *limit))
    return rows


def sex_text(summary: dict[str, Any]) -> tuple[str, str]:
    sex, confidence = summary.get("sex"), summary.get("sex_confidence")
    copies = summary.get("sex_chromosome_copies") or {}
    remarks = [f"{name} ×{count:.1f}" for name, count in copies.items() if count is not None]
    if sex and confidence is not None and confidence < SURE_OF_SEX:
        remarks.append(f"only {confidence:.0%} sure")
    return (sex or "not determined").capitalize(), ", ".join(remarks)


def calls_sentence(sample: Sample) -> str:
    calls = sample.calls
    if not sample.has_calls:
        return "No table of calls was given, so this page shows depth only."
    if calls.empty:
        return "No copy number variant was called."
    counts = calls["type"].value_counts()
    parts = [counted(counts[kind], *nouns) for kind, nouns in NOUNS.items() if kind in counts]
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    return f"{listed}, covering {length_text((calls['end'] - calls['start']).sum())}."


def chromosome_findings(summary: dict[str, Any]) -> list[str]:
    """A line for each verdict but normal. Those that say nothing of their chromosomes come last."""
    found: list[str] = []
    unknown: dict[str, list[str]] = {}
    for row in summary.get("chromosomes") or []:
        name, verdict = bare_name(str(row["chrom"])), row.get("verdict") or NO_VERDICTS[0]
        if verdict in NO_VERDICTS:
            unknown.setdefault(verdict, []).append(name)
        elif verdict != "normal":
            found.append(f"Chromosome {name}: {verdict} (z = {number_text(row.get('z'), '.1f')})")
    if summary.get("chromosomes") and not found and not unknown:
        return ["No gain or loss of a whole chromosome was found."]
    return found + [
        f"{verdict.capitalize()}: chromosome {', '.join(names)}" for verdict, names in unknown.items()
    ]


def leading_calls(calls: pd.DataFrame) -> dict[int, str]:
    """The rows of the longest and of the strongest calls, each with a line that describes it."""
    size = calls["end"] - calls["start"]
    strongest = np.abs(calls["log2"]).mul(np.sqrt(calls["bins"].clip(upper=20))).fillna(0)
    rows = list(size.nlargest(LONGEST_FINDINGS).index)
    rows += list(strongest.drop(rows).nlargest(STRONGEST_FINDINGS).index)
    return {row: call_sentence(calls.loc[row].dropna()) for row in rows}


def call_sentence(call: pd.Series) -> str:
    copies = call.get("copy_number")
    what = "Complete loss" if copies == 0 and call["type"] == "DEL" else TYPE_WORDS[call["type"]]
    where = region_text(call["chrom"], call["start"], call["end"])
    if call.get("bands", ".") != ".":
        where = f"{call['bands']} ({where})"
    details = [] if copies is None else [counted(round(copies), "copy", "copies")]
    if call.get("cell_fraction", 1) < 0.995:
        details.append(f"in {call['cell_fraction']:.0%} of cells")
    if call.get("origin", ".") not in (".", "NA"):
        details.append(call["origin"])
    genes = names_text(call.get("genes", "."), "genes", 4)
    text = f"{what} of {length_text(call['end'] - call['start'])} at {where}"
    return text + (f": {', '.join(details)}" if details else "") + (f"; overlaps {genes}" if genes else "")


def names_text(cell: str, plural: str, most: int) -> str:
    """A short list in full, and a long one by its length."""
    names = [] if cell in (".", "", "NA") else cell.split(",")
    if len(names) > most:
        return f"{len(names):,} {plural}"
    return ", ".join(shortened(name, 80) for name in names)
