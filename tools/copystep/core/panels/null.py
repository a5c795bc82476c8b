"""The held-out controls of a panel: what a healthy sample looks like after normalizing."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from copystep.core.genome.off_target import is_off_target
from copystep.core.genome.positions import genome_positions, on_genome
from copystep.core.panels.file import Panel
from copystep.core.panels.kinds import OWN
from copystep.core.stats.depth import wave_variance
from copystep.core.stats.noise import LOWEST_RATIO


class Null:
    """The controls as seen through a sample's usable `bins`, which may be fewer or wider than the panel's."""

    def __init__(self, panel: Panel, bins: pd.DataFrame) -> None:
        self.arrays, self.change = panel.arrays, panel.arrays["held_out"]
        grid, sd = panel.grid.frame, panel.arrays["sd"]
        bins = on_genome(bins, panel.grid.genome)
        starts = genome_positions(grid, "start")
        self.first = np.searchsorted(starts, genome_positions(bins, "start"))
        self.after = np.searchsorted(starts, genome_positions(bins, "end"))
        home = np.maximum(np.bincount(self.first, minlength=len(grid))[: len(grid)].cumsum() - 1, 0)
        inside = (np.arange(len(grid)) >= self.first[0]) & (np.arange(len(grid)) < self.after[home])
        self.weight = np.where(inside & np.isfinite(sd), bins["weight"].to_numpy()[home], 0).astype(
            np.float32
        )
        self.variance = np.nan_to_num(sd) ** 2
        self.waves, self.is_off = panel.arrays["waves"], is_off_target(grid)
        self.per_bin = float(np.median(self.after - self.first))

    def sample_waves(self) -> np.ndarray:
        """The controls' waves, by the number of the sample's own bins."""
        return wave_variance(self.waves, self.per_bin * 2.0 ** np.arange(len(self.waves)))

    def columns(self, first: int, after: int) -> slice:
        return slice(self.first[first], self.after[after - 1])

    def means(self, first: int, after: int, log2: bool = False) -> np.ndarray:
        """Each control's mean change over a run of the sample's bins. NaN if it lacks most of them."""
        columns = self.columns(first, after)
        change, weight = self.change[:, columns].astype(np.float32), self.weight[columns]
        if log2:
            change = np.log2(np.maximum(1 + change, LOWEST_RATIO))
        missing = np.isnan(change)
        change[missing] = 0
        known = weight.sum() - missing @ weight
        return change @ weight / np.where(known > weight.sum() / 2, known, np.nan)

    def run_means(self, first: np.ndarray) -> Iterator[np.ndarray]:
        """For one control after another, its means over the runs that begin at the bins `first`."""
        for change in self.change:
            weight = np.where(np.isnan(change), 0, self.weight)
            total, known = (
                np.add.reduceat(v, self.first[first]) for v in (np.nan_to_num(change) * weight, weight)
            )
            yield total / np.where(known > 0, known, np.nan)

    def scores(self, first: int, after: int) -> np.ndarray:
        """Those means as z-scores, each against the noise of its own control."""
        return self.means(first, after) / np.sqrt(self.variances(first, after))

    def variances(self, first: int, after: int) -> np.ndarray:
        """Of each control's mean, if the run were like any other."""
        columns = self.columns(first, after)
        weight = self.weight[columns].astype(np.float64)
        counting = weight**2 @ self.variance[columns] / max(weight.sum(), 1e-9) ** 2
        is_off = weight @ self.is_off[columns] > weight.sum() / 2
        noise, by_width = (self.arrays[name] for name in (OWN.values() if is_off else OWN))
        waves = wave_variance(by_width, np.array(np.count_nonzero(weight[self.is_off[columns] == is_off])))
        return counting * noise + waves + 1e-12
