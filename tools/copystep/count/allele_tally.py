"""Counts the reads of each allele at the SNP sites of a VCF."""

from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import Spans
from copystep.core.runtime.jit import kernel
from copystep.count.alignments.records import ALIGNED, ON_READ, ON_REFERENCE, uint8_at, uint32_at
from copystep.count.bins.layout import frame_of
from copystep.count.library.conversion import MARKS, TRIED_READS, UNCONVERTED, conversion_of

MIN_MAPQ = 20
MIN_BASE_QUALITY = 13
SAME_AS_REFERENCE = 0
REF, ALT, OTHER, UNTOLD = 0, 1, 2, -1
CONVERSIONS = np.array([(-1, -1), (2, 8), (4, 1)])  # for each, a base and what it becomes, in a BAM's codes
MAX_OTHER_SHARE, ENOUGH_READS = 0.2, 200


@kernel
def allele_of(base: int, ref: int, alt: int, conversion: int) -> int:
    """A converted read says nothing where one allele turns into the other."""
    original, converted = CONVERSIONS[conversion, 0], CONVERSIONS[conversion, 1]
    if original in (ref, alt):
        if converted in (ref, alt):
            return UNTOLD
        base = original if base == converted else base
    return REF if base in (np.int64(ref), SAME_AS_REFERENCE) else ALT if base == alt else OTHER


@kernel
def count_alleles(
    data: np.ndarray,
    records: np.ndarray,
    fresh: np.ndarray,
    sites: np.ndarray,
    codes: np.ndarray,
    marks: np.ndarray,
    trying: np.ndarray,
    reads: np.ndarray,
) -> None:
    """Each record is read from its `fresh` place on, so overlapping mates count once.

    `trying` holds the end of the contig, and for how many more of its reads to look for a conversion.
    Once one is found, that is all of them.
    """
    first = np.searchsorted(sites, records[0].start) if len(records) else 0
    for index, record in enumerate(records):
        while first < len(sites) and sites[first] < record.start:
            first += 1
        if first == len(sites) or sites[first] >= record.end or record.mapq < MIN_MAPQ or not record.bases:
            continue
        site, place, offset, conversion = first, record.start, 0, UNCONVERTED
        if record.limit != trying[0]:
            trying[0], trying[1] = record.limit, TRIED_READS
        if trying[1]:
            conversion = conversion_of(data, record, marks)
            trying[1] = trying[1] - 1 if conversion == UNCONVERTED else -1
        for operation in range(record.operations):
            word = uint32_at(data, record.cigar + 4 * operation)
            kind, length = word & 15, word >> 4
            end = place + length * (ON_REFERENCE >> kind & 1)
            while site < len(sites) and sites[site] < end:
                at = offset + sites[site] - place
                usable = ALIGNED >> kind & 1 and sites[site] >= fresh[index]
                if usable and uint8_at(data, record.tags - record.bases + at) >= MIN_BASE_QUALITY:
                    base = uint8_at(data, record.sequence + at // 2) >> (0 if at % 2 else 4) & 15
                    allele = allele_of(base, codes[site, REF], codes[site, ALT], conversion)
                    if allele != UNTOLD:
                        reads[site, allele] += 1
                site += 1
            place = end
            offset += length * (ON_READ >> kind & 1)


class AlleleCounter:
    def __init__(self, path: Path, genome: Genome, owner: Path, sites: np.ndarray, codes: np.ndarray) -> None:
        self.path, self.genome, self.owner = path, genome, owner
        self.sites, self.codes, self.trying = sites, codes, np.zeros(2, np.int64)
        self.reads = np.zeros((len(self.sites), 3), np.uint32)

    def another(self) -> AlleleCounter:
        """An empty one for the same sites."""
        return AlleleCounter(self.path, self.genome, self.owner, self.sites, self.codes)

    def add(self, data: np.ndarray, records: np.ndarray, fresh: np.ndarray) -> None:
        count_alleles(data, records, fresh, self.sites, self.codes, MARKS, self.trying, self.reads)

    def frame(self, regions: Spans, excluded: Spans) -> pd.DataFrame:
        """The sites that have a read."""
        total, other = self.reads.sum(), self.reads[:, OTHER].sum()
        sites_with_reads = np.count_nonzero(self.reads.any(1))
        if total >= ENOUGH_READS and sites_with_reads >= 10 and other > MAX_OTHER_SHARE * total:
            cause = f"{other / total:.0%} of the reads of {self.owner} show neither of its alleles"
            raise DataError(self.path, cause, "use files of one genome build")
        sites = Spans(self.sites, self.sites + 1)
        keep = self.reads[:, :OTHER].any(1) & regions.overlaps(*sites) & ~excluded.overlaps(*sites)
        reads = {"ref_reads": self.reads[keep, REF], "alt_reads": self.reads[keep, ALT]}
        return frame_of(self.genome, sites.take(keep), reads)
