"""Each text format: a sample, the product's reading of it, and a second reading in plain Python.

A plain parser raises ValueError for what it cannot read. Rows are tuples, with None for a missing number.
"""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from copystep.core.annotation.features import read_bands, read_genes, read_known_regions
from copystep.core.foreign.bed import read_bed
from copystep.core.foreign.tracks import read_share_track
from copystep.core.foreign.wig import parse_wig
from copystep.core.genome.contigs import Genome, bare_name, load_genome
from copystep.core.io.columns import MISSING
from copystep.core.io.inputs import read_bytes
from copystep.core.kinds import (
    read_alleles,
    read_calls,
    read_counts,
    read_posteriors,
    read_ratios,
    read_segments,
)
from copystep.core.tables.facts import Facts
from copystep.core.tables.table import Table
from copystep.count.vcf_sites import read_sites

LENGTHS = {"1": 9000, "2": 4000}
GRID = pd.DataFrame(
    {"chrom": pd.Categorical(["1", "2"]), "start": 0, "end": list(LENGTHS.values())},
)
MAIN = Table("ratios", "S", Genome(LENGTHS), GRID, Facts(against="itself"), Path("main"))
SPANS = [("1", 1000, 2000), ("1", 2000, 3000), ("1", 5000, 9000), ("2", 0, 1000), ("2", 1000, 4000)]


class Format(NamedTuple):
    head: str
    body: str
    read: Callable
    plain: Callable
    agree: Callable = lambda found, expected: Counter(found) == Counter(expected)


def table(*columns, delimiter="\t"):
    return "".join(
        delimiter.join(map(str, (*span, *more))) + "\n" for span, *more in zip(SPANS, *columns, strict=True)
    )


def own_head(kind, columns, *notes):
    lines = [f"kind={kind}", "format=1", "sample=S", "rows=5", *notes, "contig=1,9000", "contig=2,4000"]
    return "".join(f"##{line}\n" for line in lines) + f"#chrom start end {columns}\n".replace(" ", "\t")


def tuples(frame, *more):
    rows = frame.reindex(columns=["chrom", "start", "end", *more]).itertuples(index=False)
    return [tuple(None if pd.isna(cell) else cell for cell in row) for row in rows]


def number(text):
    if text.strip() in MISSING:
        return None
    if not text.isascii() or "_" in text:
        raise ValueError(text)
    return None if math.isnan(float(text)) else float(text)


def position(text):
    value = number(text)
    if value is None or not 0 <= value < 2**40 or value % 1:
        raise ValueError(text)
    return int(value)


def text(cell):
    if "\0" in cell:
        raise ValueError(cell)
    return cell.strip()


def cells(data, *kinds, delimiter="\t", quoted=True):
    for line in re.split(r"[\r\n]", data.decode()):
        if line.strip("\t ,;") and not line.startswith(("#", "track ")):
            row = next(csv.reader([line], delimiter=delimiter)) if quoted else line.split(delimiter)
            if any(cell.strip() for cell in row):
                yield tuple(kind(cell) for kind, cell in zip(kinds, row, strict=True))


def spans(data, *kinds, **style):
    return list(cells(data, text, position, position, *kinds, **style))


def as_bins(rows):
    return [(chrom, start, max(end, start + 1), *rest) for chrom, start, end, *rest in rows]


def known(rows):
    return [(bare_name(chrom), *rest) for chrom, *rest in rows if bare_name(chrom) in LENGTHS]


def inside(rows):
    return [
        (c, start, min(end, LENGTHS[c]), *rest) for c, start, end, *rest in known(rows) if start < LENGTHS[c]
    ]


def named(rows):
    cleaned = [(*row[:3], re.sub(r"[\x00-\x1f\x7f]", " ", row[3])) for row in known(rows) if row[2] > row[1]]
    return [(*row[:3], row[3].replace(",", ";").replace('"', "'").strip()) for row in cleaned]


def plain_ratios(data):
    def level(value):
        return {-math.inf: -8, math.inf: None}.get(value, value)

    return as_bins([(*row[:3], level(row[3])) for row in spans(data, number, delimiter=";")])


