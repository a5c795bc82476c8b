"""What a pass over alignments adds up, and the tables that come of it."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import Spans
from copystep.core.tables.facts import Facts
from copystep.core.tables.table import Table
from copystep.core.tables.whole_sample import region_facts
from copystep.count.alignments.bam import Batch
from copystep.count.allele_tally import AlleleCounter
from copystep.count.bins import grid
from copystep.count.bins.layout import Plan, frame_of, plan_bins, require_bins
from copystep.count.bins.options import CountingRules
from copystep.count.bins.tally import Tally
from copystep.count.junctions.finder import SUPPORT_LEVELS, EvidenceGatherer, JunctionFinder


class Counted(NamedTuple):
    counts: Table
    junctions: Table | None = None
    alleles: Table | None = None


class Counter:
    def __init__(
        self, path: Path, genome: Genome, plan: Plan, rules: CountingRules, alleles: AlleleCounter | None
    ) -> None:
        self.path, self.genome, self.plan, self.alleles = path, genome, plan, alleles
        self.regions, self.excluded = plan.regions or grid.whole_genome(genome), plan.excluded
        bins, self.finest = plan_bins(path, plan, self.regions)
        self.surrounded = bool(plan.regions and not plan.targets)
        if self.surrounded:
            bins = grid.with_surroundings(path, bins, self.regions, genome)
        self.tally = Tally(bins, rules)
        self.gatherer = EvidenceGatherer(path, genome, self.tally.unwanted)
        self.finder = JunctionFinder(genome)

    def add(self, batches: Iterable[Batch], keep_evidence: Callable[[np.ndarray], None]) -> None:
        for data, records in batches:
            fresh = self.tally.add(data, records)
            for rows in self.gatherer.rows_of(data, records):
                keep_evidence(rows)
            if self.alleles:
                self.alleles.add(data, records, fresh)

    def sums(self) -> list[np.ndarray]:
        """Flat views of all that adds up over the reads, in whatever order they come."""
        alleles = [self.alleles.reads.ravel()] if self.alleles else []
        return [self.tally.cells.view(np.int64), self.gatherer.fragment_lengths, *alleles]

    def tables(self, sample: str, made: Facts, with_junctions: bool) -> Counted:
        limits, library = (self.regions, self.excluded), self.gatherer.library
        if not self.tally.has_reads():
            cause = f"it has no mapped, primary reads of sample {sample}"
            raise DataError(self.path, cause, "check the step that aligned it")
        junctions = self.finder.frame(library, *limits) if with_junctions else None
        support = Facts(junction_support=SUPPORT_LEVELS[self.finder.level])
        del self.finder
        frame, facts = self.counts_frame()
        facts |= Facts(fragment_length=library.median if library else None)
        counts = Table("counts", sample, self.genome, frame, made | facts, self.path)
        return Counted(
            counts,
            None if junctions is None else counts.holding(junctions, "junctions").knowing(support),
            counts.holding(self.alleles.frame(*limits), "alleles") if self.alleles else None,
        )

    def counts_frame(self) -> tuple[pd.DataFrame, Facts]:
        """Unless their size was fixed, the bins were counted at the finest."""
        genome, size, facts = self.genome, self.finest, Facts()
        bins, sums = self.tally.finish()
        if self.surrounded:
            inside = self.regions.overlaps(*bins)
            facts = region_facts(frame_of(genome, Spans(*np.array(bins)), sums), genome)
            bins, sums = bins.take(inside), {name: values[inside] for name, values in sums.items()}
        if size and not self.plan.bin_size and self.plan.cuts is None:
            size = grid.choose_size(bins, sums["reads"], size)
        if size and size != self.finest:
            bins, sums = grid.coarsen(bins, sums, size)
        if len(self.excluded.start):
            keep = ~self.excluded.overlaps(*bins)
            require_bins(self.path, keep.sum())
            bins, sums = bins.take(keep), {name: sums.pop(name)[keep] for name in list(sums)}
        with np.errstate(invalid="ignore"):
            depth = sums.pop("bases") / (bins.end - bins.start)
            mapq = np.divide(sums.pop("mapq"), sums["reads"] + sums["ambiguous"], dtype=np.float32)
        columns = {"reads": sums["reads"], "depth": depth, "mapq": mapq, "ambiguous": sums["ambiguous"]}
        return frame_of(genome, bins, columns), facts | Facts(bin_size=size)
