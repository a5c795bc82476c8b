"""UCSC's tables of transcripts: refFlat, refGene and the other forms of genePred."""

import re

from copystep.core.io.delimited import split

# One or two fields, the contig, the strand, five numbers and the first exon.
ROW = re.compile(
    rb'(?<![^\r\n])(?:(?:"[^"\r\n]*"|[^"\t,;\r\n]+)[\t,;]){2,3}'
    rb'"?[+-]"?([\t,;])(?:"?\d+"?\1){5}"?\d[^\r\n]*'
)
COLUMNS = (
    *("transcript", "chrom", "strand", "start", "end", "thickstart", "thickend"),
    *("exoncount", "exonstarts", "exonends"),
)
GENE_AFTER_STRAND = 9  # name2, in the extended forms


def with_header(text: bytes) -> bytes | None:
    """The rows under a header that names the columns that are used, or None for another format."""
    first = ROW.search(text, 0, 1 << 16)
    if first is None:
        return None
    delimiter = first[1].decode()
    fields = split(first[0].decode(errors="replace"), delimiter)
    strand = 2 if fields[2] in ("+", "-") else 3
    if fields[strand - 1].isdecimal() and fields[strand - 2].isdecimal():
        return None  # BED, with a strand in the fourth column
    is_extended = len(fields) > strand + GENE_AFTER_STRAND and fields[strand + GENE_AFTER_STRAND]
    # A leading number is refGene's index of the row, not refFlat's name of the gene.
    name = strand + GENE_AFTER_STRAND if is_extended else int(strand == 3 and fields[0].isdecimal())
    columns = dict(enumerate(COLUMNS, strand - 2)) | {name: "name"}
    header = delimiter.join(columns.get(number, f"column{number}") for number in range(len(fields)))
    # A damaged row above is kept, to be refused.
    above = [line for line in text[: first.start()].splitlines(True) if re.search(rb"\d[\t,;]\d", line)]
    return b"".join([header.encode(), b"\n", *above, text[first.start() :]])
