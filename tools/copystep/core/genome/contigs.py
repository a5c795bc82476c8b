"""Contigs: their names, order and lengths, and what a known build adds to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.genome.builds import (
    ACROCENTRIC,
    BUILDS,
    CENTROMERE_FLANK,
    HG38,
    SATELLITES_AFTER_CENTROMERE,
    Build,
)
from copystep.core.genome.names import (
    HUMAN_MITOCHONDRIA,
    REMEMBERED_NAMES,
    as_human,
    is_organelle,
    molecule_number,
    sex_letter,
)
from copystep.core.io.delimited import DELIMITERS, lines
from copystep.core.io.inputs import read_bytes
from copystep.core.runtime.limits import check_contigs

# The same separator must follow the length, so that 248,956,422 is not read as 248.
LENGTH_ROW = re.compile(r'\s*"?([^\s",;\0]+)"? *([\t,; ]) *"?([0-9]{1,12})(?:\.0)?"? *(\2|\s*$)')
LONGEST_ORGANELLE = 1_000_000
MOST_CHROMOSOMES = 100
LETTER_BEFORE = {"m": "L", "chrm": "L", "chrc": "B"}
NEIGHBOURS_OF_TEN = ("VIII", "IX", "XI", "XII", "ix", "xi")


@lru_cache(REMEMBERED_NAMES)
def bare_name(contig: str) -> str:
    """The spelling under which `chr1`, `1` and `NC_000001.11`, or `chrM` and `MT`, are the same contig."""
    if human := as_human(contig):
        return human.chromosome
    if contig.startswith(HUMAN_MITOCHONDRIA):
        return "MT"
    name = contig[3:] if contig[:3].lower() == "chr" and len(contig) > 3 else contig
    return {"x": "X", "y": "Y", "m": "MT", "mt": "MT"}.get(name.lower(), name)


def natural_order(contigs: Iterable[str]) -> list[str]:
    """1, 2 ... 10 ... X, Y, MT, then the rest: the order of a table that states none."""

    def key(contig: str) -> tuple[int, list[str]]:
        name = bare_name(contig)
        rank = 0 if name.isdigit() else {"X": 1, "Y": 2, "MT": 3}.get(name, 4)
        return rank, [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]

    return sorted(contigs, key=key)


@dataclass(frozen=True)
class Genome:
    """Contig lengths in genome order. Unless `exact`, they are only the ends of a table's last rows."""

    lengths: dict[str, int]
    exact: bool = True

    @property
    def identity(self) -> tuple[object, ...]:
        """Unlike equality, it tells two orders of the contigs apart."""
        return self.exact, *self.lengths.items()

    @cached_property
    def bare_names(self) -> dict[str, str]:
        return {contig: bare_name(contig) for contig in self.lengths}

    def chromosomes_of(self, build: Build) -> dict[str, str]:
        """The contig that has the length of each of the build's chromosomes, whatever its name."""
        names = {facts[0]: name for name, facts in build.chromosomes.items()}
        found: dict[str, str] = {}
        for contig, length in self.lengths.items():
            if (name := names.get(length)) and (name not in found or self.bare_names[contig] == name):
                found[name] = contig
        return found

    @cached_property
    def build(self) -> Build | None:
        """The human build whose lengths all the human chromosomes here have."""
        build = max(BUILDS.values(), key=lambda build: len(self.chromosomes_of(build)))
        found = self.chromosomes_of(build)
        named = build.chromosomes.keys() & self.bare_names.values()
        return build if found and named <= found.keys() else None

    @cached_property
    def named_build(self) -> str | None:
        """The build that the contigs' names give, as versions of accessions do."""
        builds = {human.build for contig in self.human if (human := as_human(contig))}
        return builds.pop() if len(builds) == 1 else None

    @cached_property
    def human(self) -> dict[str, str]:
        """The contigs that their lengths, or else their names, show to be human chromosomes, and which."""
        if self.build:
            return {contig: name for name, contig in self.chromosomes_of(self.build).items()}
        alike = {contig: name for contig, name in self.bare_names.items() if name in HG38.chromosomes}
        named = {contig: name for contig, name in alike.items() if as_human(contig)}
        return named if 2 * len(named) >= len(alike) else {}

    @cached_property
    def common_names(self) -> dict[str, str]:
        taken = set(self.human.values())  # a xenograft's host has a chromosome 1 too
        others = {contig: f"other_{name}" for contig, name in self.bare_names.items() if name in taken}
        return self.bare_names | others | self.human

    @cached_property
    def by_common_name(self) -> dict[str, str]:
        return {name: contig for contig, name in reversed(self.common_names.items())}

    def common_name(self, contig: str) -> str:
        """The name by which people know one of this genome's contigs, such as 21 or X."""
        return self.common_names.get(contig) or bare_name(contig)

    def find(self, contig: str) -> str | None:
        """This genome's spelling of one name. For the contigs of a whole file, `spellings` knows more."""
        name = bare_name(contig)
        if contig in self.lengths and self.common_name(contig) != f"other_{name}":
            return contig
        return self.by_common_name.get(name)

    def spellings(self, other: Genome) -> dict[str, str]:
        """This genome's spelling of each contig of another that it has."""
        # Where the host of a xenograft has the plain names, chr1 may be either's. The other names tell.
        spelled_alike = any(
            contig in (two.human or two.lengths)
            for one, two in ((self, other), (other, self))
            for contig in one.human
        )
        found = {}
        for contig, name in other.common_names.items():
            if contig in self.lengths and (spelled_alike or self.common_names[contig] == name):
                found[contig] = contig
            elif name in self.by_common_name:
                found[contig] = self.by_common_name[name]
        return found

    def joined(self, other: Genome) -> Genome:
        """With the chromosomes that only the other has."""
        shared = self.spellings(other)
        extra = [contig for contig in other.lengths if contig not in shared and other.is_autosome(contig)]
        return Genome(self.lengths | {contig: other.lengths[contig] for contig in extra}, self.exact)

    @cached_property
    def has_z(self) -> bool:
        """Whether the female has two kinds of sex chromosome, Z and W, as in birds and moths."""
        return "Z" in self.by_common_name and not {"X", "Y", "V"} & self.by_common_name.keys()

    @cached_property
    def sex_chromosomes(self) -> dict[str, str]:
        """Contigs as X or Y, for which Z and W also stand. Beside IX or XI, as in yeast, X is a number."""
        if self.human or self.has_z:
            letters = {"Z": "X", "W": "Y"} if self.has_z else {"X": "X", "Y": "Y"}
            names = self.human or self.common_names
            return {contig: letters[name] for contig, name in names.items() if name in letters}
        return {
            contig: letter
            for contig in self.lengths
            if (letter := sex_letter(contig))
            and not any(contig[:-1] + numeral in self.lengths for numeral in NEIGHBOURS_OF_TEN)
        }

    def sex_chromosome(self, contig: str) -> str | None:
        return self.sex_chromosomes.get(contig)

    def is_nuclear_chromosome(self, contig: str) -> bool:
        """False for organelles and, beside human chromosomes, for alts, decoys, scaffolds and a host."""
        if self.human:
            return contig in self.human
        # M and C are organelles, unless the chromosomes go by letters.
        if letter_before := LETTER_BEFORE.get(contig.lower()):
            return letter_before in self.by_common_name
        return not is_organelle(contig) and contig not in self.stray_molecules

    @cached_property
    def stray_molecules(self) -> set[str]:
        """RefSeq numbers an assembly's chromosomes in a row, and its organelles apart."""
        long = [contig for contig, length in self.lengths.items() if length > LONGEST_ORGANELLE]
        row = np.array([number for contig in long if (number := molecule_number(contig))])
        numbers = {contig: number for contig in self.lengths if long and (number := molecule_number(contig))}
        return {contig for contig, number in numbers.items() if (abs(row - number) > MOST_CHROMOSOMES).all()}

    def is_autosome(self, contig: str) -> bool:
        return self.is_nuclear_chromosome(contig) and not self.sex_chromosome(contig)

    @cached_property
    def autosomal(self) -> np.ndarray:
        """For each contig in order, whether it is an autosome."""
        flags = np.array([self.is_autosome(contig) for contig in self.lengths])
        flags.flags.writeable = False  # every caller gets this one array
        return flags

    def centromere(self, contig: str) -> tuple[int, int] | None:
        facts = self.build.chromosomes.get(self.common_name(contig)) if self.build else None
        return facts[1:] if facts and facts[2] else None

    def satellites(self, contig: str) -> tuple[int, int]:
        """The part of a human chromosome in which few reads can be placed."""
        if not (centromere := self.centromere(contig)):
            return 0, 0
        name = self.common_name(contig)
        start = 0 if name in ACROCENTRIC else centromere[0] - CENTROMERE_FLANK
        return start, centromere[1] + SATELLITES_AFTER_CENTROMERE.get(name, CENTROMERE_FLANK)

    def pseudoautosomal(self, contig: str) -> list[tuple[int, int]]:
        return self.build.pseudoautosomal.get(self.common_name(contig), []) if self.build else []

    def check_matches(self, other: Genome, other_file: Path | str, own_file: Path | str) -> None:
        """Refuse a file that shares no contig with this genome, or gives one another length."""
        shared = self.spellings(other)
        remedy = "use files of one genome build"
        if not shared:
            raise DataError(other_file, f"it shares no contig with {own_file}", remedy)
        if not (self.exact and other.exact):
            return
        for contig, own in shared.items():
            # hg19 and GRCh37 differ in their mitochondria alone. What is never called may differ.
            here, there = other.lengths[contig], self.lengths[own]
            if here != there and self.is_nuclear_chromosome(own):
                cause = f"{contig} is {here:,} bp here but {there:,} bp in {own_file}"
                raise DataError(other_file, cause, remedy)


def load_genome(name: str) -> Genome:
    """The genome that `--genome` names: a human build or a .fai file."""
    by_assembly = {build.assembly.lower(): build for build in BUILDS.values()}
    if build := (by_assembly | BUILDS).get(name.lower()):
        return Genome({contig: facts[0] for contig, facts in build.chromosomes.items()})
    remedy = f"--genome takes {', '.join(BUILDS)} or a .fai file of contig names and lengths"
    if not Path(name).exists():
        raise DataError(name, "no such build or file", remedy)
    path, lengths = Path(name), {}
    data = read_bytes(path)
    check_contigs(path, data.count(b"\n"))
    for _, _, line in lines(path, data):
        if line.startswith("#") or not line.strip(DELIMITERS):
            continue
        if not (row := LENGTH_ROW.match(line)):
            raise DataError(name, f"the row {line[:60]!r} is not a contig and its length", remedy)
        if row[1] in lengths:
            raise DataError(name, f"it lists {row[1]} twice", "give each contig once")
        lengths[row[1]] = int(row[3])
    if not lengths:
        raise DataError(name, "the file is empty", remedy)
    return Genome(lengths)
