"""Whether a side file is of the sample's build: by its contigs and rows, else by its header or its name."""

import re
from pathlib import Path

import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.builds import BUILDS, Build
from copystep.core.genome.contigs import Genome
from copystep.core.genome.names import BUILD_WORDS
from copystep.core.io.sam_header import sam_header

SAME_BUILD = "use files of the sample's genome build"
ANY_BUILD = "|".join(f"(?P<{build}>{words})" for build, words in BUILD_WORDS.items())
MENTION = re.compile(rf"(?:(?<![a-z0-9])|(?<=to)|(?<=from|over)|(?<=lifted))(?:{ANY_BUILD})(?!\d)")
LIFTED = re.compile(r"(?<!un)(?<!not)(?<!not.)(?<!pre)(?<!pre.)(lift|crossmap|remap)")
BEFORE_TARGET = re.compile(r"(\d|lift(ed)?|over|map(ped)?|converted)[\W_]*to[\W_]*$")
BEFORE_SOURCE = re.compile(r"from[\W_]*$")


def check_stated_build(
    path: Path,
    start: bytes,
    rows: pd.DataFrame,
    genome: Genome,
    owner: Path | str,
    stated: Genome | None = None,
) -> None:
    """`start` holds the file's header, `rows` are in its own spelling, and `stated` has any lengths in it."""
    if not stated and (header := sam_header(start)) and header.lengths:
        stated = Genome(header.lengths)
    if stated and stated.exact:
        genome.check_matches(stated, path, owner)
        return
    if not (build := genome.build):
        return
    by_contig = rows.groupby("chrom", observed=True)
    reach = Genome(by_contig["end"].max().to_dict(), exact=False)
    if reach.named_build not in (None, build.name):
        cause = f"its contigs are named as those of {reach.named_build}, but {owner} is {build.name}"
        raise DataError(path, cause, SAME_BUILD)
    if reach.named_build or reach.chromosomes_of(build):
        return
    starts = {reach.common_name(str(name)): last for name, last in by_contig["start"].max().items()}
    comments = b" ".join(re.findall(rb"^(?:#|track ).*", start[:65536], re.MULTILINE))
    for source, text in (("header", comments.decode(errors="replace")), ("name", path.name)):
        claimed, left = builds_in(text.lower())
        if build.name in claimed:
            return
        possible = [name for name in claimed if name not in BUILDS or fits(starts, BUILDS[name])]
        if possible or build.name in left:
            said = possible[0] if possible else f"that it was lifted from {build.name}"
            cause = f"its {source} says {said}, but {owner} is {build.name}"
            raise DataError(path, cause, f"{SAME_BUILD}, or correct the {source}")


def builds_in(text: str) -> tuple[list[str], list[str]]:
    """The builds that the words claim, and those that they say the file was lifted from."""
    named = [(str(found.lastgroup), text[: found.start()][-20:]) for found in MENTION.finditer(text)]
    if targets := [build for build, before in named if BEFORE_TARGET.search(before)]:
        return targets, []
    if not LIFTED.search(text):
        return [build for build, _ in named], []
    sources = [build for build, before in named if BEFORE_SOURCE.search(before)]
    others = [build for build, _ in named if build not in sources]
    # In genes_hg19_lifted, hg19 may be either end of the lift. Of two builds, the second is the target.
    return (others[-1:] if sources or len(set(others)) > 1 else []), sources


def fits(last_starts: dict[str, int], build: Build) -> bool:
    return all(last_starts.get(name, 0) <= facts[0] for name, facts in build.chromosomes.items())


def check_extent(path: Path, rows: pd.DataFrame, genome: Genome, owner: Path | str) -> None:
    """Some tools write a last bin that overhangs, so only the starts must fit."""
    for contig, last in rows.groupby("chrom", observed=True)["start"].max().items():
        if genome.exact and last > genome.lengths[contig] and genome.is_nuclear_chromosome(contig):
            raise DataError(path, f"it runs past the end of {contig} in {owner}", SAME_BUILD)
