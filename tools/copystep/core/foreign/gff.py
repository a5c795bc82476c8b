"""Gene spans from GTF and GFF3. They are read in pieces, since a human one holds gigabytes of exons."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from copystep.core.errors import DataError
from copystep.core.io.inputs import CUT_OFF

FEATURE = re.compile(rb"^[^#\t\n][^\t\n]*(\t[^\t\n]*){2}(\t\d+){2}\t[^\t\n]*\t[-+.?]\t[012.]\t", re.MULTILINE)
GENE_TYPE = re.compile(rb"gene\t")  # also pseudogene and ncRNA_gene
EXON_TYPE = re.compile(rb"\t(exon|CDS|transcript)\t")
NAME_KEYS = ("gene_name", "Name", "gene", "gene_id", "ID")
KEYS = "|".join((*NAME_KEYS, "transcript_id", "Parent"))
ATTRIBUTE = re.compile(rf'(?:^|;)\s*({KEYS})(?: +"([^"]*)"|[= ]([^;]*))')


def is_gff(text: bytes) -> bool:
    return FEATURE.search(text, 0, 1 << 20) is not None


def lines_of_type(piece: bytes, kind: re.Pattern[bytes]) -> Iterator[str]:
    for match in kind.finditer(piece):
        start = piece.rfind(b"\n", 0, match.start()) + 1
        line = piece[start : piece.find(b"\n", match.end())]
        if not line.startswith(b"#") and piece.count(b"\t", start, match.end()) == 3:
            yield line.decode(errors="replace").rstrip()


def parse_genes(path: Path, text: Iterator[bytes]) -> pd.DataFrame:
    """The gene rows or, in a file that has none, the exons, with the `gene` or `transcript` of each."""
    genes, exons = [], []
    for piece in text:
        last = piece[piece.rfind(b"\n") + 1 :]  # only the file's last line can lack its end
        if 0 < last.strip().count(b"\t") < 8 and not last.startswith(b"#"):
            raise DataError(path, "its last row is not GTF or GFF3", CUT_OFF)
        piece = piece.replace(b"\r", b"\n")
        genes += [parse_row(path, line) for line in lines_of_type(piece + b"\n", GENE_TYPE)]
        if not genes:
            exons += [parse_row(path, line) for line in lines_of_type(piece + b"\n", EXON_TYPE)]
    return pd.DataFrame(genes or exons, columns=["chrom", "start", "end", "name", "gene", "transcript"])


def parse_row(path: Path, line: str) -> tuple[str, int, int, str, str, str]:
    fields = line.split("\t")
    if len(fields) < 9 or not all(
        field.isascii() and field.isdecimal() and len(field) < 13 for field in fields[3:5]
    ):
        cause = f"the row {line[:60]!r} is not GTF or GFF3"
        raise DataError(path, cause, "repair it, or copy the file again")
    if fields[8].startswith('"'):  # a spreadsheet quotes a cell that holds quotes
        fields[8] = fields[8][1:-1].replace('""', '"')
    values = {key: quoted or unquote(plain) for key, quoted, plain in ATTRIBUTE.findall(fields[8])}
    name = next((values[key] for key in NAME_KEYS if values.get(key, "").strip(". ")), "")
    # UCSC gives the name as the gene_id, so there only the transcripts tell genes of one name apart.
    gene = "" if values.get("gene_id", name) == name else values["gene_id"]
    transcript = (
        fields[3] if fields[2].endswith("gene") else values.get("transcript_id", values.get("Parent", ""))
    )
    return fields[0], int(fields[3]) - 1, int(fields[4]), name, gene, "" if gene else transcript
