"""A sample's summary: what its keys hold, and its headline figures. Methods add keys of their own."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from copystep.core.genome.contigs import Genome, bare_name
from copystep.core.genome.positions import MAX_POSITION, on_genome
from copystep.core.tables.facts import Facts

# A list stands for any number of its one item. In a dictionary, a key that ends in ! must be there and not
# null, and a pattern must fit every key.
ANY_KEY, LENGTH = re.compile(r".*"), re.compile(r"[1-9][0-9]{0,11}")
SHAPE = {
    **dict.fromkeys(
        ("version", "sample", "build", "assay", "method", "sex", "fetal_sex", "purity_note"), str
    ),
    **dict.fromkeys(("purity", "ploidy", "fetal_fraction", "neutral_ratio", "sex_confidence"), float),
    **dict.fromkeys(("mean_depth", "fragments", "smallest_detectable_bp", "lowest_cell_fraction"), float),
    "purity_interval": [float],
    "too_faint_for_copies": bool,
    "alleles": {ANY_KEY: float},
    "control_alleles": {"same_person": bool},
    "sex_chromosome_copies": {ANY_KEY: float},
    "bins": {"total!": float, "usable!": float, "masked": {ANY_KEY: float}},
    "noise": {"bin_sd": float, "sd_by_length": {LENGTH: float}},
    "targets": {
        **dict.fromkeys(("total!", "judged!", "judged_fraction!", "exons_without_target"), float),
        "genes_not_judged": [str],
        "exons_not_judged": {ANY_KEY: str},
    },
    "calls": {"passed!": float, "filtered!": float},
    "quality_control": {"passed!": bool, "reasons!": [str]},
    "alternatives": [{"purity!": float, "ploidy!": float, "log_likelihood!": float}],
    "landscape": {"purity!": [float], "ploidy!": [float], "log_likelihood!": [[float]]},
    "chromosomes": [
        {"chrom!": str, "z!": float, "ratio!": float, "verdict!": str}
        | {"z_normal": [float], "z_limits": [float]}
    ],
    "microdeletions": [
        dict.fromkeys(("name!", "chrom!", "verdict!"), str)
        | dict.fromkeys(("start!", "end!", "z", "power"), float)
    ],
    "flags": [{"name!": str, "text!": str}],
    "fetal_dna_shown": bool,
    "fetal_fraction_interval": [float],
    "fetal_fraction_from": str,
    "fetal_karyotype": str,
    "fetal_karyotype_odds": float,
    "normal_x_ratio": float,
    "iscn": str,
    "chromosomes_not_judged": [str],
    "genome_doubled": bool,
    "fraction_altered": float,
    "hrd": dict.fromkeys(("loh!", "telomeric_imbalance!", "large_scale_transitions!", "sum!"), float),
    "settings": {ANY_KEY: str},
}
SUMMARY_SCHEMA = 1
NO_VERDICTS = ("not assessed", "unconfirmed", "no result")
UNDECIDED = (*NO_VERDICTS, "inconclusive")
HEADLINE_TITLES = {
    "quality_control": "Quality control",
    "chromosomes": "Whole chromosomes",
    "microdeletions": "Microdeletions",
    "flags": "Flags",
    "sex": "Sex",
    "fetal_sex": "Sex of the fetus",
    "fetal_karyotype": "Its X and Y",
    "purity": "Purity",
    "ploidy": "Ploidy",
    "fetal_fraction": "Fetal fraction",
    "fetal_fraction_low": "At least",
    "fetal_fraction_high": "At most",
    "fetal_fraction_from": "Told by",
    "mean_depth": "Mean depth",
    "fragments": "Fragments",
    "noise": "Noise per bin",
    "masked_fraction": "Masked share",
    "smallest_detectable_bp": "Smallest event (bp)",
    "calls": "Calls",
    "genome_doubled": "Genome doubled",
    "fraction_altered": "Fraction altered",
    "hrd_sum": "HRD scars",
    "judged_fraction": "Share of targets judged",
}


def misfit(value: Any, shape: Any, place: str = ".") -> str | None:
    """The place of the first value that does not have its shape."""
    if shape is float:
        return None if type(value) in (int, float) and abs(value) < 1e15 else place
    kind: Any = shape if isinstance(shape, type) else type(shape)
    if not isinstance(value, kind):
        return place
    if isinstance(shape, list):
        return next(filter(None, (misfit(item, shape[0], place) for item in value)), None)
    for key, inner in shape.items() if isinstance(shape, dict) else ():
        is_pattern = isinstance(key, re.Pattern)
        for name in value if is_pattern else [key.rstrip("!")]:
            if is_pattern and not key.fullmatch(name):
                return place + name
            needed = not is_pattern and key.endswith("!")
            if (needed or value.get(name) is not None) and (
                found := misfit(value.get(name), inner, f"{place}{name}.")
            ):
                return found
    return None


def scaling_purity(summary: dict[str, Any]) -> float | None:
    """The purity, unless the tumor is too faint for copy numbers to rest on it."""
    return None if summary.get("too_faint_for_copies") else summary.get("purity")


def chromosome_verdicts(summary: dict[str, Any]) -> list[tuple[str, str, float | None]]:
    """The name, verdict and z-score of each chromosome in a prenatal test."""
    stated = {"normal": "unconfirmed"} if is_unconfirmed(summary) else {}  # as an older summary has it
    return [
        (bare_name(str(row["chrom"])), stated.get(row["verdict"], row["verdict"]), row.get("z"))
        for row in summary.get("chromosomes") or []
    ]


def is_finding(verdict: str | None) -> bool:
    return verdict not in (None, "normal", *NO_VERDICTS)


def is_unconfirmed(summary: dict[str, Any]) -> bool:
    """Whether nothing shows fetal DNA. An older summary tells that only by having no fraction."""
    shown = summary.get("fetal_dna_shown", summary.get("fetal_fraction") is not None)
    return summary.get("assay") == "nipt" and not shown


def unassessed(summary: dict[str, Any], genome: Genome) -> pd.DataFrame:
    """The chromosomes and named regions of which a prenatal screen cannot say whether they are normal."""
    whole = [row | {"start": 0, "end": MAX_POSITION - 1} for row in summary.get("chromosomes") or []]
    rows = [row for row in whole + (summary.get("microdeletions") or []) if row["verdict"] in UNDECIDED]
    spans = pd.DataFrame(rows, columns=["chrom", "start", "end"])
    return on_genome(spans.astype({"chrom": str, "start": int, "end": int}), genome)


def chromosomes_in_brief(summary: dict[str, Any]) -> str | None:
    verdicts = {name: verdict for name, verdict, _ in chromosome_verdicts(summary)}
    found = [f"{name}: {verdict}" for name, verdict in verdicts.items() if is_finding(verdict)]
    found += [f"{name}: {verdict}" for name, verdict in verdicts.items() if verdict == "not assessed"]
    if "unconfirmed" in verdicts.values():
        found.append("others unconfirmed" if found else "unconfirmed")
    otherwise = "normal" if "normal" in verdicts.values() else "no result"
    return "; ".join(found) or otherwise if verdicts else None


def microdeletions_in_brief(summary: dict[str, Any]) -> str | None:
    """Findings by name, and the others by number."""
    rows = summary.get("microdeletions") or []
    found = [f"{row['name']}: {row['verdict']}" for row in rows if is_finding(row["verdict"])]
    others = Counter(row["verdict"] for row in rows if not is_finding(row["verdict"]))
    found += [word if number == len(rows) else f"{number} {word}" for word, number in sorted(others.items())]
    return "; ".join(found) or None


def headline(summary: dict[str, Any]) -> dict[str, Any]:
    """The figures by which samples are compared, from a summary in which any may be missing."""
    bins, verdict = summary.get("bins") or {}, (summary.get("quality_control") or {}).get("passed")
    interval = summary.get("fetal_fraction_interval") or [None]
    return {
        "quality_control": None if verdict is None else "pass" if verdict else "fail",
        "chromosomes": chromosomes_in_brief(summary),
        "sex": None if summary.get("assay") == "nipt" else summary.get("sex"),  # it would be the mother's
        **{key: summary.get(key) for key in ("fetal_sex", "purity", "ploidy", "fetal_fraction")},
        **{key: summary.get(key) for key in ("mean_depth", "fragments")},
        "noise": (summary.get("noise") or {}).get("bin_sd"),
        "masked_fraction": round(1 - bins["usable"] / bins["total"], 4) if bins.get("total") else None,
        "smallest_detectable_bp": summary.get("smallest_detectable_bp"),
        "calls": (summary.get("calls") or {}).get("passed"),
        "genome_doubled": {True: "yes", False: "no", None: None}[summary.get("genome_doubled")],
        "fraction_altered": summary.get("fraction_altered"),
        "hrd_sum": (summary.get("hrd") or {}).get("sum"),
        "judged_fraction": (summary.get("targets") or {}).get("judged_fraction"),
        "fetal_karyotype": summary.get("fetal_karyotype"),
        "microdeletions": microdeletions_in_brief(summary),
        "flags": ", ".join(flag["name"] for flag in summary.get("flags") or []) or None,
        "fetal_fraction_low": interval[0],
        "fetal_fraction_high": interval[-1],
        "fetal_fraction_from": summary.get("fetal_fraction_from"),
    }


def facts_in(summary: dict[str, Any], source: Path | str = "the summary") -> Facts:
    return Facts.read({key: text for key, text in (summary.get("settings") or {}).items() if text}, source)


def with_notes(summary: dict[str, Any], notes: list[str]) -> dict[str, Any]:
    """These sentences follow any that its `purity_note` has."""
    return summary | {"purity_note": " ".join(filter(None, [summary.get("purity_note"), *notes])) or None}
