"""What a copy number is called, against the copies that the cell would have with no change there."""

import numpy as np

STATES = ("homozygous_deletion", "loss", "neutral", "gain", "amplification")
NEUTRAL = STATES.index("neutral")
AMPLIFIED, AMPLIFIED_IF_POLYPLOID, POLYPLOID = 5, 9, 2.7  # as in COSMIC


def commonest_copies(copies: np.ndarray, cell_fraction: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """The cells that lack a subclonal change are one copy nearer to normal, and may be the majority."""
    return np.where(cell_fraction < 0.5, copies - np.sign(copies - normal), copies)


def states_of(
    copies: np.ndarray, cell_fraction: np.ndarray, normal: np.ndarray, tumor_ploidy: float | None
) -> np.ndarray:
    """One of STATES for each copy number, or None where it is unknown. Only a tumor has amplifications."""
    usual = np.maximum(normal * (tumor_ploidy or 2) / 2, 1)
    copies = np.where(abs(copies - usual) > 0.5, copies, commonest_copies(copies, cell_fraction, normal))
    amplified = AMPLIFIED_IF_POLYPLOID if (tumor_ploidy or 2) > POLYPLOID else AMPLIFIED
    is_gain = copies > usual + 0.5
    rank = NEUTRAL + is_gain - (copies < usual - 0.5) - (copies == 0)
    rank += is_gain & (copies >= amplified) & (tumor_ploidy is not None)
    return np.where(np.isnan(copies), np.array(None), np.array(STATES, object)[rank])
