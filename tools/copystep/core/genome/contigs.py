"""Contigs: their names, order and lengths, and what a known build adds to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.genome.builds import BUILDS, Build
from copystep.core.io.delimited import DELIMITERS, lines
from copystep.core.io.inputs import read_bytes
from copystep.core.runtime.limits import check_contigs

# The same separator must follow the length, so that 248,956,422 is not read as 248.
LENGTH_ROW = re.compile(r'\s*"?([^\s",;\0]+)"? *([\t,; ]) *"?([0-9]{1,12})(?:\.0)?"? *(\2|\s*$)')


def bare_name(contig: str) -> str:
    """The spelling under which `chr1` and `1`, or `chrM` and `MT`, are the same contig."""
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

    @cached_property
    def by_bare_name(self) -> dict[str, str]:
        return {bare_name(contig): contig for contig in reversed(self.lengths)}

    def find(self, contig: str) -> str | None:
        """This genome's spelling of another file's contig."""
        return contig if contig in self.lengths else self.by_bare_name.get(bare_name(contig))

    @cached_property
    def build(self) -> Build | None:
        """The human build whose lengths all the chromosomes here have."""
        for build in BUILDS.values():
            shared = [(self.find(name), facts[0]) for name, facts in build.chromosomes.items()]
            agree = [self.lengths[contig] == length for contig, length in shared if contig]
            if agree and all(agree):
                return build
        return None

    def common_name(self, contig: str) -> str:
        """The name by which people know one of this genome's contigs, such as 21 or X."""
        return bare_name(contig)

    def sex_chromosome(self, contig: str) -> str | None:
        """X or Y, if the contig is one of them."""
        return name if (name := self.common_name(contig)) in ("X", "Y") else None

    def is_nuclear_chromosome(self, contig: str) -> bool:
        """False for mitochondria and, in a known build, for alts, decoys and unplaced scaffolds."""
        name = bare_name(contig)
        return name in self.build.chromosomes if self.build else name != "MT"

    def is_autosome(self, contig: str) -> bool:
        return self.is_nuclear_chromosome(contig) and not self.sex_chromosome(contig)

    @cached_property
    def autosomal(self) -> np.ndarray:
        """For each contig in order, whether it is an autosome."""
        flags = np.array([self.is_autosome(contig) for contig in self.lengths])
        flags.flags.writeable = False  # every caller gets this one array
        return flags

    def centromere(self, contig: str) -> tuple[int, int] | None:
        facts = self.build.chromosomes.get(bare_name(contig)) if self.build else None
        return facts[1:] if facts and facts[2] else None

    def pseudoautosomal(self, contig: str) -> list[tuple[int, int]]:
        return self.build.pseudoautosomal.get(bare_name(contig), []) if self.build else []

    def check_matches(self, other: "Genome", other_file: Path | str, own_file: Path | str) -> None:
        """Refuse a file that shares no contig with this genome, or gives one another length."""
        shared = [(own, contig) for contig in other.lengths if (own := self.find(contig))]
        remedy = "use files of one genome build"
        if not shared:
            raise DataError(other_file, f"it shares no contig with {own_file}", remedy)
        if not (self.exact and other.exact):
            return
        for own, contig in shared:
            # hg19 and GRCh37 differ in their mitochondria alone, which are never called.
            here, there = other.lengths[contig], self.lengths[own]
            if here != there and bare_name(own) != "MT":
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
