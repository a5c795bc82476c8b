"""WisecondorX's normalization (Raman et al. 2019): each bin against like bins of the same sample."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from copystep.core.runtime.jit import kernel
from copystep.core.stats.noise import MAD_TO_SD

PASSES = 3
ABERRANT_Z = 2.326
LEAK_WINDOW, LEAK_SCORE, LEAK_CHANGE = 20, 5.0, 0.1


@dataclass(frozen=True)
class Reference:
    """One of the three references: autosomal, female or male.

    `bins` are the panel's bins that it uses, and `span` those whose reads make up the total. Each of the
    `targets`, a position in `bins`, has its `neighbours`, nearest first, of which the first `close` serve.
    """

    span: np.ndarray
    bins: np.ndarray
    mean: np.ndarray
    components: np.ndarray
    targets: np.ndarray
    neighbours: np.ndarray
    close: np.ndarray
    weight: np.ndarray

    def named(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}_{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def stored(cls, arrays: Mapping[str, np.ndarray], name: str) -> Reference:
        return cls(*(arrays[f"{name}_{field.name}"] for field in fields(cls)))

    def compare(self, counts: np.ndarray, fewest: int) -> tuple[np.ndarray, np.ndarray]:
        """Each target's ratio and z-score, which are NaN with under `fewest` reference bins."""
        shares = counts[self.bins] / max(np.nansum(counts[self.span]), 1)
        corrected = quotients(shares, self.mean, self.components).astype(np.float32)
        serving = corrected.copy()
        for number in range(1, PASSES + 1):
            mean, sd, median, used = describe_neighbours(
                serving, self.neighbours, self.close, number == PASSES
            )
            z = (corrected[self.targets] - mean) / np.where(sd > 0, sd, np.nan)
            serving[self.targets[np.abs(z) >= ABERRANT_Z]] = np.nan
        enough = (used >= fewest) & (median > 0)
        return corrected[self.targets] / np.where(enough, median, np.nan), np.where(enough, z, np.nan)


def quotients(shares: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """A sample over its own projection. Clear aberrations are left out of it, or they would shrink."""
    departure = np.nan_to_num(shares - mean)
    fitted = mean + departure @ components.T @ components
    whole = len(mean) // LEAK_WINDOW * LEAK_WINDOW
    if whole:
        level = np.median((departure / mean)[:whole].reshape(-1, LEAK_WINDOW), axis=1)
        level -= np.median(level)
        limit = max(LEAK_SCORE * MAD_TO_SD * np.median(np.abs(level)), LEAK_CHANGE)
        aberrant = np.flatnonzero(np.repeat(np.abs(level) > limit, LEAK_WINDOW))
        for _ in range(3 if len(aberrant) else 0):
            departure[aberrant] = (fitted - mean)[aberrant]
            fitted = mean + departure @ components.T @ components
    return shares / np.where(fitted > 0, fitted, np.nan)


@kernel
def describe_neighbours(
    values: np.ndarray, neighbours: np.ndarray, close: np.ndarray, medians: bool
) -> np.ndarray:
    """Rows of the mean, SD, median and number of each target's known neighbours."""
    found = np.full((4, len(neighbours)), np.nan)
    known = np.empty(neighbours.shape[1] + 1, np.float32)
    for row in range(len(neighbours)):
        count, total, squares = 0, 0.0, 0.0
        for neighbour in neighbours[row, : close[row]]:
            value = values[min(np.uint32(neighbour), np.uint32(len(values) - 1))]
            if not np.isnan(value):
                known[count] = value
                count, total, squares = count + 1, total + value, squares + np.float64(value) ** 2
        found[3, row] = count
        if count:
            found[0, row] = total / count
            found[1, row] = np.sqrt(max(squares / count - (total / count) ** 2, 0))
            if medians:
                found[2, row] = np.median(known[:count])
    return found


def predict(
    counts: np.ndarray, autosomal: Reference, gonosomal: Reference | None, fewest: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ratio, z-score and weight of each of the panel's bins. A male's X and Y must be doubled."""
    ratio, z, weight = np.full((3, len(counts)), np.nan)
    for reference in filter(None, (autosomal, gonosomal)):
        rows = reference.bins[reference.targets]
        (ratio[rows], z[rows]), weight[rows] = reference.compare(counts, fewest), reference.weight
    rows = autosomal.bins[np.isfinite(ratio[autosomal.bins] + z[autosomal.bins])]
    centre = np.median(ratio[rows]) if len(rows) else 0
    if not centre > 0:
        return ratio * np.nan, z, weight
    return ratio / centre, z - np.median(z[rows]), weight


def gonosomal_name(male: bool, available: list[str]) -> str | None:
    """The reference of the sample's sex or, failing that, of the other."""
    wanted = ("male", "female") if male else ("female", "male")
    return next((name for name in wanted if name in available), None)
