"""What would have been seen: in a genome the shortest change, and on targets each one's power and quality."""

import numpy as np
import pandas as pd

from copystep.call.evidence.findings import HIGHEST_QUALITY
from copystep.call.posterior.lattice import Lattice, Measured
from copystep.call.posterior.model import Model
from copystep.call.posterior.odds import Learned, chance
from copystep.call.posterior.priors import PRIORS
from copystep.call.posterior.stretches import parts_of_noise
from copystep.core.genome.runs import bin_ranges
from copystep.core.stats.depth import half_deviance, wave_variance

WEIGHTS = 20  # the odds are tabled for so many weights of a target, and interpolated
ROOTS = np.linspace(0.01, 1.6, 200)  # of the ratio to the normal level
TRUE_MISFIT = 0.05  # copies: by how much a real change of one target misses its level
REACH = 10  # targets beyond a call's end
PHRED = 10 / np.log(10)


def passing_odds(min_quality: float) -> float:
    return float(np.log(np.expm1(min_quality / PHRED) + 1e-9))


def smallest_detectable(model: Model, learned: Learned, min_quality: float) -> int | None:
    """The length from which a change of one copy passes, if its ratio is just the true one."""
    evidence, profile, lattice = model.evidence, model.evidence.profile, model.lattices[max(model.lattices)]
    bins, odds = np.unique(np.geomspace(1, profile.size, 200).round()), []
    counting, systematic = parts_of_noise(evidence, bins * profile.usual_expected * profile.sharing(bins))
    systematic += wave_variance(evidence.waves, bins)
    for side, level in enumerate(lattice.ratio[0] + model.mixture.step * np.array([-1, 1])):
        measured = Measured(np.full(len(bins), level), counting, systematic, bins)
        # An end may slip by as many bins as it takes to tell the two levels apart.
        slip = 2 / (profile.usual_expected * half_deviance(level, lattice.ratio[0]))
        odds.append(learned.odds(model, lattice, measured, np.minimum(1 + slip, bins) ** 2)[side])
    passes = np.mean(odds, axis=0) >= passing_odds(min_quality)
    return int(float(f"{bins[passes.argmax()] * profile.spacing:.2g}")) if passes.any() else None


def judge_targets(
    model: Model, learned: Learned, pieces: pd.DataFrame, calls: pd.DataFrame, min_quality: float
) -> pd.DataFrame:
    """`quality` and `power` for each bin."""
    evidence, profile = model.evidence, model.evidence.profile
    normal = evidence.bins["normal_copy_number"].to_numpy()
    ratio, each = profile.observed / profile.expected, np.arange(profile.size)
    if model.flanks:
        ratio /= model.flanks.waves(each, each + 1)[0]
    log_weight = np.log(profile.expected)
    changed, power = np.zeros((2, profile.size))
    for copies, lattice in model.lattices.items():
        if not len(rows := np.flatnonzero((normal == copies) & ~profile.is_off)):
            continue
        steps = np.linspace(log_weight[rows].min(), log_weight[rows].max() + 1e-6, WEIGHTS)
        table = Table(model, learned, lattice, np.exp(steps))
        power[rows] = np.interp(log_weight[rows], steps, table.power(passing_odds(min_quality)))
        root = np.sqrt(ratio[rows] / lattice.ratio[0])
        places = (
            ((at - grid[0]) / (grid[1] - grid[0])).clip(0, len(grid) - 1)
            for at, grid in ((log_weight[rows], steps), (root, ROOTS))
        )
        changed[rows] = chance(bilinear(np.logaddexp(*table.odds), *places))
    changed = np.maximum(changed, 0.5 * is_astray(model, pieces))
    wrong = near_calls(model, calls[(calls["filter"] == "PASS") & (calls["type"] != "LOH")], ratio, changed)
    quality = np.minimum(-PHRED * np.log(np.maximum(wrong, 1e-12)), HIGHEST_QUALITY)
    # Only other samples show that a lone target is no artefact.
    power *= bool(evidence.ratios.facts.compared_with)
    return pd.DataFrame({"quality": quality.round(1) + 0.0, "power": power.round(3)})


