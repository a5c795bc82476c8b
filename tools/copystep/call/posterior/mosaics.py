"""Changes that only some of a person's cells carry: long plateaus between two whole copy numbers.

Bias makes such levels too. So each is judged by Student's t, on a scale that the sample's own waves and
the scatter of its chromosomes set.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from copystep.call.evidence.sample import Evidence
from copystep.call.posterior.lattice import CHANGED_MISFIT, NORMAL_MISFIT, Mixture
from copystep.call.posterior.stretches import measure, runs_of
from copystep.core.genome.positions import MAX_POSITION, widths
from copystep.core.genome.runs import changes, run_numbers
from copystep.core.stats.depth import wave_variance
from copystep.core.stats.noise import MAD_TO_SD
from copystep.core.stats.viterbi import best_path

SHORTEST = 1_000_000  # repeats give shorter stretches any level, in real samples of any depth
FEWEST_BINS, PARTS = 5, 9
FREEDOM = 12
MOSAICS_PER_SAMPLE = 0.1  # in each e-fold of length
MOSAIC_ODDS = 0.15  # against a change in every cell
SEX_CHROMOSOME_BIAS = {"X": 0.01, "Y": 0.035}  # shares of their depth, which no other chromosome shows
# By how much a whole copy may fall short, in reads and in another program's ratios of probes.
READS_MISFIT, PROBES_MISFIT = 0.02, 0.12
CHANGES = np.arange(-40, 41) / 20
SWITCH_COST, ENTRY_COST = 4.5, 2.0
LOWEST_ODDS = -2.0
PLAIN_MISS, PLAIN_Z = 0.25, 4.0
STATED_LENGTH = 50_000_000


@dataclass(frozen=True)
class Levels:
    """Stretches in copies. Each has an error as a normal level, and another as a changed one."""

    change: np.ndarray
    normal_error: np.ndarray
    changed_error: np.ndarray

    def fit(self, changes: np.ndarray) -> np.ndarray:
        """Log density, with a row for each stretch and a column for each of the true `changes`."""
        is_whole_change = (changes % 1 == 0) & (changes != 0)
        error = np.where(is_whole_change, self.changed_error[:, None], self.normal_error[:, None])
        return student(self.change[:, None] - changes, error)


def student(miss: np.ndarray, error: np.ndarray | float) -> np.ndarray:
    peak = math.lgamma((FREEDOM + 1) / 2) - math.lgamma(FREEDOM / 2) - math.log(FREEDOM * math.pi) / 2
    return peak - np.log(error) - (FREEDOM + 1) / 2 * np.log1p(np.square(miss / error) / FREEDOM)


@dataclass(frozen=True)
class Mosaics:
    evidence: Evidence
    mixture: Mixture
    pieces: pd.DataFrame

    @cached_property
    def contig_scatter(self) -> float:
        """The sd of whole autosomes, in copies. With few of them, that of any normal level is assumed."""
        pieces = self.pieces
        contig, normal = pieces["start"].to_numpy() // MAX_POSITION, pieces["normal"].to_numpy()
        change = self.mixture.copies(measure(self.evidence, pieces).ratio, normal) - normal
        weight = pieces["bins"].to_numpy() * (abs(change) < 0.5)
        weight *= self.evidence.ratios.genome.autosomal[contig]
        bins = np.bincount(contig, weight)
        is_long = bins > bins.max() / 10
        means = np.bincount(contig, weight * change)[is_long] / bins[is_long]
        scatter = MAD_TO_SD * np.quantile(abs(means), 0.5, method="lower") if len(means) else 0
        return math.sqrt((NORMAL_MISFIT**2 + len(means) * scatter**2) / (1 + len(means)))

    def length(self, stretches: pd.DataFrame) -> np.ndarray:
        """Bases that were measured: masked ones do not count, and a gene's targets span only the gene."""
        return np.minimum(widths(stretches), self.evidence.profile.length(stretches))

    def levels(self, stretches: pd.DataFrame) -> Levels:
        evidence, mixture, normal = self.evidence, self.mixture, stretches["normal"].to_numpy()
        genome, measured = evidence.ratios.genome, measure(evidence, stretches)
        level = np.maximum(measured.ratio, mixture.ratio(normal, normal))
        own_bias = [SEX_CHROMOSOME_BIAS.get(genome.sex_chromosome(name) or "", 0) for name in genome.lengths]
        bias = np.hypot(
            self.contig_scatter / mixture.ploidy,
            np.array(own_bias)[stretches["start"].to_numpy() // MAX_POSITION],
        )
        error = np.hypot(measured.sd(level), bias * level) / mixture.step
        change = mixture.copies(measured.ratio, normal) - normal
        on_probes = evidence.ratios.facts.is_foreign and not evidence.profile.is_tiled
        # Repeats within a change blunt it, and their share falls with its length.
        blunting = CHANGED_MISFIT * np.sqrt(SHORTEST / np.maximum(self.length(stretches), SHORTEST))
        misfit = np.hypot(blunting, PROBES_MISFIT if on_probes else READS_MISFIT) * np.maximum(abs(change), 1)
        return Levels(change, error, np.hypot(error, misfit))

    def plateaus(self, runs: pd.DataFrame) -> Levels:
        """The median of each run's parts, which blurred ends and nested events do not move."""
        profile, levels = self.evidence.profile, self.levels(runs)
        middle, uneven = np.zeros((2, len(runs)))
        for row, (first, after) in enumerate(zip(*profile.ends(runs), strict=True)):
            edges = np.unique(np.linspace(first, after, PARTS + 1).round().astype(int))
            parts = np.divide(*profile.totals(edges[:-1], edges[1:]))
            middle[row] = np.median(parts)
            uneven[row] = MAD_TO_SD * np.median(abs(parts - middle[row])) / math.sqrt(len(parts))
        normal, uneven = runs["normal"].to_numpy(), uneven / self.mixture.step
        errors = (np.maximum(error, uneven) for error in (levels.normal_error, levels.changed_error))
        return Levels(self.mixture.copies(middle, normal) - normal, *errors)

    @cached_property
    def artefacts(self) -> int:
        """How many pieces, a little too short to be mosaics, lie plainly between two whole numbers."""
        length, bins = self.length(self.pieces), self.pieces["bins"].to_numpy()
        levels = self.levels(self.pieces[(length > SHORTEST / math.e) & (length < SHORTEST) & (bins > 2)])
        miss = abs(levels.change - levels.change.round())
        return int(np.sum(miss > np.maximum(PLAIN_MISS, PLAIN_Z * levels.normal_error)))

    def artefact_odds(self, length: np.ndarray | float) -> np.ndarray:
        """That a level between whole numbers is a longer one of those. They grow rare with length."""
        return np.asarray(self.artefacts * (SHORTEST / 2 / length) ** 2 / MOSAICS_PER_SAMPLE)

    def log_odds(
        self, change: np.ndarray, error: np.ndarray | float, length: np.ndarray | float
    ) -> np.ndarray:
        """That a level is a mosaic, whose share of cells may be any, rather than noise or an artefact."""
        profile = self.evidence.profile
        prior = MOSAICS_PER_SAMPLE * length / (2 * profile.size * profile.spacing)
        return -np.log(np.exp(student(change, error)) / prior + self.artefact_odds(length))

    def marked(self) -> pd.DataFrame:
        """The pieces, with the mean copies of their `mosaic` and its `mosaic_odds`, or NaN."""
        pieces, length = self.pieces, self.length(self.pieces)
        levels = self.levels(pieces)
        # A short piece has little say, so that an inherited variant does not end a mosaic.
        fit = levels.fit(CHANGES) * np.minimum(length / SHORTEST, 1)[:, None]
        block, switch_cost = pieces["block"].to_numpy(), np.full(len(pieces), SWITCH_COST)
        switch_cost[changes(block)] = np.nan
        path = best_path(fit, switch_cost, -ENTRY_COST * (CHANGES != 0))
        run = run_numbers(first := changes(block, path), len(pieces))
        runs = pd.DataFrame(runs_of(pieces, first))
        long = np.flatnonzero((self.length(runs) >= SHORTEST) & (runs["bins"].to_numpy() >= FEWEST_BINS))
        found = np.full((2, len(runs)), np.nan)
        if len(long):
            found[:, long] = self.judged(runs.iloc[long])
        found = found[:, run]
        miss = abs(pieces["normal"].to_numpy() + levels.change - found[0])
        found[:, miss > np.maximum(0.5, PLAIN_Z * levels.normal_error)] = np.nan
        # Events inside a mosaic keep their own copy numbers. Crumbs between them are no plateau.
        plateau = run_numbers(changes(run, np.isnan(found[0])), len(pieces))
        found[:, np.bincount(plateau, length)[plateau] < SHORTEST] = np.nan
        return pieces.assign(mosaic=found[0], mosaic_odds=found[1])

    def judged(self, runs: pd.DataFrame) -> np.ndarray:
        """Two rows: the mean copies of those that are mosaics, and their odds. Others have NaN."""
        plateaus = self.plateaus(runs)
        change, normal = plateaus.change, runs["normal"].to_numpy()
        whole = np.copysign(np.maximum(abs(change).round(), 1), change)
        odds = self.log_odds(change, plateaus.normal_error, self.length(runs))
        is_mosaic = student(change - whole, plateaus.changed_error) < math.log(MOSAIC_ODDS)
        # Past half a copy the change is judged as a whole one, and only its share of cells is in doubt.
        is_mosaic &= np.where(
            abs(change) > 0.5, self.artefact_odds(self.length(runs)) < 1, odds > LOWEST_ODDS
        )
        is_mosaic &= (normal + change > 0) & (abs(change) < CHANGES[-1])
        return np.where(is_mosaic, [normal + change, odds], np.nan)

    def lowest_fraction(self) -> float | None:
        """The share of cells at which about half of the one-copy changes of `STATED_LENGTH` pass."""
        profile = self.evidence.profile
        bins = np.array(STATED_LENGTH / profile.spacing)
        variance = 1 / (bins * profile.usual_expected) + wave_variance(self.evidence.waves, bins)
        error = math.hypot(math.sqrt(variance) / self.mixture.step, self.contig_scatter)
        fractions = np.arange(1, 100) / 100
        passes = self.log_odds(fractions, error, STATED_LENGTH) > math.log(4)
        return float(fractions[passes.argmax()]) if passes.any() and bins < profile.size else None


def mosaic_at(pieces: pd.DataFrame, events: pd.DataFrame, column: str) -> np.ndarray:
    """`mosaic` or `mosaic_odds` of the piece in the middle of each event, if it goes the event's way."""
    start, end = (events[name].to_numpy(np.int64) for name in ("start", "end"))
    row = np.searchsorted(pieces["start"].to_numpy(), start + (end - start) // 2, "right") - 1
    direction = np.sign(pieces["mosaic"].to_numpy() - pieces["normal"].to_numpy())[row]
    return np.where(direction == events["direction"].to_numpy(), pieces[column].to_numpy()[row], np.nan)
