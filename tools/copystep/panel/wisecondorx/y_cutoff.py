"""WisecondorX's sex model: the dip between two Gaussians fitted to the controls' shares of Y reads."""

import numpy as np

GRID = np.linspace(0, 0.02, 5000)
ROUNDS = 200


def fitted_cutoff(shares: np.ndarray) -> float | None:
    """The first local minimum of the mixture's density, if it has one."""
    if np.ptp(shares) == 0:
        return None
    upper = shares > shares.mean()
    for _ in range(20):
        upper = shares > (shares[upper].mean() + shares[~upper].mean()) / 2
    belonging = np.array([~upper, upper], float)
    for _ in range(ROUNDS):
        size = belonging.sum(axis=1, keepdims=True) + 1e-12
        mean = (belonging * shares).sum(axis=1, keepdims=True) / size
        variance = (belonging * (shares - mean) ** 2).sum(axis=1, keepdims=True) / size + 1e-14
        fit = np.log(size) - (np.log(variance) + (shares - mean) ** 2 / variance) / 2
        belonging = np.exp(fit - np.logaddexp(*fit))
    density = np.logaddexp(*(np.log(size) - (np.log(variance) + (GRID - mean) ** 2 / variance) / 2))
    dips = np.flatnonzero((density[1:-1] < density[:-2]) & (density[1:-1] <= density[2:]))
    return float(GRID[dips[0] + 1]) if len(dips) else None


def y_cutoff(shares: np.ndarray, male: np.ndarray) -> float:
    """`male` is a second opinion, which keeps the fit from dividing controls that are all of one sex."""
    if male.all():
        return float(shares.min() / 2)
    if not male.any():
        return float(max(1.5 * shares.max(), 2e-4))
    return fitted_cutoff(shares) or float(np.median(shares[male]) + np.median(shares[~male])) / 2
