"""The gains and losses in a VCF: a sample's calls, or the sites that a user asks for."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.foreign.vcf import FACTS, stated_genome
from copystep.core.genome.contigs import Genome, natural_order
from copystep.core.genome.positions import on_genome, whole_positions
from copystep.core.io.delimited import header_entry
from copystep.core.io.inputs import CUT_OFF
from copystep.core.runtime.limits import check_rows
from copystep.core.tables.facts import Facts
from copystep.core.tables.reader import last_by_contig
from copystep.core.tables.table import Table

COLUMNS = ("chrom", "start", "end", "type", "name", "filter", "exons", "quality")
BOUNDS = ("start_low", "start_high", "end_low", "end_high")
FORMAT_COLUMNS = {"CN": "copy_number", "CF": "cell_fraction", "SR": "split_reads", "PE": "pairs"}
SYMBOLS = {"DEL": r"<(DEL(:.*)?|CN=?0)>", "DUP": r"<(DUP(:.*)?|CN=?([2-9]|\d\d+))>", "CNV": r"<CNV>"}
SPACE = re.compile(r"(?<!_[NX][MR])_")  # in EXONS, but for the one in a RefSeq accession
SHORTEST_SPELLED = 50  # a deletion that is written out and is shorter is an indel


def is_vcf(data: bytes) -> bool:
    return (
        re.search(rb"^\W*(fileformat=VCF|CHROM\W+POS\W+ID\W+REF)", data[:1_000_000], re.MULTILINE) is not None
    )


def parse_vcf(path: Path, data: bytes, of_one_sample: bool = False) -> Table:
    """`type` is DEL, DUP, CNV if it may be either, and empty for any other kind of variant."""
    check_rows(path, data.count(b"\n"))
    header, names, records = [], [], []
    for number, raw in enumerate(data.splitlines(), 1):
        if (line := raw.decode(errors="replace").rstrip()).startswith("##"):
            header.append(header_entry(line))
        elif line.startswith("#CHROM"):
            names = line.split("\t")[9:]
        elif line and not line.startswith("#"):
            try:
                records.append(record_in(line.split("\t", 10), of_one_sample))
            except ValueError as error:
                remedy = "give a VCF with tabs between its columns, and END or SVLEN in each variant's INFO"
                raise DataError(path, f"line {number} cannot be read ({str(error)[:100]})", remedy) from None
    if of_one_sample and len(names) != 1:
        raise DataError(path, f"it has {len(names)} samples", "give each sample's own S.calls.vcf.gz")
    if of_one_sample and not data.endswith(b"\n"):
        raise DataError(path, "its last line is not whole", CUT_OFF)
    fields = [*COLUMNS, *BOUNDS, *FORMAT_COLUMNS.values()]
    cells, texts = np.array(records, object).reshape(-1, len(fields)), COLUMNS.index("quality")
    columns = {
        name: cells[:, at] if at < texts and name not in ("start", "end") else cells[:, at].astype(float)
        for at, name in enumerate(fields)
    }
    frame = whole_positions(path, pd.DataFrame(columns))
    reach = last_by_contig(frame, "end")
    genome = stated_genome(header) or Genome({name: reach[name] for name in natural_order(reach)}, False)
    if unknown := reach.keys() - genome.lengths.keys():
        raise DataError(path, f"{min(unknown)} is not among the contigs in its header", "restore the header")
    lines = dict(header)
    known = {fact: lines[f"copystep_{key}"] for key, fact in FACTS.items() if f"copystep_{key}" in lines}
    facts = Facts.read(known | {"reference": lines.get("reference", "")}, path)
    return Table("", names[0] if of_one_sample else "", genome, on_genome(frame, genome, genome), facts, path)


def record_in(fields: list[str], with_sample: bool) -> tuple[Any, ...]:
    if len(fields) < 8 + 2 * with_sample:
        raise ValueError("it has too few columns")
    contig, position, name, ref, alt, quality, verdict, details = fields[:8]
    info = dict(entry.partition("=")[::2] for entry in details.split(";"))
    start, alleles = int(position), alt.split(",")
    kinds = {kind for kind, symbol in SYMBOLS.items() for allele in alleles if re.fullmatch(symbol, allele)}
    length = abs(number_in(info.get("SVLEN", ".").split(",")[0]))
    end = number_in(info["END"]) if "END" in info else start + length
    if any(allele.isalpha() and len(ref) - len(allele) >= SHORTEST_SPELLED for allele in alleles):
        kinds, end = kinds | {"DEL"}, start + len(ref) - 1
    if not kinds:
        return (contig, start, start, "", *[None] * (len(COLUMNS) + len(BOUNDS) + len(FORMAT_COLUMNS) - 4))
    if not end > start:
        raise ValueError("it has no end past its POS")
    bounds = []
    for place, key in ((start, "CIPOS"), (end, "CIEND")):
        low, high = info.get(key, "0,0").split(",")[:2] if info.get(key) != "." else "00"
        bounds += [place + number_in(low), place + number_in(high)]
    values = dict(zip(fields[8].split(":"), fields[9].split(":"), strict=False)) if with_sample else {}
    values["CN"] = values.get("VCN", values.get("CN", "."))  # in 4.4, CN is a mean over cells
    exons = unquote(SPACE.sub(" ", info.get("EXONS", ".")))
    return (
        *(
            contig,
            0 if (start, length) == (1, end) else start,
            end,
            kinds.pop() if len(kinds) == 1 else "CNV",
        ),
        *(name, "PASS" if verdict == "." else verdict, exons, number_in(quality), *bounds),
        *(number_in(values.get(key, ".")) for key in FORMAT_COLUMNS),
    )


def number_in(text: str) -> float:
    return np.nan if text == "." else float(text)
