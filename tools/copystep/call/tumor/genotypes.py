"""What a normal sample's reads say of each site, and where its genome is homozygous from birth."""

from dataclasses import dataclass

import numpy as np

from copystep.call.tumor.sites import STRAY_SHARES, Counts, SiteModel, usual_weights
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.genome.runs import changes, run_sizes
from copystep.core.stats.viterbi import best_path

BALANCED = np.array([0.5])
SHORTEST_HOMOZYGOUS, SWITCH_COST = 3_000_000, 8.0
LEFT_HETEROZYGOUS = 0.03  # of the usual number in a homozygous stretch, where paralogs still look so


@dataclass(frozen=True)
class Genotypes:
    """Each site's chance of being of a kind. A misplaced site has two alleles too."""

    heterozygous: np.ndarray
    only_ref: np.ndarray
    only_alt: np.ndarray

    @classmethod
    def of(cls, ref: np.ndarray, alt: np.ndarray) -> Genotypes:
        counts, row = Counts.distinct(ref, alt)
        model = SiteModel(weights=usual_weights() + 0.002).with_weights(counts, np.bincount(row), BALANCED)
        kinds = np.column_stack([model.heterozygous(counts, BALANCED), counts.other_kinds()]) * model.weights
        kinds = np.add.reduceat(kinds, [0, 1, 2, 2 + len(STRAY_SHARES)], axis=1)
        heterozygous, _, only_ref, only_alt = (kinds / kinds.sum(axis=1, keepdims=True))[row].T
        return cls(heterozygous, only_ref, only_alt)

    @property
    def two_alleles(self) -> np.ndarray:
        return 1 - self.only_ref - self.only_alt

    def homozygous_stretches(self, position: np.ndarray) -> np.ndarray:
        """Rows (start, end), in genome positions, of long stretches with next to no heterozygous site."""
        usual, chance = self.heterozygous.mean().clip(1e-6, 0.99), self.heterozygous
        odds = chance * LEFT_HETEROZYGOUS + (1 - chance) * (1 - LEFT_HETEROZYGOUS * usual) / (1 - usual)
        contig = position // MAX_POSITION
        cost = np.where(np.diff(contig, prepend=-1) == 0, SWITCH_COST, np.nan)
        # Entering has a price of its own, or a whole contig would be homozygous on no evidence.
        path = best_path(np.column_stack([0 * odds, np.log(odds)]), cost, np.array([0, -SWITCH_COST]))
        first = changes(contig, path)
        last = first + run_sizes(first, len(path)) - 1
        kept = (path[first] == 1) & (position[last] - position[first] >= SHORTEST_HOMOZYGOUS)
        return np.column_stack([position[first], position[last] + 1])[kept]