def is_astray(model: Model, pieces: pd.DataFrame) -> np.ndarray:
    """The bins of pieces that plainly lack the normal level, be it by a short mosaic or by an artefact."""
    measured, normal = model.measure(pieces), pieces["normal"].to_numpy()
    level = model.mixture.ratio(normal, normal)
    error = np.hypot(
        measured.sd(np.minimum(level, measured.ratio.clip(0.1))),
        PRIORS.level.normal_misfit * model.mixture.step,
    )
    first = model.evidence.profile.ends(pieces)[0]
    home = np.searchsorted(first, np.arange(model.evidence.profile.size) + 0.5) - 1
    return np.asarray(abs(measured.ratio - level) > PRIORS.level.astray * error)[home]


class Table:
    """The `odds` of a loss and of a gain of a lone target, by its weight and by the `ROOTS`."""

    def __init__(self, model: Model, learned: Learned, lattice: Lattice, weights: np.ndarray) -> None:
        self.model, self.lattice = model, lattice
        counting, systematic = parts_of_noise(model.evidence, np.repeat(weights, len(ROOTS)))
        ratio = np.tile(ROOTS**2 * lattice.ratio[0], len(weights))
        systematic += model.evidence.waves_by_kind[0][0]
        self.measured = Measured(ratio, counting, systematic, np.ones(len(ratio)))
        self.odds = learned.odds(model, lattice, self.measured, self.measured.bins).reshape(
            2, len(weights), -1
        )

    def power(self, least_odds: float) -> np.ndarray:
        """For each weight, the mean chance that a loss and that a gain of one copy pass."""
        found, mixture, normal = [], self.model.mixture, self.lattice.copies[0]
        for direction, odds in zip((-1, 1), self.odds, strict=True):
            level = float(mixture.ratio(normal + direction, normal))
            variance = (self.measured.sd(level) ** 2 + (TRUE_MISFIT * mixture.step) ** 2) / level
            density = (
                np.exp(-half_deviance(self.measured.ratio, level) / variance).reshape(odds.shape) + 1e-300
            )
            found.append((density * (odds >= least_odds)).sum(axis=1) / density.sum(axis=1))
        return np.mean(found, axis=0)


def bilinear(table: np.ndarray, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    i, j = (np.minimum(at.astype(int), size - 2) for at, size in zip((row, column), table.shape, strict=True))
    low, high = (table[at, j] + (column - j) * (table[at, j + 1] - table[at, j]) for at in (i, i + 1))
    return low + (row - i) * (high - low)


def near_calls(model: Model, calls: pd.DataFrame, ratio: np.ndarray, changed: np.ndarray) -> np.ndarray:
    """The chance that each target is on the wrong side: a call may be false, or end a few targets away."""
    evidence, profile, wrong = model.evidence, model.evidence.profile, changed.copy()
    weight = 1 / (1 / profile.expected + evidence.waves_by_kind[0][0])
    inside = np.zeros(profile.size, bool)
    for call, first, after in zip(calls.itertuples(), *bin_ranges(evidence.bins, calls), strict=True):
        if first == after:
            continue
        contig = np.searchsorted(profile.contig_edges, first, "right")
        low = max(first - REACH, profile.contig_edges[contig - 1])
        near = np.arange(low, min(after + REACH, profile.contig_edges[contig]))
        usual = model.mixture.ratio(call.normal_copy_number, call.normal_copy_number)
        gain = half_deviance(ratio[near], usual) - half_deviance(
            ratio[near], max(2**call.log2, PRIORS.level.stray_reads)
        )
        total = np.append(0, np.cumsum(gain * weight[near]))
        # The log likelihood of all the runs that hold each target, and of all the runs.
        starts = np.logaddexp.accumulate(-total[:-1])
        holding = starts + np.logaddexp.accumulate(total[:0:-1])[::-1]
        carries = np.exp(holding - np.logaddexp.reduce(starts + total[1:])) * (1 - 10 ** (-call.quality / 10))
        own = (near >= first) & (near < after)
        beside = np.where(inside[near], wrong[near], np.maximum(wrong[near], carries))
        wrong[near] = np.where(own, 1 - carries, beside)
        inside[near[own]] = True
    return wrong
