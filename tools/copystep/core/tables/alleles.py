"""Allele counts, with a matched normal's at the same sites in two more columns."""

import numpy as np
import pandas as pd

READS = ("ref_reads", "alt_reads")
CONTROL_READS = ("control_ref_reads", "control_alt_reads")
LEAST_MIXED = 0.2
READS_TO_GENOTYPE = 5


def has_control(sites: pd.DataFrame) -> bool:
    return CONTROL_READS[0] in sites


def reads_of(sites: pd.DataFrame, columns: tuple[str, str] = READS) -> tuple[np.ndarray, np.ndarray]:
    return sites[columns[0]].to_numpy(np.int64), sites[columns[1]].to_numpy(np.int64)


def is_mixed(ref: np.ndarray, alt: np.ndarray) -> np.ndarray:
    """Whether both alleles are there, in shares that two haplotypes could give."""
    return np.minimum(ref, alt) >= np.maximum(LEAST_MIXED * (ref + alt), 1)


def is_deep(ref: np.ndarray, alt: np.ndarray) -> bool:
    """Whether most heterozygous sites show both alleles. Sites with no read may not have been asked for."""
    depth = (ref + alt)[ref + alt > 0]
    # Weighted by reads, or a capture's many stray sites would hide its targets.
    return bool(len(depth) and np.average(depth > READS_TO_GENOTYPE, weights=depth) > 0.5)


def telling_sites(sites: pd.DataFrame) -> pd.DataFrame:
    """Those at which the control has both alleles, if it can tell."""
    if has_control(sites) and is_deep(*(control := reads_of(sites, CONTROL_READS))):
        return sites[is_mixed(*control)]
    return sites
