"""What a contig's name says by itself, where no length is known."""

import re
from functools import lru_cache
from typing import NamedTuple

from copystep.core.genome.builds import HG38

REMEMBERED_NAMES = 1 << 20  # every stage asks again, and a draft assembly has very many
BUILD_WORDS = {
    "hg18": r"hg18|ncbi36",
    "hg19": r"hg19|grch37|hs37d5",
    "hg38": r"hg38|grch38",
    "t2t": r"t2t|chm13",
    "mouse": r"mm9|mm10|mm39|grcm3\d",
}
HUMAN_BUILDS = "|".join(words for build, words in BUILD_WORDS.items() if build != "mouse")
HUMAN_TAG = rf"({HUMAN_BUILDS}|human|homo_?sapiens|hs|hsa|hsap|hg)"
CHROMOSOME = r"(?:chr)?([1-9]|1\d|2[0-2]|X|Y)"
PREFIXED = re.compile(rf"{HUMAN_TAG}(?:[\W_]+|(?=chr)){CHROMOSOME}", re.IGNORECASE)
SUFFIXED = re.compile(rf"{CHROMOSOME}[\W_]+{HUMAN_TAG}", re.IGNORECASE)
ACCESSION = re.compile(r"(?:^|\|)([A-Z]{1,2}_?\d{5,6})(\.\d+)?(?:$|\|)")  # also as in gi|1|ref|NC_000001.11|
GRCH38_VERSIONS = "11 12 12 12 10 12 14 11 12 11 10 12 11 9 10 10 11 10 10 11 9 11 11 10"
MOUSE_SEX_CHROMOSOMES = {"NC_000086": "X", "NC_000087": "Y", "CM001013": "X", "CM001014": "Y"}
SEX_LETTER = re.compile(r"(?:chr|.*[\W_]chr|.*chromosome[\W_]?)?([XY])", re.IGNORECASE)

ORGANELLE = re.compile(
    r"mitochond|chloroplast|plastid|apicoplast|kinetoplast|maxicircle"
    r"|(^|[\W_])(chr)?(mt|mit|mito|mtdna|pt|pltd|cp|cpdna|api)(_v\d+)?$|(^|[\W_])chr(m|mt)($|[\W_])",
    re.IGNORECASE,
)
HUMAN_MITOCHONDRIA = ("NC_012920", "NC_001807", "J01415", "CP068254")
ORGANELLE_ACCESSIONS = {
    *HUMAN_MITOCHONDRIA,
    *("NC_005089", "AY172335", "NC_001665"),  # mouse, rat
    *("NC_002008", "NC_006853", "NC_000845", "NC_053523", "NC_002333"),  # dog, cow, pig, chicken, zebrafish
    *("NC_024511", "KJ947872", "NC_001328", "X54252"),  # fly, worm
    *("NC_001224", "KP263414", "AJ011856", "NC_001326"),  # budding and fission yeast
    *("NC_000932", "AP000423", "NC_037304", "NC_001284", "BK010421"),  # Arabidopsis
    *("NC_001320", "NC_011033", "NC_001666", "NC_007982"),  # rice, maize
}


class Human(NamedTuple):
    """A human chromosome, such as 21 or X, and its build if the name gives one."""

    chromosome: str
    build: str | None


def human_accessions() -> dict[str, Human]:
    """RefSeq's and GenBank's. GRCh37 and GRCh38 share theirs, and differ in the version."""
    known = {}
    versions = map(int, GRCH38_VERSIONS.split())
    for number, (name, latest) in enumerate(zip(HG38.chromosomes, versions, strict=True), 1):
        for accession, version in ((f"NC_{number:06}", latest), (f"CM{662 + number:06}", 2)):
            known[accession] = Human(name, None)
            for age, build in enumerate(("hg38", "hg19", "hg18")):
                known[f"{accession}.{version - age}"] = Human(name, build)
        genbank = "CP086569" if name == "Y" else f"CP{68278 - number:06}"
        known[genbank] = Human(name, None)
        known[f"{genbank}.2"] = known[f"NC_{60924 + number:06}"] = Human(name, "t2t")
    return known


HUMAN_ACCESSIONS = human_accessions()


@lru_cache(REMEMBERED_NAMES)
def as_human(contig: str) -> Human | None:
    """What an accession stands for, or a name such as GRCh38_chr1 in a reference of two species."""
    if found := ACCESSION.search(contig):
        return HUMAN_ACCESSIONS.get(found[1] + (found[2] or "")) or HUMAN_ACCESSIONS.get(found[1])
    if found := PREFIXED.fullmatch(contig):
        tag, chromosome = found.groups()
    elif found := SUFFIXED.fullmatch(contig):
        chromosome, tag = found.groups()
    else:
        return None
    builds = (build for build, words in BUILD_WORDS.items() if re.fullmatch(words, tag.lower()))
    return Human(chromosome.upper(), next(builds, None))


@lru_cache(REMEMBERED_NAMES)
def is_organelle(contig: str) -> bool:
    found = ACCESSION.search(contig)
    return found[1] in ORGANELLE_ACCESSIONS if found else ORGANELLE.search(contig) is not None


@lru_cache(REMEMBERED_NAMES)
def sex_letter(contig: str) -> str | None:
    """X or Y, if a name in any species says so."""
    if found := ACCESSION.search(contig):
        return MOUSE_SEX_CHROMOSOMES.get(found[1])
    return found[1].upper() if (found := SEX_LETTER.fullmatch(contig)) else None


def molecule_number(contig: str) -> int | None:
    """The number of a RefSeq accession for a whole molecule, as against a scaffold."""
    found = ACCESSION.search(contig)
    return int(found[1][3:]) if found and found[1].startswith("NC_") else None