def plain_track(data):
    rows = [row for row in known(as_bins(spans(data, number))) if row[3] is not None and row[3] >= 0]
    means = []
    for contig, length in LENGTHS.items():
        parts = [(max(min(end, length) - start, 0), value) for c, start, end, value in rows if c == contig]
        if bases := sum(width for width, _ in parts):
            means.append((contig, round(sum(width * value for width, value in parts) / bases, 6)))
    return means


def read_track(path):
    means = zip(LENGTHS, read_share_track(path, "gc", MAIN), strict=True)
    return [(contig, round(float(mean), 6)) for contig, mean in means if not math.isnan(mean)]


def plain_wig(data):
    rows, keys = [], None
    for words in (line.split() for line in data.splitlines() if line.strip() and line[:1] != b"#"):
        words = [word.decode() for word in words]
        if words[0] in ("fixedStep", "variableStep"):
            keys = {"style": words[0]} | dict(word.split("=", 1) for word in words[1:])
            if keys.keys() - {"style", "chrom", "start", "step", "span"}:
                raise ValueError(words)
            at, span = position(keys.get("start", "0")), position(keys.get("span", "1"))
        elif keys and keys["style"] == "fixedStep":
            (value,) = words
            rows.append((text(keys["chrom"]), at - 1, at - 1 + span, number(value)))
            at += position(keys.get("step", "1"))
        elif keys:
            start, value = words
            rows.append((text(keys["chrom"]), position(start) - 1, position(start) - 1 + span, number(value)))
        elif words[0][0].isdigit() and all(re.fullmatch(r"[\d.]+", word) for word in words):
            raise ValueError("a value above the first declaration")
    return rows


def plain_genes(data):
    """The places of the genes that have a name."""
    rows = [line.decode(errors="replace").split("\t") for line in data.splitlines() if line[:1] != b"#"]
    genes = [
        (row[0], position(row[3]) - 1, position(row[4]), row[8])
        for row in rows
        if row[2:3] == ["gene"] and row[3:]
    ]
    return [
        row[:3] for row in known(genes) if re.match(r'gene_id "\w+";|ID=[\w:]+;', row[3]) and row[2] > row[1]
    ]


def all_covered(found, expected):
    """Rows of one name are joined."""
    return all(
        any(c == row[0] and start <= row[1] and row[2] <= end for c, start, end in found) for row in expected
    )


def plain_sites(data):
    rows = cells(data, text, number, str, text, text, str, text, str, quoted=False)
    found = {}
    for chrom, at, _, ref, alt, _, passed, _ in known(rows):
        ref, alt = ref.upper().split(",")[0], alt.upper().split(",")[0]
        if ref != alt and {ref, alt} <= set("ACGT") and passed in ("PASS", ".", ""):
            found.setdefault((list(LENGTHS).index(chrom) << 40) + at - 1, 1 << "ACGT".index(alt))
    return list(found.items())


def sites(path):
    places, codes = read_sites(path, MAIN.genome, Path("main"))
    return list(zip(places.tolist(), codes[:, 1].tolist(), strict=True))


def plain_lengths(data):
    rows = [
        re.split(r"[\s,;]+", line.strip())
        for line in re.split("[\r\n]", data.decode(errors="replace"))
        if line.strip("\t ,;")
    ]
    return [(text(name).strip('"'), position(more[0].strip('"'))) for name, *more in rows if name[:1] != "#"]


def genes(attribute):
    lines = [f"{c}\tsource\tgene\t{start + 1}\t{end}\t.\t+\t.\t" for c, start, end in SPANS]
    return "".join(line + attribute.format(name) + "\n" for line, name in zip(lines, "ABCDE", strict=True))


def gene_format(attribute):
    return Format(
        "#!genes\n",
        genes(attribute),
        lambda path: tuples(read_genes(path, MAIN).spans),
        plain_genes,
        all_covered,
    )


