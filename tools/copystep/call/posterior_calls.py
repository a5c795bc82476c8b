"""The default caller's events as rows of the calls table."""

import numpy as np
import pandas as pd

from copystep.call.events import Model
from copystep.call.stretches import measure
from copystep.core.intervals import integrate
from copystep.core.kinds import LOWEST_RATIO
from copystep.core.tables import MAX_POSITION, chrom_column

HIGHEST_QUALITY = 99
LEAST_MEASURED = 0.3
INTERVALS = ("start_low", "start_high", "end_low", "end_high")


def as_calls(model: Model, events: pd.DataFrame, min_quality: float) -> pd.DataFrame:
    evidence, genome = model.evidence, model.evidence.ratios.genome
    contig = events["start"].to_numpy(np.int64) // MAX_POSITION
    calls = (events[["start", "end"]].astype(np.int64) % MAX_POSITION).assign(
        chrom=chrom_column(contig, genome)
    )
    length = np.array(list(genome.lengths.values()))[contig]
    for name in INTERVALS:
        bound = (events[name].astype(float) - contig * float(MAX_POSITION)).clip(0, length)
        calls[name] = (np.minimum if name.endswith("low") else np.maximum)(bound, calls[name.split("_")[0]])

    measured, normal = measure(evidence, events), events["normal"].to_numpy(int)
    level = model.mixture.ratio(normal, normal)
    quality = np.logaddexp(0, events["odds"].to_numpy(float)) * 10 / np.log(10)
    quality = np.minimum(quality, HIGHEST_QUALITY).round(1)
    # Judged against the bases in bins, which on an exome are only the targets.
    mostly_masked = integrate(calls, evidence.bins) < LEAST_MEASURED * integrate(calls, evidence.ratios.frame)
    calls = calls.assign(
        type=np.array(["DEL", "LOH", "DUP"])[events["direction"].to_numpy(int) + 1],
        log2=np.log2(np.maximum(measured.ratio, LOWEST_RATIO)),
        quality=quality,
        filter=np.select([quality < min_quality, mostly_masked], ["LowQuality", "LowMappability"], "PASS"),
        normal_copy_number=normal,
        minor_copy_number=events.get("minor", np.nan),
        z=((measured.ratio - level) / measured.sd(level)).round(2),
    )
    return calls.join(events.filter(["copy_number", "cell_fraction", "split_reads", "pairs", "origin"]))
