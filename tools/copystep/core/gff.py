"""Gene spans from GTF and GFF3. They are read in pieces, since a human one holds gigabytes of exons."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from copystep.core.errors import DataError
from copystep.core.inputs import CUT_OFF, GZIP_MAGIC

PIECE_BYTES = 1 << 24
FEATURE = re.compile(rb"^[^#\t\n][^\t\n]*(\t[^\t\n]*){2}(\t\d+){2}\t[^\t\n]*\t[-+.?]\t[012.]\t", re.MULTILINE)
GENE_TYPE = re.compile(rb"gene\t\d")  # also pseudogene and ncRNA_gene
EXON_TYPE = re.compile(rb"\t(exon|CDS|transcript)\t\d")
NAME_KEYS = ("gene_name", "Name", "gene", "gene_id", "ID")
ATTRIBUTE = re.compile(rf'(?:^|;)\s*({"|".join(NAME_KEYS)})(?: +"([^"]*)"|[= ]([^;]*))')


def pieces(path: Path) -> Iterator[bytes]:
    """The file's text, cut between lines."""
    with path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP_MAGIC) else raw
        try:
            while piece := file.read(PIECE_BYTES):
                yield piece + file.readline(PIECE_BYTES)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise DataError(path, f"the compressed data is damaged ({error})", CUT_OFF) from error


def is_gff(text: bytes) -> bool:
    return FEATURE.search(text, 0, 1 << 20) is not None


def lines_of_type(piece: bytes, kind: re.Pattern[bytes]) -> Iterator[str]:
    for match in kind.finditer(piece):
        line = piece[piece.rfind(b"\n", 0, match.start()) + 1 : piece.find(b"\n", match.end())]
        if not line.startswith(b"#"):
            yield line.decode(errors="replace").rstrip()


def parse_genes(path: Path, text: Iterator[bytes]) -> pd.DataFrame:
    """chrom, start, end and name of the gene rows or, in a file that has none, of the exons."""
    genes, exons = [], []
    for piece in text:
        genes += [parse_row(path, line) for line in lines_of_type(piece + b"\n", GENE_TYPE)]
        if not genes:
            exons += [parse_row(path, line) for line in lines_of_type(piece + b"\n", EXON_TYPE)]
    return pd.DataFrame(genes or exons, columns=["chrom", "start", "end", "name"])


def parse_row(path: Path, line: str) -> tuple[str, int, int, str]:
    fields = line.split("\t")
    if len(fields) < 9 or not all(field.isdecimal() and len(field) < 13 for field in fields[3:5]):
        raise DataError(
            path, f"the row {line[:60]!r} is not GTF or GFF3", "repair it, or copy the file again"
        )
    values = {key: quoted or unquote(plain) for key, quoted, plain in ATTRIBUTE.findall(fields[8])}
    name = next((values[key] for key in NAME_KEYS if values.get(key)), "")
    return fields[0], int(fields[3]) - 1, int(fields[4]), name
