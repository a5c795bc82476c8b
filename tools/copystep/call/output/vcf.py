"""Calls as VCF 4.2 or 4.4."""

import re
from typing import Any
from urllib.parse import quote

import pandas as pd

from copystep import __version__
from copystep.call.evidence.findings import FILTERS
from copystep.core.errors import DataError
from copystep.core.tables.faults import FAULTS
from copystep.core.tables.table import Table

CONTIG_NAME = re.compile(r"[0-9A-Za-z!$%&+./:;?@^_|~-][0-9A-Za-z!#$%&*+./:;=?@^_|~-]*")
ALLELES = {
    "DEL": ("DEL", "Fewer copies than normal"),
    "DUP": ("DUP", "More copies than normal"),
    "LOH": ("CNV:LOH", "Loss of heterozygosity with no change of copy number"),
}
# key: number, type, description
INFO = {
    "IMPRECISE": ("0", "Flag", "An end is not known to the base"),
    "SVTYPE": ("1", "String", "Type of structural variant"),
    "END": ("1", "Integer", "Last base of the variant"),
    "SVLEN": (".", "Integer", "Length of the variant, negative for a deletion"),
    "CIPOS": ("2", "Integer", "Confidence interval around POS"),
    "CIEND": ("2", "Integer", "Confidence interval around END"),
    "BINS": ("1", "Integer", "Unmasked bins in the variant"),
    "ORIGIN": ("1", "String", "Whose variant it is: germline, maternal or fetal"),
    "GENES": (".", "String", "Overlapping genes, percent-encoded"),
    "EXONS": (".", "String", "Exons of each gene's transcript, percent-encoded, with _ for a space"),
    "BANDS": ("1", "String", "Cytobands"),
    "KNOWN": (".", "String", "Overlapping known regions (share of region/of variant), percent-encoded"),
}
INFO_4_4 = INFO | {
    "SVLEN": ("A", "Integer", "Length of the variant"),
    "CIPOS": (".", *INFO["CIPOS"][1:]),
    "CIEND": (".", *INFO["CIEND"][1:]),
    "SVCLAIM": ("A", "String", "D for a claim from depth, DJ for one from depth and a junction"),
}
TEXT_COLUMNS = {
    "ORIGIN": "origin",
    "GENES": "genes",
    "BANDS": "bands",
    "KNOWN": "known_regions",
    "EXONS": "exons",
}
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


def vcf_text(calls: Table, bases: list[str], summary: dict[str, Any], version: str) -> str:
    """`bases` holds the reference base at each record's POS."""
    records = zip(calls.frame.to_dict("records"), bases, strict=True)
    lines = [*header(calls, summary, version), *(record(call, base, version) for call, base in records)]
    return "\n".join(lines) + "\n"


def header(calls: Table, summary: dict[str, Any], version: str) -> list[str]:
    genome = calls.genome
    lines = [f"##fileformat=VCFv{version}", f"##source=copystep {__version__}"]
    lines += [f"##reference={genome.build.assembly}"] if genome.build else []
    facts = ("assay", "sex", "purity", "ploidy", "fetal_fraction")
    lines += [f"##copystep_{key}={summary[key]}" for key in facts if summary.get(key) is not None]
    for contig, length in genome.lengths.items():
        if not CONTIG_NAME.fullmatch(contig):
            raise DataError(calls.source, f"VCF does not allow the contig name {contig!r}", "rename it")
        lines.append(f"##contig=<ID={contig}{f',length={length}' if genome.exact else ''}>")
    lines += [f'##ALT=<ID={allele},Description="{text}">' for allele, text in ALLELES.values()]
    used = {name for names in calls.frame["filter"].unique() for name in names.split(";")}
    filters = (
        {"PASS": "All filters passed"} | FILTERS | {name: FAULTS[name] for name in FAULTS if name in used}
    )
    lines += [f'##FILTER=<ID={key},Description="{text}">' for key, text in filters.items()]
    for key, (number, kind, text) in (INFO_4_4 if version == "4.4" else INFO).items():
        lines.append(f'##INFO=<ID={key},Number={number},Type={kind},Description="{text}">')
    lines.append('##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">')
    for key, (_, kind, text) in FORMAT.items():
        kind = "Float" if (key, version) == ("CN", "4.4") else kind
        lines.append(f'##FORMAT=<ID={key},Number=1,Type={kind},Description="{text}">')
    return [*lines, f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{calls.sample}"]


def record(call: dict[str, Any], base: str, version: str) -> str:
    call = {column: value for column, value in call.items() if not pd.isna(value)}
    position = max(call["start"], 1)  # the base before the variant, if there is one
    values = [number(call.get(column), kind) for column, kind, _ in FORMAT.values()]
    fields = (
        call["chrom"],
        str(position),
        ".",
        base,
        f"<{ALLELES[call['type']][0]}>",
        number(call.get("quality"), "Float"),
        call["filter"],
        ";".join(info(call, position, version)),
        ":".join(["GT", *FORMAT]),
        ":".join([genotype(call), *values]),
    )
    return "\t".join(fields)


def number(value: float | None, kind: str) -> str:
    return "." if value is None else str(round(value)) if kind == "Integer" else f"{round(value, 4) + 0.0:g}"


def info(call: dict[str, Any], position: int, version: str) -> list[str]:
    start, end = call["start"], call["end"]
    length = start - end if call["type"] == "DEL" else end - start
    if version == "4.4":
        length = end - position  # this version defines END as POS + SVLEN
    around_start = min(max(call["start_low"], 1) - position, 0), max(call["start_high"] - position, 0)
    around_end = min(call["end_low"] - end, 0), max(call["end_high"] - end, 0)
    fields = ["IMPRECISE"] if any((*around_start, *around_end)) else []
    fields += [f"SVTYPE={ALLELES[call['type']][0][:3]}", f"END={end}", f"SVLEN={length}"]
    fields += ["CIPOS={:.0f},{:.0f}".format(*around_start), "CIEND={:.0f},{:.0f}".format(*around_end)]
    if version == "4.4":
        joined = call["type"] != "LOH" and (call.get("split_reads") or call.get("pairs"))
        fields.append("SVCLAIM=DJ" if joined else "SVCLAIM=D")
    fields.append(f"BINS={call['bins']:.0f}")
    texts = {key: call.get(column, ".") for key, column in TEXT_COLUMNS.items()}
    texts["EXONS"] = texts["EXONS"].replace(" ", "_")
    return fields + [f"{key}={quote(text, safe=',()/+@')}" for key, text in texts.items() if text != "."]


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
