"""What our VCFs have in common, and what any VCF says of its genome."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from copystep import __version__
from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.tables.table import Table

type Keys = Mapping[str, tuple[str, str, str]]  # each one's number, type and description

CONTIG_NAME = re.compile(r"[0-9A-Za-z!$%&+./:;?@^_|~-][0-9A-Za-z!#$%&*+./:;=?@^_|~-]*")
CHANGES = {"DEL": "Fewer copies than normal", "DUP": "More copies than normal"}
EXTENT = {
    "IMPRECISE": ("0", "Flag", "An end is not known to the base"),
    "SVTYPE": ("1", "String", "Type of structural variant"),
    "END": ("1", "Integer", "Last base of the variant"),
    "SVLEN": (".", "Integer", "Length of the variant, negative for a deletion"),
    "CIPOS": ("2", "Integer", "Confidence interval around POS"),
    "CIEND": ("2", "Integer", "Confidence interval around END"),
}
CHANGED_IN_4_4 = {
    "SVLEN": ("A", "Integer", "Length of the variant"),
    "CIPOS": (".", *EXTENT["CIPOS"][1:]),
    "CIEND": (".", *EXTENT["CIEND"][1:]),
    "SVCLAIM": ("A", "String", "D for a claim from depth, DJ for one from depth and a junction"),
    "CN": ("A", "Float", "Copies on a haplotype that has this allele"),
}
TOTAL_IN_4_4 = {"CN": ("1", "Float", "Total copy number, as a mean over all cells, or all tumor cells")}
ANNOTATIONS = {
    "GENES": (".", "String", "Overlapping genes, percent-encoded"),
    "BANDS": ("1", "String", "Cytobands"),
    "KNOWN": (".", "String", "Overlapping known regions (share of region/of variant), percent-encoded"),
}
ANNOTATION_COLUMNS = {"GENES": "genes", "BANDS": "bands", "KNOWN": "known_regions"}
# What a sample's VCF tells the genotype stage: the end of each ##copystep_ key, and the fact that it holds.
FACTS = {key: f"call.{key}" for key in ("assay", "sex", "ploidy", "on_targets")} | {"faults": "sample.faults"}


def opening_lines(table: Table, version: str, facts: Mapping[str, Any]) -> list[str]:
    genome = table.genome
    lines = [f"##fileformat=VCFv{version}", f"##source=copystep {__version__}"]
    lines += [f"##reference={genome.build.assembly}"] if genome.build else []
    lines += [f"##copystep_{key}={value}" for key, value in facts.items() if value is not None]
    for contig, length in genome.lengths.items():
        if not CONTIG_NAME.fullmatch(contig):
            raise DataError(table.source, f"VCF does not allow the contig name {contig!r}", "rename it")
        lines.append(f"##contig=<ID={contig}{f',length={length}' if genome.exact else ''}>")
    return lines


def name_lines(section: str, meanings: Mapping[str, str]) -> list[str]:
    """For ALT and FILTER."""
    return [f'##{section}=<ID={name},Description="{text}">' for name, text in meanings.items()]


def key_lines(section: str, keys: Keys, version: str) -> list[str]:
    """For INFO and FORMAT."""
    if version == "4.4":
        keys = {**keys, **(CHANGED_IN_4_4 if section == "INFO" else TOTAL_IN_4_4)}
    return [
        f'##{section}=<ID={key},Number={number},Type={kind},Description="{text}">'
        for key, (number, kind, text) in keys.items()
    ]


def position_of(span: Mapping[str, Any]) -> int:
    """The base before the variant, if there is one. htslib's indexes lose a record whose POS is 0."""
    return max(span["start"], 1)


def extent_fields(span: Mapping[str, Any], types: list[str], version: str) -> list[str]:
    """The keys of EXTENT, for a record with an ALT of each of the `types`."""
    start, end, position = span["start"], span["end"], position_of(span)
    lengths, repeats = [start - end if kind == "DEL" else end - start for kind in types], 1
    if version == "4.4":  # which has intervals for each ALT
        lengths, repeats = [end - start] * len(types), len(types)
    around_start = min(max(span["start_low"], 1) - position, 0), max(span["start_high"] - position, 0)
    around_end = min(span["end_low"] - end, 0), max(span["end_high"] - end, 0)
    fields = ["IMPRECISE"] if any((*around_start, *around_end)) else []
    fields += [f"SVTYPE={types[0] if len(set(types)) == 1 else 'CNV'}", f"END={end}"]
    lists = {"SVLEN": lengths, "CIPOS": around_start * repeats, "CIEND": around_end * repeats}
    return fields + [f"{key}={','.join(f'{n:.0f}' for n in numbers)}" for key, numbers in lists.items()]


def text_fields(span: Mapping[str, Any], columns: Mapping[str, str]) -> list[str]:
    texts = {key: span.get(column, ".") for key, column in columns.items()}
    return [f"{key}={quote(text, safe=',()/+@')}" for key, text in texts.items() if text != "."]


def reference_bases(spans: Table, reference: Path | None) -> list[str]:
    """The base at each one's POS."""
    if reference is None or spans.frame.empty:
        return ["N"] * len(spans.frame)
    from copystep.core.foreign.fasta import bases_at  # spares the import of numba

    positions = (spans.frame["start"] - 1).clip(lower=0)
    return bases_at(reference, spans.genome, list(spans.frame["chrom"]), list(positions))


def stated_genome(header: list[tuple[str, str]]) -> Genome | None:
    contigs = [dict(re.findall(r"(\w+)=([^,>]*)", line)) for key, line in header if key == "contig"]
    sized = [c for c in contigs if "ID" in c and re.fullmatch("[0-9]{1,18}", c.get("length", ""))]
    return Genome({c["ID"]: int(c["length"]) for c in sized}) if sized else None
