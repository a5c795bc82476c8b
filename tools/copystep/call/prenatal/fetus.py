"""What X and Y tell of the fetus."""

from dataclasses import dataclass

import numpy as np

from copystep.call.evidence.sample import Evidence
from copystep.core.panels.fetus import FetalModel
from copystep.core.tables.places import Places

LOWEST_X = 0.5


@dataclass(frozen=True)
class Fetus:
    """`x_ratio` is what X should show. Unless `x_known`, it is merely what X does show."""

    on_x: np.ndarray
    x_ratio: float = 1.0
    x_known: bool = False
    sex: str | None = None
    y_fraction: float | None = None
    x_fraction: float | None = None

    @classmethod
    def of(cls, evidence: Evidence, y_copies: int = 1) -> Fetus:
        assert evidence.panel is not None
        facts, fetal = evidence.ratios.facts, evidence.panel.about["fetal"]
        on_x = Places.of(evidence.ratios.holding(evidence.bins)).x
        ratio, weight = (evidence.bins[name].to_numpy()[on_x] for name in ("ratio", "weight"))
        shown = max(float(np.average(np.minimum(ratio, 2), weights=weight)), LOWEST_X) if on_x.any() else 1.0
        if not fetal or facts.y_level is None or facts.y_level_sd is None:
            return cls(on_x, shown)
        model, level = FetalModel(**fetal), (facts.y_level, facts.y_level_sd)
        sex, fraction = model.sex(*level), model.fraction(*level)
        fraction = fraction and fraction / y_copies
        if sex == "female" or fraction is not None:
            return cls(on_x, max(model.x_ratio * (1 - (fraction or 0) / 2), LOWEST_X), True, sex, fraction)
        from_x = 2 * (1 - shown) if model.sure and sex == "male" and shown < 1 else None
        return cls(on_x, shown, sex=sex, x_fraction=from_x)

    def has_two_y(self, x_excess: float) -> bool:
        """A second Y doubles the fraction that Y shows, so X seems to gain half of what a second X gives."""
        fraction = self.y_fraction or 0
        return x_excess < 0.75 * fraction / (2 - fraction)

    def without_sex(self, ratio: np.ndarray) -> np.ndarray:
        """The bins' ratios, with X at 1 unless it is abnormal."""
        return np.where(self.on_x, ratio / self.x_ratio, ratio)
