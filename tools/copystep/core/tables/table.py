"""The tables that stages exchange: a DataFrame in genome order, its genome and its header."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import on_genome
from copystep.core.tables.facts import Facts

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Table:
    """`frame.chrom` is categorical over all the genome's contigs."""

    kind: str
    sample: str
    genome: Genome
    frame: pd.DataFrame
    facts: Facts = field(default_factory=Facts)
    source: Path = Path("table")  # named in errors, never written

    def holding(self, frame: pd.DataFrame, kind: str = "") -> Table:
        return replace(self, frame=frame, kind=kind or self.kind)

    def knowing(self, facts: Facts) -> Table:
        return replace(self, facts=self.facts | facts)

    def on(self, genome: Genome) -> Table:
        """The rows on another genome's contigs, in its spelling and order."""
        return replace(self, genome=genome, frame=on_genome(self.frame, genome, self.genome))

    def grid_identity(self) -> tuple[object, ...]:
        """Equal for tables with the same bins on the same genome."""
        places = (self.frame["chrom"].cat.codes, self.frame["start"], self.frame["end"])
        return self.genome.identity, *(
            hashlib.sha1(column.to_numpy().tobytes()).digest() for column in places
        )

    def renamed(self, name: str) -> Table:
        """Our own table keeps its earlier names, as hashes, since renaming may be meant to hide them."""
        earlier = tuple(sorted(self.names())) if self.kind and self.sample not in ("", name) else None
        return replace(self.knowing(Facts(earlier_names=earlier)), sample=name)

    def names(self) -> set[str]:
        return {name_hash(self.sample), *(self.facts.earlier_names or ())}

    def is_same_sample(self, other: Table) -> bool:
        """A shared earlier name is not enough: samples are often renamed because they all had the same."""
        return name_hash(self.sample) in other.names() or name_hash(other.sample) in self.names()


def name_hash(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:12]
