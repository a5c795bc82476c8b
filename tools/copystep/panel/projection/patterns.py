"""Patterns of bias: those known from the sequence, and those that the controls share."""

import numpy as np
import pandas as pd

from copystep.core.panels.haar import Haar
from copystep.core.panels.projection import band_sd
from copystep.core.stats.noise import running_mean

GC_KNOTS, GC_EFFECT = 9, 0.3
SMOOTHING_REACHES, SMOOTH_EFFECT = (1, 4, 13, 40, 121), 0.05
WIDER_THAN_CONTROLS = 3.0  # a new library may stray further than any control did


def known_patterns(bins: pd.DataFrame) -> np.ndarray:
    """Any bent response to a bin's GC, and to that of its surroundings and to the width of a target."""
    patterns, smooth = [], []
    if "gc" in bins and bins["gc"].std() > 0:
        gc = bins["gc"].fillna(bins["gc"].median()).to_numpy()
        low, high = np.quantile(gc, [0.0005, 0.9995])
        knots = np.linspace(low, high + 1e-6, GC_KNOTS)
        patterns += [GC_EFFECT * np.interp(gc, knots, height) for height in np.eye(GC_KNOTS)]
        reaches = [reach for reach in SMOOTHING_REACHES if 100 * reach < len(gc)]
        smooth += [running_mean(gc, reach) for reach in reaches]
    width = np.log((bins["end"] - bins["start"]).to_numpy())
    if np.subtract(*np.quantile(width, [0.75, 0.25])) > 0:
        smooth.append(width)
    for values in smooth:
        score = np.clip((values - values.mean()) / (values.std() + 1e-9), -4, 4)
        patterns += [SMOOTH_EFFECT * score, SMOOTH_EFFECT / 4 * score**2]
    stacked = np.array(patterns, np.float32).reshape(len(patterns), len(bins))
    return stacked - stacked.mean(axis=1, keepdims=True)


class SharedBiases:
    """Principal components of the controls' Haar `details`, each width cleaned of its own noise.

    A component estimated bin by bin is mostly counting noise, and would remove little of a long wave.
    """

    def __init__(self, details: np.ndarray, haar: Haar, used: np.ndarray) -> None:
        self.details, self.haar = details, haar
        self.sizes = [int(haar.inside[band].sum()) for band in haar.bands]
        finest = haar.bands[0]
        noise = np.array([band_sd(np.abs(row[finest])) if len(row) else 1.0 for row in details])
        self.trust = np.minimum(np.median(noise[used]) / noise, 2)
        self.products = []
        for band in haar.bands:
            inside = details[:, band][:, haar.inside[band]]
            self.products.append((inside @ inside.T).astype(np.float64))

    def learn(self, members: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """The patterns among some of the controls, and how much of each those controls hold."""
        count, trust = int(members.sum()), self.trust[members]
        wanted = min(most, (count - 1) // 2)
        if not wanted or len(self.haar.bands) < 2:
            return np.zeros((0, self.details.shape[1] + 1), np.float32), np.zeros((count, 0))
        centring = np.zeros((count, len(members)))
        centring[:, members] = trust[:, None] * (np.eye(count) - trust**2 / np.sum(trust**2))
        products = [centring @ product @ centring.T for product in self.products]
        # Each width has an equal say in which controls resemble each other.
        pairs = zip(products, self.sizes, strict=True)
        likeness = sum(product * np.sqrt(size) / (np.trace(product) + 1e-9) for product, size in pairs)
        amounts = np.linalg.eigh(likeness)[1][:, -wanted:]
        learned = (amounts.T @ centring).astype(np.float32) @ self.details
        for band, product, size in zip(self.haar.bands, products, self.sizes, strict=True):
            power, axes = np.linalg.eigh(amounts.T @ product @ amounts)
            noise = max(np.trace(product) - power.sum(), 0) / (count - 1 - wanted)
            by_chance = noise * (1 + np.sqrt(count / max(size, 1))) ** 2
            kept = np.where(
                power > by_chance, 1 - noise * (1 + count / max(size, 1)) / np.maximum(power, 1e-9), 0
            )
            learned[:, band] = (axes * kept @ axes.T).astype(np.float32) @ learned[:, band]
        scale = WIDER_THAN_CONTROLS / np.sqrt(count)
        return self.haar.inverse(learned) * np.float32(scale), amounts / (trust[:, None] * scale)
