"""The exon table: a verdict on each target."""

import numpy as np
import pandas as pd

from copystep.call.evidence.findings import Findings
from copystep.call.evidence.sample import Evidence
from copystep.core.genome.off_target import covers_genome, targets_of
from copystep.core.genome.positions import genome_positions


def target_rows(evidence: Evidence, findings: Findings) -> pd.DataFrame:
    """Windows of the genome are no targets, and give no rows."""
    frame = evidence.ratios.frame
    targets = targets_of(frame).iloc[: 0 if covers_genome(frame) else None]
    row = pd.Index(genome_positions(evidence.bins, "start")).get_indexer(genome_positions(targets, "start"))
    numbers = {
        name: np.nan if findings.targets is None else np.append(findings.targets[name], np.nan)[row]
        for name in ("quality", "power")
    }
    return targets[["chrom", "start", "end", "log2"]].assign(**numbers)
