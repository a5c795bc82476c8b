"""A BED or a track states no contig lengths, so another build shows only in its words and its reach."""

import re
from pathlib import Path

import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.names import BUILD_WORDS

SAME_BUILD = "use files of the sample's genome build"


def check_stated_build(path: Path, data: bytes, genome: Genome, owner: Path | str) -> None:
    """Refuse a file whose comments, or else whose name, speak only of other builds."""
    if not (build := genome.build):
        return
    comments = b" ".join(re.findall(rb"^(?:#|track ).*", data[:65536], re.MULTILINE))
    for source, text in (("header", comments.decode(errors="replace")), ("name", path.name)):
        stated = [
            name
            for name, words in BUILD_WORDS.items()
            if re.search(rf"(?<![a-z0-9])({words})(?!\d)|(?<=to)({words})", text, re.IGNORECASE)
        ]
        if build.name in stated:
            return
        if stated:
            cause = f"its {source} says {stated[0]}, but {owner} is {build.name}"
            raise DataError(path, cause, f"{SAME_BUILD}, or correct the {source}")


def check_extent(path: Path, rows: pd.DataFrame, genome: Genome, owner: Path | str) -> None:
    """Some tools write a last bin that overhangs, so only the starts must fit."""
    for contig, last in rows.groupby("chrom", observed=True)["start"].max().items():
        if genome.exact and last > genome.lengths[contig] and genome.is_nuclear_chromosome(contig):
            raise DataError(path, f"it runs past the end of {contig} in {owner}", SAME_BUILD)
