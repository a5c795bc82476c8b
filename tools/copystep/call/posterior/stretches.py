"""Stretches of the genome, as rows with `start` and `end` in genome positions, and their depth."""

import numpy as np
import pandas as pd

from copystep.call.evidence.sample import Evidence
from copystep.call.posterior.lattice import STRAY_READS, Measured
from copystep.core.genome.positions import MAX_POSITION, genome_positions

USUAL_REPEATS = 0.06
UNKNOWN_DISPERSION = 1.5  # assumed where ratios do not come from fragment counts


def measure(evidence: Evidence, stretches: pd.DataFrame) -> Measured:
    """`around` is the ratio on either side of a stretch, which shares its end bins."""
    profile, facts = evidence.profile, evidence.ratios.facts
    first, after = profile.ends(stretches)
    ratio, information = profile.measure(first, after, stretches["around"].to_numpy())
    dispersion = UNKNOWN_DISPERSION if facts.dispersion is None else max(facts.dispersion, 1)
    excess = (1 - 1 / dispersion) / information
    systematic = excess + profile.run_waves(evidence.waves_by_kind, first, after)
    if not facts.compared_with:
        # Repeats bias a whole stretch one way, so that error does not average out.
        systematic += np.maximum(profile.repetitiveness(first, after) - USUAL_REPEATS, 0) ** 2
    counting = 1 / information - excess
    if facts.compared_with:
        # Bias multiplies depth, so it cannot empty what others fill: this is a negative binomial's zero.
        zero = systematic / np.log1p(np.maximum(systematic / counting, 1e-9)) - counting
        systematic = np.where(ratio <= STRAY_READS, zero.clip(0), systematic)
    return Measured(ratio, counting, systematic, after - first)


def pieces_of(evidence: Evidence, cuts: np.ndarray) -> pd.DataFrame:
    """The segments, also cut at `cuts`. A `block` is a run of them on one contig with one baseline."""
    segments, profile = evidence.segments, evidence.profile
    start, end = genome_positions(segments, "start"), genome_positions(segments, "end")
    cuts = profile.start[np.minimum(profile.place(cuts).astype(int), profile.size - 1)]
    home = np.maximum(np.searchsorted(start, cuts) - 1, 0)
    place = profile.place(cuts)
    cuts = np.unique(cuts[(place > profile.place(start[home]) + 1) & (place < profile.place(end[home]) - 1)])
    pieces = pd.DataFrame({"start": np.sort(np.append(start, cuts)), "end": np.sort(np.append(end, cuts))})
    parent = np.searchsorted(start, pieces["start"], "right") - 1
    normal = segments["normal_copy_number"].to_numpy()[parent]
    is_first = (np.diff(pieces["start"] // MAX_POSITION, prepend=-1) != 0) | (
        np.diff(normal, prepend=-1) != 0
    )
    first, after = profile.ends(pieces)
    level = profile.measure(first, after, 1.0)[0]
    left = np.where(is_first, np.nan, np.roll(level, 1))
    right = np.where(np.roll(is_first, -1), np.nan, np.roll(level, -1))
    around = pd.DataFrame({"left": left, "right": right}).mean(axis=1).fillna(pd.Series(level))
    return pieces.assign(
        normal=normal, block=np.cumsum(is_first), bins=after - first, around=around, left=left, right=right
    )
