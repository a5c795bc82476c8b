"""Many samples' tables, matched by the name inside each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import gene_overlaps, strongest
from copystep.core.errors import UsageError
from copystep.core.foreign.spreadsheets import as_text_cell
from copystep.core.genome.contigs import Genome, natural_order
from copystep.core.genome.intervals import covered_share, mean_over
from copystep.core.genome.positions import on_genome
from copystep.core.tables.places import Places
from copystep.core.tables.sex import SEXES, as_in_mammals, normal_copies
from copystep.core.tables.summary import facts_in, headline, is_unconfirmed, unassessed
from copystep.core.tables.table import Table
from copystep.plot.shown.sample import may_be_tumor, passing_calls

ALL_TARGETS = "all targets"


@dataclass(frozen=True)
class Coverage:
    """Runs of all the bins, and of the masked ones. Samples on the same bins share one frame of them."""

    bins: pd.DataFrame
    masked: pd.DataFrame


@dataclass(frozen=True)
class Member:
    """`profile` holds the segments or, failing those, averaged bins. It is empty if the sample `failed`.

    A tumor's `states` are those of its `tiles`, the rows of its copy number table, that have one.
    Its `coverage` is known if its ratios were read.
    """

    name: str
    profile: Table
    extent: pd.DataFrame
    calls: pd.DataFrame | None
    summary: dict[str, Any]
    failed: bool
    tiles: pd.DataFrame | None
    coverage: Coverage | None = None

    @cached_property
    def states(self) -> pd.DataFrame | None:
        return None if self.tiles is None else self.tiles[self.tiles["change"].notna()]

    @property
    def is_prenatal(self) -> bool:
        return self.summary.get("assay") == "nipt"

    @property
    def targets(self) -> dict[str, Any]:
        return {} if self.failed else self.summary.get("targets") or {}

    @property
    def unjudged(self) -> dict[str, str]:
        """By gene, the exons in which a change could have been missed."""
        exons = self.targets.get("exons_not_judged") or {}
        parts = {
            gene: "exon " * bool(re.match(r"[\d-]+(,|$)", text)) + text
            for gene, text in exons.items()
            if text
        }
        return parts | dict.fromkeys(self.targets.get("genes_not_judged") or [], ALL_TARGETS)

    @property
    def ploidy(self) -> float:
        """The normal copy number of an autosome."""
        stated = facts_in(self.summary).ploidy
        return stated if stated and self.summary.get("assay") != "tumor" else 2.0

    def normal_share(self, spans: pd.DataFrame) -> np.ndarray:
        """The depth that the sample's sex gives each span, with the autosomes as 1."""
        table = self.profile.holding(on_genome(spans.assign(row=np.arange(len(spans))), self.profile.genome))
        share, places = np.ones(len(spans)), Places.of(table)
        if sex := self.summary.get("sex"):
            x, y = normal_copies(as_in_mammals(sex, table.genome) if sex in SEXES else None)
            share[table.frame["row"]] = np.select([places.x, places.on_y], [x / 2, y / 2], 1)
        return share


def members_of(
    profiles: dict[str, Table],
    calls: dict[str, Table],
    summaries: dict[str, dict[str, Any]],
    states: dict[str, Table],
) -> list[Member]:
    """The samples in the order of their names, all on one genome."""
    if not profiles:
        raise UsageError("a cohort needs the ratios or --segments of its samples")
    for flag, given in (("--calls", calls), ("--summary", summaries), ("--copy-number", states)):
        if stray := sorted(given.keys() - profiles.keys()):
            raise UsageError(f"{flag} has sample {stray[0]}, which has no ratios or segments; give them too")
        if given and (lacking := sorted(profiles.keys() - given.keys())):
            raise UsageError(f"{flag} lacks sample {lacking[0]}; give a file for every sample, or for none")
    names = sorted(profiles, key=lambda name: (re.sub(r"\d+", lambda run: run[0].zfill(20), name), name))
    genome = common_genome([profiles[name] for name in names], [*calls.values(), *states.values()])
    return [
        member_of(name, profiles[name], calls.get(name), summaries.get(name, {}), states.get(name), genome)
        for name in names
    ]


