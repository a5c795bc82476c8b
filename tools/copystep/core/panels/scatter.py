"""How much healthy samples scatter at a place. Those who plainly carry a variant there are not scatter."""

from typing import NamedTuple

import numpy as np

FAR, FARTHEST = 4.0**2, 8.0**2  # squared SDs. No control counts for more than the second
CARRIERS_MISS, FIT_Z = 3.0**2, 1.5
INFLATIONS = 2.0 ** np.arange(-1, 6.1, 0.25)
PRIOR_PLACES, MOST_PLACES = 10, 20_000


class Scatter(NamedTuple):
    """Sums over controls, by place. `misses` are the carriers' squared distances from a whole copy number."""

    number: np.ndarray
    squares: np.ndarray
    carriers: np.ndarray
    carriers_squares: np.ndarray
    misses: np.ndarray

    @classmethod
    def of(cls, ratio: np.ndarray, variance: np.ndarray) -> Scatter:
        """Of single controls. `variance` is that of the ratio where nothing is amiss; NaN is unknown."""
        # The root gives gains and losses the same noise. In thin bins it needs Anscombe's offset.
        offset, nearest = np.minimum(0.375 * variance, 0.1), np.round(2 * ratio).clip(0, 3) / 2
        root = np.sqrt(np.maximum(ratio, 0) + offset)
        square = 4 * np.square(root - np.sqrt(1 + offset)) / variance
        miss = 4 * np.square(root - np.sqrt(nearest + offset)) / variance * (nearest > 0)
        carries = (square > FAR) & (nearest != 1) & (miss < np.maximum(CARRIERS_MISS, square / FAR))
        plain = ~np.isnan(square) & ~carries
        of_carriers = (np.where(carries, values, 0) for values in (square, miss))
        return cls(plain * 1.0, np.where(plain, np.minimum(square, FARTHEST), 0), carries * 1.0, *of_carriers)

    def summed(self) -> Scatter:
        """Over the controls of one place."""
        return Scatter(*np.sum(self, axis=1))

    @property
    def has_clear_carriers(self) -> np.ndarray:
        """Whether they are few, and all lie near whole copy numbers for their noise or distance."""

        def fits(squares: np.ndarray, number: np.ndarray) -> np.ndarray:
            apart = self.carriers_squares / np.maximum(self.carriers, 1)
            return squares <= np.maximum(
                1.3 * number + FIT_Z * np.sqrt(2 * number), number * apart / FARTHEST
            )

        is_minority = (self.carriers > 0) & (self.carriers < self.number)
        return is_minority & fits(self.misses, self.carriers) & fits(self.squares, self.number)

    def mean_square(self) -> tuple[np.ndarray, np.ndarray]:
        """And the number of controls behind it. Clear carriers count as one that is just far out."""
        are_clear = self.has_clear_carriers
        number = self.number + np.where(are_clear, 1, self.carriers)
        theirs = np.where(are_clear, FAR, np.minimum(self.carriers_squares, FARTHEST * self.carriers))
        return (self.squares + theirs) / np.maximum(number, 1), number


def shrunk(mean_square: np.ndarray, number: np.ndarray) -> np.ndarray:
    """Each place's expected variance, under the distribution of variances that all the places show."""

    def likelihood(square: np.ndarray, count: np.ndarray | float) -> np.ndarray:
        fit = -np.reshape(count, (-1, 1)) / 2 * (square[:, None] / INFLATIONS + np.log(INFLATIONS))
        return np.exp(fit - fit.max(axis=1, keepdims=True))

    some = slice(None, None, 1 + len(number) // MOST_PLACES)
    fits, vague = likelihood(mean_square[some], number[some]), np.minimum(INFLATIONS**4, INFLATIONS**-2)
    prior = vague = vague / vague.sum()
    for _ in range(30):
        prior = (prior * (1 / (fits @ prior) @ fits) + PRIOR_PLACES * vague) / (len(fits) + PRIOR_PLACES)
    steps, expected = np.geomspace(0.05, 2 * INFLATIONS[-1], 200), np.ones(len(number))
    for count in np.unique(number):
        chance, rows = likelihood(steps, count) * prior, number == count
        expected[rows] = np.interp(mean_square[rows], steps, chance @ INFLATIONS / chance.sum(axis=1))
    return expected