READS, LOG2 = [7, 0, 31, 12, 9], [0.25, -1.5, "NA", 0.0, 0.5]
FORMATS = {
    "own counts": Format(
        own_head("counts", "reads"),
        table(READS),
        lambda path: tuples(read_counts(path, sample="S").frame, "reads"),
        lambda data: as_bins(spans(data, number, quoted=False)),
    ),
    "plain counts": Format(
        "chrom,start,end,reads\n",
        table(READS, delimiter=","),
        lambda path: tuples(read_counts(path).frame, "reads"),
        lambda data: as_bins(spans(data, number, delimiter=",")),
    ),
    "plain ratios": Format(
        "Array 7\nchrom;start;end;log2\n",
        table(LOG2, delimiter=";"),
        lambda path: tuples(read_ratios(path).frame, "log2"),
        plain_ratios,
    ),
    "segments": Format(
        own_head("segments", "bins log2"),
        table([1, 1, 4, 1, 3], LOG2),
        lambda path: tuples(read_segments(path, MAIN).frame, "bins", "log2"),
        lambda data: as_bins(spans(data, number, number, quoted=False)),
    ),
    "calls": Format(
        "chrom\tstart\tend\ttype\tcopy_number\n",
        table(["DEL", "DUP", "DEL", "LOH", "DUP"], [1, 3, 0, 2, 4]),
        lambda path: tuples(read_calls(path, MAIN).frame, "type", "copy_number"),
        lambda data: known(spans(data, text, number)),
    ),
    "posteriors": Format(
        own_head("posteriors", "p0 p1 p2 p3", "rjmcmc.prior=0.1,0.8,0.1"),
        table(*[[value] * 5 for value in (0, 0.25, 0.5, 0.25)]),
        lambda path: tuples(read_posteriors(path, MAIN).frame, "p0", "p1", "p2", "p3"),
        lambda data: as_bins(spans(data, *[number] * 4, quoted=False)),
    ),
    "alleles": Format(
        "chrom\tposition\tref_reads\talt_reads\n",
        "".join(f"{chrom}\t{end}\t{reads}\t5\n" for (chrom, _, end), reads in zip(SPANS, READS, strict=True)),
        lambda path: tuples(read_alleles(path, None, MAIN), "ref_reads", "alt_reads"),
        lambda data: known([(c, at - 1, at, *reads) for c, at, *reads in cells(data, text, *[position] * 3)]),
    ),
    "BED": Format(
        "track name=targets\n",
        table(),
        lambda path: tuples(read_bed(path, MAIN.genome, "main")),
        lambda data: inside(spans(data)),
    ),
    "named regions": Format(
        "",
        table("ABCDE"),
        lambda path: tuples(read_known_regions(path, MAIN)),
        lambda data: [row[:3] for row in named(spans(data, text))],
    ),
    "cytobands": Format(
        "",
        table(["p12", "p11.2", "q21", "p1", "q1"], ["gneg", "acen", "gpos50", "gneg", "gvar"]),
        lambda path: tuples(read_bands(path, MAIN), "name"),
        lambda data: named([row for row in spans(data, text, text) if row[3]]),
    ),
    "bedGraph": Format("track type=bedGraph\n", table([0.25, 0.5, 0.75, -1, 0.375]), read_track, plain_track),
    "WIG": Format(
        "",
        "fixedStep chrom=1 start=1 step=1000 span=1000\n7\n0\nNA\n31\n"
        "variableStep chrom=2 span=500\n1 12\n1001 9\n",
        lambda path: tuples(parse_wig(path, read_bytes(path), "reads").frame, "reads"),
        plain_wig,
    ),
    "GTF": gene_format('gene_id "{0}1"; gene_name "{0}";'),
    "GFF3": gene_format("ID=gene:{0}1;Name={0}"),
    "VCF": Format(
        "##fileformat=VCFv4.2\n##contig=<ID=1,length=9000>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n",
        "".join(f"{chrom}\t{end}\t.\tA\tG\t.\tPASS\tAF=0.5\n" for chrom, _, end in SPANS),
        sites,
        plain_sites,
    ),
    "fai": Format(
        "",
        "1\t9000\t3\t60\t61\n2\t4000\t9156\t60\t61\nX\t700\t13226\t60\t61\n",
        lambda path: list(load_genome(str(path)).lengths.items()),
        plain_lengths,
    ),
}
