"""What the count stage reads besides alignments."""

from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.annotation.names import TARGET_NAMES, names_in
from copystep.core.errors import DataError, UsageError
from copystep.core.foreign.bed import read_bed
from copystep.core.foreign.fasta import Shares, base_composition, check_early
from copystep.core.genome.contigs import Genome, load_genome
from copystep.core.genome.intervals import Spans, merge
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.kinds import read_any_counts, read_junctions
from copystep.core.runtime.log import note
from copystep.core.tables.table import Table
from copystep.count.alignments.source import Source
from copystep.count.allele_tally import AlleleCounter
from copystep.count.bins import grid
from copystep.count.bins.layout import Plan, spans_of
from copystep.count.bins.options import CountingRules
from copystep.count.bins.targets import cut_tiles
from copystep.count.composition import TILE, stored_shares
from copystep.count.counter import Counter
from copystep.count.settings import CountInputs
from copystep.count.vcf_sites import read_sites

MIN_SPLIT_READS = 2


def counter_for(settings: CountInputs, genome: Genome) -> Counter:
    path, snps = settings.alignments, settings.snps
    if settings.genome:
        genome.check_matches(load_genome(settings.genome), f"--genome {settings.genome}", path)
    if settings.reference:
        check_early(settings.reference, genome, path)
    alleles = AlleleCounter(snps, genome, path, *read_sites(snps, genome, path)) if snps else None
    return Counter(path, genome, read_plan(settings, genome), CountingRules.among(settings), alleles)


def read_plan(settings: CountInputs, genome: Genome) -> Plan:
    if settings.targets and settings.breakpoints:
        raise UsageError("--targets and --breakpoints each lay out the bins; give one of them")
    owner = settings.alignments
    regions, excluded = (
        spans_of(merge(read_bed(path, genome, owner))) if path else None
        for path in (settings.regions, settings.exclude)
    )
    targets, names = read_targets(settings.targets, genome, owner) if settings.targets else (None, None)
    cuts = read_cuts(settings.breakpoints, genome, owner) if settings.breakpoints else None
    return Plan(
        settings.bin_size, regions, excluded or grid.NOWHERE, targets, cuts, settings.targets_only, names
    )


def read_targets(path: Path, genome: Genome, owner: Path) -> tuple[Spans, pd.DataFrame | None]:
    rows = read_bed(path, genome, owner, TARGET_NAMES)
    targets = merge(rows, touching=False)
    if targets.empty:
        raise DataError(path, "it has no targets", "give a BED file with at least one")
    bins = cut_tiles(spans_of(targets), spans_of(rows).start)
    if lost := len(rows) - len(bins.start):
        note(f"{path}: {lost:,} overlapping, repeated or empty targets were merged into their neighbours")
    return bins, names_in(rows)


def read_cuts(path: Path, genome: Genome, owner: Path) -> np.ndarray:
    """Both ends of the junctions that split reads fix within one contig."""
    rows = read_junctions(path, Table("counts", "", genome, pd.DataFrame(), source=owner))
    rows = rows[(rows["split_reads"] >= MIN_SPLIT_READS) & (rows["type"] != "BND")]
    contigs = rows["chrom"].cat.codes.to_numpy(np.int64) * MAX_POSITION
    return np.concatenate([contigs + rows[name].to_numpy() for name in ("position", "mate_position")])


def read_other_counts(source: Source, settings: CountInputs) -> Table:
    for name in ("snps", "targets", "breakpoints"):
        if getattr(settings, name):
            cause = f"it holds counts, and --{name} needs reads"
            raise DataError(source.path, cause, "give a BAM, CRAM or SAM file")
    return read_any_counts(source.path, source, source.format, settings.sample, settings.genome)


def shares_of(bins: Table, settings: CountInputs) -> Shares | None:
    """From the composition where it can give them, else from the reference, if there is one."""
    if settings.composition and (shares := stored_shares(settings.composition, bins)):
        return shares
    if settings.reference:
        return base_composition(settings.reference, bins)
    if settings.composition:
        cause = f"the bins end off its grid of {TILE} bp"
        remedy = "make it with the same --targets and --regions, or give --reference too"
        raise DataError(settings.composition, cause, remedy)
    return None
