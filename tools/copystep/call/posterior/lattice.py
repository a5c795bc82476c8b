"""The ratios that whole copy numbers give, and how well a measured ratio fits each."""

from dataclasses import dataclass

import numpy as np

from copystep.core.runtime.jit import kernel
from copystep.core.stats.depth import half_deviance

STRAY_READS = 0.015  # the ratio left where no copy is
EXACT_UP_TO = 8  # higher copy numbers are modelled a fifth apart
# Real noise has long tails: at times the part beyond counting noise has 3 or 10 times its variance.
# The longest tail comes from odd bins, so its weight is for one bin and falls with their number.
TAIL_SCALES = (1.0, 3.0, 10.0)
TAIL_WEIGHTS = (0.98, 0.02, 1e-3)
# Standard deviations, in copies, by which a true level may miss its whole number.
NORMAL_MISFIT, CHANGED_MISFIT, SUBCLONAL_MISFIT, ARTEFACT_MISFIT = 0.04, 0.1, 0.2, 0.3
SUBCLONAL_PRIOR = 0.05
GERMLINE_PRIOR = 0.02
NEGLIGIBLE = 60  # a tail whose log density is this far behind the widest one's


@dataclass(frozen=True)
class Mixture:
    """Altered cells among normal ones. `neutral` is the ratio at the normal `ploidy`."""

    purity: float
    neutral: float
    ploidy: int

    @property
    def step(self) -> float:
        """The ratio that one copy adds."""
        return self.neutral * self.purity / self.ploidy

    def ratio(self, copies: np.ndarray | float, normal: np.ndarray | int) -> np.ndarray:
        return np.maximum(self.neutral * normal / self.ploidy + self.step * (copies - normal), STRAY_READS)

    def copies(self, ratio: np.ndarray | float, normal: np.ndarray | int) -> np.ndarray:
        return np.asarray(normal + (ratio - self.neutral * normal / self.ploidy) / self.step)


@dataclass(frozen=True)
class Measured:
    """Ratios, each with its variance at ratio 1 from counting and from everything else."""

    ratio: np.ndarray
    counting: np.ndarray
    systematic: np.ndarray
    bins: np.ndarray
    tail_share: float = 1.0

    def take(self, rows: np.ndarray) -> Measured:
        columns = self.ratio, self.counting, self.systematic, self.bins
        ratio, counting, systematic, bins = (column[rows] for column in columns)
        return Measured(ratio, counting, systematic, bins, self.tail_share)

    def sd(self, level: np.ndarray | float) -> np.ndarray:
        return np.sqrt(level * self.counting + level**2 * self.systematic)

    def log_likelihood(self, level: np.ndarray, misfit: np.ndarray) -> np.ndarray:
        """A row for each ratio and a column for each level."""
        bins, share = self.bins.astype(np.float64), float(self.tail_share)
        return log_likelihoods(self.ratio, self.counting, self.systematic, bins, share, level, misfit)


deviance_of = kernel(half_deviance)


@kernel
def log_likelihoods(
    ratio: np.ndarray,
    counting: np.ndarray,
    systematic: np.ndarray,
    bins: np.ndarray,
    tail_share: float,
    level: np.ndarray,
    misfit: np.ndarray,
) -> np.ndarray:
    fit, (body, near, far) = np.empty((len(ratio), len(level))), TAIL_WEIGHTS
    for row in range(len(ratio)):
        weights = body, near * tail_share, far * tail_share / max(bins[row], 1)
        for state in range(len(level)):
            deviance = deviance_of(ratio[row], level[state])
            steady = counting[row] + misfit[state] ** 2 / level[state]
            # Waves scale with the level, but a deep loss is no surer for that than its surroundings are.
            wavy = systematic[row] * max(level[state], 0.5)
            least, total = deviance / (steady + TAIL_SCALES[-1] * wavy), 0.0
            for tail in range(len(weights)):
                variance = steady + TAIL_SCALES[tail] * wavy
                behind = deviance / variance - least
                if behind < NEGLIGIBLE:
                    total += weights[tail] / np.sqrt(variance) * np.exp(-behind)
            fit[row, state] = np.log(total) - least
    return fit


class Lattice:
    """The states of a stretch whose normal copy number is `normal`. State 0 is the normal one."""

    def __init__(self, mixture: Mixture, normal: int, highest_ratio: float) -> None:
        whole = [float(c) for c in range(max(EXACT_UP_TO, 2 * normal) + 1) if c != normal]
        while mixture.ratio(whole[-1], normal) < highest_ratio:
            whole.append(1.2 * whole[-1])
        halves = np.arange(EXACT_UP_TO - 2) + 0.5
        # An inherited loss is in the normal cells too, so it lies below what the altered ones can reach.
        inherited = mixture.copies(mixture.neutral * np.arange(normal) / mixture.ploidy, normal)
        inherited = inherited[inherited < -0.5]
        self.copies = np.concatenate([[normal], whole, halves, inherited])
        self.subclonal = np.isin(self.copies, halves) & (np.arange(len(self.copies)) > len(whole))
        self.inherited = self.copies < 0
        self.change = self.copies - normal
        self.ratio = mixture.ratio(self.copies, normal)

        size = abs(self.change)
        misfit = np.where(
            self.subclonal, SUBCLONAL_MISFIT, CHANGED_MISFIT * np.sqrt(np.maximum(size, size**2 / 4))
        )
        misfit[0] = NORMAL_MISFIT
        self.misfit = mixture.step * misfit
        self.misfit[self.ratio <= STRAY_READS] = 0.03
        self.artefact_misfit = ARTEFACT_MISFIT * mixture.step

        prior = np.maximum(0.3 * 0.45 ** (np.maximum(size, 1) - 1), 0.003)
        prior = np.where(
            self.inherited, GERMLINE_PRIOR, np.where(self.subclonal, SUBCLONAL_PRIOR * prior, prior)
        )
        self.log_prior = np.log(np.where(self.change == 0, 1, prior))

    def fit(self, measured: Measured) -> np.ndarray:
        """Log likelihood of each state against the normal one."""
        fit = measured.log_likelihood(self.ratio, self.misfit)
        return fit - fit[:, :1]

    def artefact_fit(self, measured: Measured) -> np.ndarray:
        """The same for a local bias, which can leave the ratio anywhere short of a whole copy."""
        fit = measured.log_likelihood(self.ratio[[0, 0]], np.array([self.misfit[0], self.artefact_misfit]))
        return fit[:, 1] - fit[:, 0]
