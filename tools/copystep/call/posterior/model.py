"""The default caller's model of depth: how well any stretch fits each copy number."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from copystep.call.evidence.sample import Evidence
from copystep.call.posterior.contig_bias import remaining_biases
from copystep.call.posterior.lattice import Lattice, Measured, Mixture
from copystep.call.posterior.peers import Peers
from copystep.call.posterior.stretches import by_normal, measure
from copystep.call.tumor.loci import Loci
from copystep.core.genome.positions import MAX_POSITION, widths

PRIOR_STATES = 10  # the number of events that the prior over copy numbers is worth
LONGEST_ARTEFACT = 200_000  # beyond it they grow rarer, and what remains of them is measured as waves


@dataclass(frozen=True)
class Model:
    evidence: Evidence
    mixture: Mixture
    lattices: dict[int, Lattice]
    shortest_subclonal: float
    contig_bias: np.ndarray
    peers: Peers
    loci: Loci | None

    def measure(self, stretches: pd.DataFrame) -> Measured:
        """Ratios without the small bias that each whole contig has."""
        bias = self.contig_bias[stretches["start"].to_numpy(np.int64) // MAX_POSITION]
        measured = measure(self.evidence, stretches)
        shared = self.loci.variance(*self.evidence.profile.ends(stretches)) if self.loci else 0
        return replace(
            measured,
            ratio=measured.ratio / bias,
            systematic=measured.systematic + shared,
            tail_share=self.peers.tail_share,
        )

    def with_contig_bias(self, pieces: pd.DataFrame, copies: np.ndarray) -> Model:
        """Learn those biases from the pieces at or next to the normal copy number."""
        normal = pieces["normal"].to_numpy()
        usual = np.isin(copies - normal, [-1, 0, 1]) & (copies > 0)
        level = self.mixture.ratio(copies, normal)[usual]
        contig, size = pieces["start"].to_numpy()[usual] // MAX_POSITION, len(self.contig_bias)
        on_targets = not (self.evidence.profile.is_tiled or self.evidence.profile.is_mixed or self.loci)
        biases = remaining_biases(measure(self.evidence, pieces).take(usual), level, contig, size, on_targets)
        return replace(self, contig_bias=biases)

    def without_short_subclones(self, fit: np.ndarray, normal: int, length: np.ndarray) -> np.ndarray:
        is_short = length < self.shortest_subclonal
        return np.where(self.lattices[normal].subclonal & is_short[:, None], -np.inf, fit)

    def weigh(self, stretches: pd.DataFrame, per_copy: float | None = None) -> pd.DataFrame:
        """Add the depth's log Bayes factors for a change in `direction` and for an artefact.

        `per_copy`, the junction fragments that one copy gives, lets their number help choose the state.
        """
        found = {name: np.zeros(len(stretches)) for name in ("factor", "artefact", "state_copies")}
        for normal, rows in by_normal(stretches).items():
            group, lattice = stretches.iloc[rows], self.lattices[normal]
            prior = np.where(
                np.sign(lattice.change) == group["direction"].to_numpy()[:, None], lattice.log_prior, -np.inf
            )
            measured = self.measure(group)
            fit = self.without_short_subclones(
                lattice.fit(measured), normal, self.evidence.profile.length(group)
            )
            joint = fit + prior - np.logaddexp.reduce(prior, axis=1, keepdims=True)
            found["factor"][rows] = np.logaddexp.reduce(joint, axis=1)
            rarity = np.log(np.maximum(widths(group) / LONGEST_ARTEFACT, 1))
            found["artefact"][rows] = lattice.artefact_fit(measured) - 2 * rarity
            if "state_copies" in group:
                # A sample tends to repeat its own copy numbers, so the others' states inform each one's.
                own = group["state_copies"].to_numpy()[:, None] == lattice.copies
                joint += np.log1p((own.sum(axis=0) - own) / (PRIOR_STATES * np.exp(lattice.log_prior)))
            if per_copy:
                joint += support_fit(group["fragments"].to_numpy(), per_copy * abs(lattice.change))
            found["state_copies"][rows] = lattice.copies[joint.argmax(axis=1)]
        return stretches.assign(**found)


def support_fit(fragments: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Negative binomial log likelihood of a junction's support, given that it was seen at all."""
    shape, mean = 8.0, np.maximum(mean, 1e-3)
    none = shape * np.log(shape / (shape + mean))
    fit = fragments[:, None] * np.log(mean / (shape + mean)) + none - np.log1p(-np.exp(none))
    return np.where(fragments[:, None] > 0, fit, 0)
