"""Judges a plain table before `--regions` or `--exclude` cut it, after which no absent row is a fault."""

import numpy as np

from copystep.core.genome.contigs import Genome, load_genome
from copystep.core.genome.extent import LONGEST_CLONAL_LOSS, LONGEST_LOSS, is_whole_genome
from copystep.core.genome.intervals import Spans
from copystep.core.genome.off_target import covers_genome
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.runtime.log import note
from copystep.core.tables.table import Table
from copystep.count.bins import grid
from copystep.count.bins.layout import Plan, spans_of


def promised_genome(table: Table) -> Genome | None:
    """If it was meant to hold a whole genome: its own, followed by the autosomes that it lacks."""
    genome, frame = table.genome, table.frame
    if table.facts.rules or table.facts.is_limited or not genome.build:
        return None
    is_whole = covers_genome(frame) and is_whole_genome(frame, genome)
    return genome.joined(load_genome(genome.build.name)) if is_whole else None


def judged_for_absent_rows(table: Table, genome: Genome, plan: Plan) -> Table:
    """Fails it for a long stretch that was asked for and has no row. Many tools leave out Y, or all of X."""
    rows, short = spans_of(table.frame), []
    lacking = (plan.regions or grid.whole_genome(genome)).within(outside(rows)).within(outside(plan.excluded))
    for index, contig in enumerate(genome.lengths):
        origin, sex = index * MAX_POSITION, genome.sex_chromosome(contig)
        if genome.is_autosome(contig) or (sex == "X" and (table.frame["chrom"] == contig).any()):
            low, high = genome.satellites(contig)
            own = lacking.within(Spans(origin + np.array([0, high]), origin + np.array([low, MAX_POSITION])))
            between_rows = np.bincount(np.searchsorted(rows.start, own.start), own.end - own.start, 1)
            short += [contig] * bool(between_rows.max() > (LONGEST_CLONAL_LOSS if sex else LONGEST_LOSS))
    if not short:
        return table
    note(f"{table.source}: it has no rows for long stretches of {', '.join(short)}")
    return table.knowing(table.facts.failing("MissingData"))


def outside(spans: Spans) -> Spans:
    start, end = np.append(0, spans.end), np.append(spans.start, np.iinfo(np.int64).max)
    return Spans(start, end).take(end > start)
