"""What a prenatal screen found of whole chromosomes and named regions."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from copystep.core.tables.summary import is_finding
from copystep.plot.shown import wording
from copystep.plot.shown.sample import Sample
from copystep.plot.words.finding import DOUBT, MAJOR, NOTABLE, Finding

USUAL_KARYOTYPES = (None, "XX", "XY")
KARYOTYPES = {"X": "monosomy X", "XXX": "trisomy X", "XXY": "XXY", "XYY": "XYY"}
OF_VERDICT = {"trisomy": "gain", "gain": "gain", "monosomy": "loss", "loss": "loss", "deletion": "loss"}
CHROMOSOMES_FIRST, REGIONS_NEXT = 3, 2


def screen_findings(sample: Sample) -> Iterator[Finding]:
    """A partial change has none if there is a call, which says more."""
    summary, genome = sample.summary, sample.ratios.genome
    karyotype = summary.get("fetal_karyotype")
    for row in summary.get("chromosomes") or []:
        contig = genome.find(row["chrom"]) or row["chrom"]
        name, verdict = genome.common_name(contig), row["verdict"]
        is_karyotype = name in ("X", "Y") and verdict in OF_VERDICT and karyotype not in USUAL_KARYOTYPES
        is_called = verdict.startswith("partial") and (sample.calls["chrom"] == contig).any()
        if is_finding(verdict) and not is_called and not is_karyotype:
            headline = {
                "inconclusive": f"chromosome {name} inconclusive",
                "maternal change": f"chromosome {name} changed in the mother",
                "gain": f"chromosome {name} gained",
            }.get(verdict, f"{verdict}{' of chromosome' * verdict.startswith('partial')} {name}")
            call = whole_call(sample, contig) if verdict != "inconclusive" else None
            yield finding(verdict, headline, chromosome_detail(row), call, CHROMOSOMES_FIRST)
    if karyotype not in USUAL_KARYOTYPES:
        odds = summary.get("fetal_karyotype_odds")
        detail = f"The fetus's sex chromosomes are {karyotype}" + (
            f", at odds of {odds:,g} to 1." if odds else "."
        )
        call = whole_call(sample, genome.find("Y" if karyotype == "XYY" else "X"))
        verdict = "monosomy" if karyotype == "X" else "gain"
        yield finding(verdict, KARYOTYPES.get(karyotype, karyotype), detail, call, CHROMOSOMES_FIRST)
    for row in summary.get("microdeletions") or []:
        if is_finding(verdict := row["verdict"]):
            words = {"maternal deletion": "deleted in the mother", "deletion": "deleted"}.get(
                verdict, verdict
            )
            where = wording.region_text(row["chrom"], row["start"], row["end"])
            detail = f"{wording.length_text(row['end'] - row['start'])} at {where}; {z_text(row)}."
            call = longest(calls_over(sample, row)) if verdict != "inconclusive" else None
            yield finding(verdict, f"region {row['name']} {words}", detail, call, REGIONS_NEXT)


def finding(verdict: str, headline: str, detail: str, call: int | None, precedence: int) -> Finding:
    kind = OF_VERDICT.get(verdict.removeprefix("partial "), DOUBT)
    return Finding(
        kind,
        headline,
        detail,
        NOTABLE if kind == DOUBT else MAJOR,
        call,
        False,
        precedence,
        leads=kind != DOUBT,
    )


def z_text(row: dict[str, Any]) -> str:
    return f"z = {wording.number_text(row.get('z'), '.1f')}"


def chromosome_detail(row: dict[str, Any]) -> str:
    text = z_text(row)
    if (limits := row.get("z_limits")) and row["verdict"] != "maternal change":
        text += f", where the limit is {wording.number_text(limits[row['z'] > 0], 'g')}"
    return (
        f"Its depth is {abs(row['ratio'] - 1):.1%} {'above' if row['ratio'] > 1 else 'below'} normal; {text}."
    )


def calls_over(sample: Sample, region: dict[str, Any]) -> pd.DataFrame:
    calls = sample.calls[sample.calls["chrom"] == sample.ratios.genome.find(region["chrom"])]
    return calls[
        (calls["type"] == "DEL") & (calls["start"] < region["end"]) & (calls["end"] > region["start"])
    ]


def whole_call(sample: Sample, contig: str | None) -> int | None:
    calls = sample.calls[sample.calls["chrom"] == contig]
    return longest(
        calls[4 * (calls["end"] - calls["start"]) > sample.ratios.genome.lengths.get(contig or "", 0)]
    )


def longest(calls: pd.DataFrame) -> int | None:
    return int((calls["end"] - calls["start"]).idxmax()) if len(calls) else None