def member_of(
    name: str,
    profile: Table,
    calls: Table | None,
    summary: dict[str, Any],
    states: Table | None,
    genome: Genome,
) -> Member:
    """A sample that failed quality control keeps its name and summary, but none of its results count."""
    failed = headline(summary)["quality_control"] == "fail"
    failed |= any(table.facts.faults for table in (profile, calls) if table)
    rows, profile = slice(0 if failed else None), profile.on(genome)
    passing = passing_calls(calls.on(genome))[rows] if calls else None
    tiles = states.on(genome).frame[rows] if states else None
    return Member(name, profile.holding(profile.frame[rows]), profile.frame, passing, summary, failed, tiles)


def goes_by_state(members: list[Member]) -> bool:
    """Whether figures show states, not depth. They need tumors, and one at least with a purity."""
    are_tumors = all(may_be_tumor(member.summary) for member in members)
    return are_tumors and any(member.states is not None and len(member.states) for member in members)


def common_genome(profiles: list[Table], others: Iterable[Table]) -> Genome:
    """Every contig of any sample, in the first's spelling. Tables of another build are refused."""
    first = next((table for table in profiles if table.genome.exact), profiles[0])
    genome = first.genome
    for table in (*profiles, *others):
        if table.genome == first.genome or table.frame.empty:
            continue
        first.genome.check_matches(table.genome, table.source, first.source)
        lengths = dict(genome.lengths)
        for contig, length in table.genome.lengths.items():
            own = genome.find(contig) or contig
            if own not in lengths or not genome.exact:
                lengths[own] = max(length, lengths.get(own, 0))
        order = lengths if genome.exact and len(lengths) == len(genome.lengths) else natural_order(lengths)
        genome = Genome({contig: lengths[contig] for contig in order}, genome.exact)
    return genome


def gene_matrix(members: list[Member], genes: pd.DataFrame, values: str) -> pd.DataFrame:
    names = genes["name"].map(as_text_cell).rename("gene")
    columns = [names, genes["chrom"].astype(str).map(as_text_cell), genes["start"], genes["end"]]
    for member in members:
        cells = mean_over(genes, member.profile.frame, "log2")
        if values == "copy-number":
            normal = np.ceil(member.ploidy * member.normal_share(genes))
            unseen = np.isnan(cells) | is_unconfirmed(member.summary)
            unseen |= covered_share(genes, unassessed(member.summary, member.profile.genome)) > 0
            cells = gene_copies(genes, member.calls, np.where(unseen, np.nan, normal))
        elif values == "state":
            cells = gene_states(genes, member.states)
        columns.append(pd.Series(cells, name=member.name))
    return pd.concat(columns, axis="columns")


def gene_copies(genes: pd.DataFrame, calls: pd.DataFrame, normal: np.ndarray) -> np.ndarray:
    """That of the strongest call which surely reaches each gene, or holds most of it."""
    pairs = gene_overlaps(genes, calls).query("is_sure or holds_gene")
    covering = calls.iloc[pairs["call"]]
    best = strongest(pairs["gene"].to_numpy(), covering["log2"].to_numpy(float), len(genes))
    return np.where(best >= 0, np.append(covering["copy_number"].to_numpy(float), np.nan)[best], normal)


def gene_states(genes: pd.DataFrame, states: pd.DataFrame) -> np.ndarray:
    """The strongest of the rows that hold most of each gene, or lie mostly in it."""
    pairs = gene_overlaps(genes, states.assign(start_high=states["end"], end_low=states["start"]))
    pairs = pairs.query("is_sure or holds_gene")
    covering = states.iloc[pairs["call"]]
    best = strongest(pairs["gene"].to_numpy(), covering["change"].to_numpy(), len(genes))
    return np.append(covering["state"].to_numpy(object), np.nan)[best]
