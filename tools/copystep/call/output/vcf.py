"""Calls as VCF 4.2 or 4.4."""

import re
from typing import Any

import pandas as pd

from copystep.call.evidence.findings import FILTERS
from copystep.core.foreign import vcf
from copystep.core.tables.faults import FAULTS
from copystep.core.tables.summary import is_unconfirmed, scaling_purity
from copystep.core.tables.table import Table

ALLELES = {
    **{kind: (kind, text) for kind, text in vcf.CHANGES.items()},
    "LOH": ("CNV:LOH", "Loss of heterozygosity with no change of copy number"),
}
INFO = {
    **vcf.EXTENT,
    "BINS": ("1", "Integer", "Unmasked bins in the variant"),
    "ORIGIN": ("1", "String", "Whose variant it is: germline, maternal or fetal"),
    **vcf.ANNOTATIONS,
    "EXONS": (".", "String", "Exons of each gene's transcript, percent-encoded, with _ for a space"),
}
TEXT_COLUMNS = {"ORIGIN": "origin", **vcf.ANNOTATION_COLUMNS, "EXONS": "exons"}
# key: column, type, description
FORMAT = {
    "CN": ("copy_number", "Integer", "Copy number in the cells that carry the variant"),
    "NCN": ("normal_copy_number", "Integer", "Normal copy number here"),
    "MCN": ("minor_copy_number", "Integer", "Copies of the rarer allele"),
    "CF": ("cell_fraction", "Float", "Share of cells, or of tumor cells, that carry the variant"),
    "LOG2": ("log2", "Float", "log2 ratio of depth"),
    "SR": ("split_reads", "Integer", "Split reads that support the variant"),
    "PE": ("pairs", "Integer", "Discordant pairs that support the variant"),
}
# In 4.4, CN is the sample's total.
FORMATS = {"4.2": FORMAT, "4.4": FORMAT | {"CN": ("mean_copies", "Float", ""), "VCN": FORMAT["CN"]}}


def vcf_text(calls: Table, bases: list[str], summary: dict[str, Any], version: str) -> str:
    """`bases` holds the reference base at each record's POS."""
    frame = calls.frame.assign(mean_copies=mean_copies(calls.frame, scaling_purity(summary) is not None))
    columns = {name: column.tolist() for name, column in frame.items()}
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    records = zip(rows, bases, strict=True)
    lines = [*header(calls, summary, version), *(record(call, base, version) for call, base in records)]
    return "\n".join(lines) + "\n"


def mean_copies(calls: pd.DataFrame, is_tumor: bool) -> pd.Series:
    """Cells that lack a variant are normal or, in a tumor, one copy nearer to that."""
    copies = calls["copy_number"].astype(float)
    change = copies - calls["normal_copy_number"].astype(float)
    lacking = 1 - calls["cell_fraction"].astype(float).fillna(1)
    return copies - lacking * (change.clip(-1, 1) if is_tumor else change)


def header(calls: Table, summary: dict[str, Any], version: str) -> list[str]:
    facts = {key: summary.get(key) for key in ("assay", "sex", "purity", "ploidy", "fetal_fraction")}
    facts |= {"fetal_karyotype": summary.get("fetal_karyotype")}
    facts |= {"fetal_dna": "unconfirmed" if is_unconfirmed(summary) else None}
    carried = calls.facts.lines()
    facts |= {key: carried.get(fact) for key, fact in vcf.FACTS.items() if facts.get(key) is None}
    lines = vcf.opening_lines(calls, version, facts) + vcf.name_lines("ALT", dict(ALLELES.values()))
    used = {name for names in calls.frame["filter"].unique() for name in names.split(";")}
    filters = (
        {"PASS": "All filters passed"} | FILTERS | {name: FAULTS[name] for name in FAULTS if name in used}
    )
    formats = {key: ("1", kind, text) for key, (_, kind, text) in FORMATS[version].items()}
    lines += vcf.name_lines("FILTER", filters) + vcf.key_lines("INFO", INFO, version)
    lines += vcf.key_lines("FORMAT", {"GT": ("1", "String", "Genotype"), **formats}, version)
    return [*lines, f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{calls.sample}"]


def record(call: dict[str, Any], base: str, version: str) -> str:
    call = {column: value for column, value in call.items() if not pd.isna(value)}
    values = [number(call.get(column), kind) for column, kind, _ in FORMATS[version].values()]
    alleles = exact_genotype(call) if version == "4.4" else genotype(call)
    fields = (
        call["chrom"],
        str(vcf.position_of(call)),
        ".",
        base,
        f"<{ALLELES[call['type']][0]}>",
        number(call.get("quality"), "Float"),
        call["filter"],
        ";".join(info(call, alleles, version)),
        ":".join(["GT", *FORMATS[version]]),
        ":".join([alleles, *values]),
    )
    return "\t".join(fields)


def number(value: float | None, kind: str) -> str:
    return "." if value is None else str(round(value)) if kind == "Integer" else f"{round(value, 4) + 0.0:g}"


def info(call: dict[str, Any], alleles: str, version: str) -> list[str]:
    fields = vcf.extent_fields(call, [ALLELES[call["type"]][0][:3]], version)
    if version == "4.4":
        joined = call["type"] != "LOH" and (call.get("split_reads") or call.get("pairs"))
        fields.append("SVCLAIM=DJ" if joined else "SVCLAIM=D")
        each = (call["mean_copies"] - alleles.count("0")) / alleles.count("1") if "1" in alleles else None
        fields.append(f"CN={number(each, 'Float')}")
    fields.append(f"BINS={call['bins']:.0f}")
    return fields + vcf.text_fields(call | {"exons": call.get("exons", ".").replace(" ", "_")}, TEXT_COLUMNS)


def genotype(call: dict[str, Any]) -> str:
    """One allele for each normal copy: 1 if it is changed, 0 if not, and a dot if depth cannot tell."""
    normal = round(call["normal_copy_number"])
    if call["type"] == "LOH" or normal == 0:
        return "/".join("." * max(normal, 1))
    change = round(call.get("copy_number", normal)) - normal
    minor = call.get("minor_copy_number") if normal == 2 else None
    if call["type"] == "DEL" and change < 0:
        alleles = "0" * (normal + change) + "1" * -change
    elif call["type"] == "DUP" and change > 0 and (minor == 1 or (change == 1 and minor is None)):
        alleles = "0" * (normal - 1) + "1"
    elif call["type"] == "DUP" and minor is not None and minor > 1:
        alleles = "11"
    else:
        alleles = "." * (normal - 1) + "1"
    return "/".join(alleles)


def exact_genotype(call: dict[str, Any]) -> str:
    """In 4.4 an allele has one copy number, so a genotype is left open unless that accounts for the total."""
    alleles = genotype(call)
    differ = (
        call["type"] == "DUP" and alleles == "1/1" and call["copy_number"] != 2 * call["minor_copy_number"]
    )
    is_open = "." in alleles or differ or "copy_number" not in call
    return re.sub("[01]", ".", alleles) if is_open else alleles
