"""Which bases of a read bisulfite, or an enzyme in its place, may have converted."""

import numpy as np

from copystep.core.runtime.jit import kernel
from copystep.count.alignments.records import BROKEN, hash_bytes, hash_names, tag_end

UNCONVERTED, C_TO_T, G_TO_A = 0, 1, 2
# Aligners' tags as a BAM holds them: for a read in which C became T, and for one in which G became A.
TAGS = (
    ("XGZCT\0", "XGZGA\0"),  # Bismark
    ("YDZf\0", "YDZr\0"),  # bwa-meth
    ("YDAf", "YDAr"),  # BISCUIT
    ("ZSZ++\0", "ZSZ-+\0"),  # BSMAP
    ("ZSZ+-\0", "ZSZ--\0"),
    ("XBAC", "XBAG"),  # GEM
    ("YZA+", "YZA-"),  # HISAT-3N
    ("ZBZCT\0", "ZBZGA\0"),  # Novoalign
)
LONGEST_TAG = 6
# Tags are slow to read. So many reads of each contig are tried, since pieces are cut between contigs.
TRIED_READS = 100
MARKS = hash_names([tag for pair in TAGS for tag in pair])
INITIALS = np.isin(np.arange(256), [ord(pair[0][0]) for pair in TAGS])


@kernel
def conversion_of(data: np.ndarray, record: np.record, marks: np.ndarray) -> int:
    at = record.tags
    while at < record.stop:
        end = tag_end(data, at, record.stop)
        if end == BROKEN:
            break
        if end - at <= LONGEST_TAG and INITIALS[data[at]] and data[at + 2] in (ord("A"), ord("Z")):
            tag = hash_bytes(data, at, end)
            for index in range(len(marks)):
                if marks[index] == tag:
                    return C_TO_T + index % 2
        at = end
    return UNCONVERTED
