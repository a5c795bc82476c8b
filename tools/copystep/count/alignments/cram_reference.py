"""The reference that htslib gets for a CRAM.

It always has every contig. Otherwise htslib would look for the rest in the paths and URLs of the header and
the environment. It lies in a temporary folder, so that no index is written beside the user's files.
"""

import contextlib
import re
from pathlib import Path

import pysam

from copystep.core.errors import DataError
from copystep.core.io.inputs import content_pieces


def stand_in_reference(folder: Path, contigs: dict[bytes, int]) -> Path:
    """Empty contigs in a sparse file. Their lengths must be true, or htslib rebuilds TLEN wrongly."""
    fasta, title = folder / "reference.fa", b">any\n"
    with fasta.open("wb") as file:
        file.write(title)
        file.truncate(len(title) + max(contigs.values(), default=0) + 1)
    rows = (
        b"%b\t%d\t%d\t%d\t%d\n" % (name, size, len(title), size, size + 1) for name, size in contigs.items()
    )
    Path(f"{fasta}.fai").write_bytes(b"".join(rows))
    return fasta


def is_indexed(fasta: Path) -> bool:
    index = Path(f"{fasta}.fai")
    if not index.exists():
        with contextlib.suppress(OSError, ValueError):
            pysam.FastaFile(str(fasta)).close()
    return index.exists()


def true_reference(folder: Path, reference: Path, contigs: dict[bytes, int], cram: Path) -> Path:
    fasta = folder / "reference.fa"
    fasta.symlink_to(reference.resolve())
    for suffix in (".fai", ".gzi"):
        if (index := Path(f"{reference}{suffix}")).is_file():
            Path(f"{fasta}{suffix}").write_bytes(index.read_bytes())
    if not is_indexed(fasta):  # plain gzip cannot be
        fasta = folder / "inflated.fa"
        with fasta.open("wb") as file:
            file.writelines(content_pieces(reference))
        if not is_indexed(fasta):
            raise DataError(reference, "it cannot be indexed as FASTA", "check it with samtools faidx")
    present = set(re.findall(rb"^(\S+)\t[1-9]", Path(f"{fasta}.fai").read_bytes(), re.MULTILINE))
    if missing := [name.decode(errors="replace") for name in contigs if name not in present]:
        cause = f"it lacks {missing[0]}, a contig of {cram}"
        raise DataError(reference, cause, "to decode a CRAM's bases, give the FASTA that it was written with")
    return fasta
