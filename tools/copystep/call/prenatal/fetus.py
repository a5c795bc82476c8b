"""What X and Y, with any other measure of its fraction, tell of the fetus."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from copystep.call.evidence.sample import Evidence
from copystep.call.prenatal.fraction import Fraction
from copystep.call.prenatal.karyotype import USUAL, Measure, Posterior
from copystep.core.panels.fetus import TRACE_FRACTION, FetalModel
from copystep.core.panels.scan import Event, Scan
from copystep.core.panels.track import Track, local_inflation
from copystep.core.tables.places import Places

LOWEST_X = 0.5
# Y shows at least this fraction per unit of its level, which would need all of it to take reads.
LEAST_SLOPE, CLEAR_FRACTION = 2, 0.02
REPORTED, LIKELY, SURE = 0.25, 0.9, 0.99  # chances
LEAST_LEAD, HIGHEST_ODDS = 10, 10_000
DISAGREEING_Z = 3.0


@dataclass(frozen=True)
class Fetus:
    """`x` is the change of X from a woman's, and `x_ratio` the ratio that a healthy fetus would give it.

    Where that is not known, the ratio is merely what X does show. `is_shown` says that there surely is
    fetal DNA. `flags` has the particulars of each of the `FLAGS`.
    """

    on_x: np.ndarray
    x: Measure | None = None
    x_ratio: float = 1.0
    fraction: Fraction | None = None
    is_shown: bool = False
    male_share: float = 0.0
    sex: str | None = None
    karyotype: str | None = None
    odds: float | None = None
    x_verdict: str = "not assessed"
    flags: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, evidence: Evidence, independent: Fraction | None, apart: Sequence[Event] = ()) -> Fetus:
        """The events `apart` are changes of a part of X, which say nothing of the whole."""
        assert evidence.panel is not None
        facts, fetal = evidence.ratios.facts, evidence.panel.about["fetal"]
        on_x = Places.of(evidence.ratios.holding(evidence.bins)).x
        ratio = ratio_of_x(evidence, on_x, apart) if on_x.any() else None
        is_shown = independent is not None and independent.shows_fetus
        fetus = cls(on_x, None, max(ratio.value, LOWEST_X) if ratio else 1.0, independent, is_shown)
        if not fetal or facts.y_level is None or facts.y_level_sd is None:
            return fetus
        model = FetalModel(**fetal)
        sex, excess = model.sex(facts.y_level, facts.y_level_sd), facts.y_level - model.background
        x = ratio and Measure(ratio.value / model.x_ratio - 1, ratio.sd)
        if not model.slope and sex != "female":
            return fetus.by_rough_y(sex, LEAST_SLOPE * excess, x if model.sure else None)
        slope = model.slope or 0
        y = Measure(
            slope * excess, math.hypot(slope * math.hypot(facts.y_level_sd, model.scatter), TRACE_FRACTION)
        )
        posterior = Posterior.of(x or Measure(0, 1), y, independent)
        if sex == "male":
            fetus = replace(fetus.with_boy(posterior), male_share=posterior.boys_fraction.value)
        elif sex == "female" and is_shown and posterior.has_y < 1 - SURE:
            fetus = replace(fetus, sex=sex)
        if x is None:
            return fetus
        boy = posterior.boys_fraction.value * posterior.has_y
        healthy = replace(fetus, x=x, x_ratio=max(model.x_ratio * (1 - boy / 2), LOWEST_X))
        return healthy.with_karyotype(posterior)

    def by_rough_y(self, sex: str | None, least_fraction: float, x: Measure | None) -> Fetus:
        """With too few boys among the controls to say what fraction a level of Y means."""
        if sex != "male":
            return self
        from_x = x and Fraction(max(-2 * x.value, 0), 2 * x.sd, "X")
        is_boy = from_x.shows_fetus if from_x else self.is_shown
        is_boy = is_boy or least_fraction >= CLEAR_FRACTION
        fetus = replace(self, fraction=self.fraction or from_x, male_share=least_fraction)
        return replace(fetus, is_shown=True, sex=sex) if is_boy else fetus

    def with_boy(self, posterior: Posterior) -> Fetus:
        boy, other = posterior.boys_fraction, self.fraction
        if other is None:
            return replace(self, fraction=boy, is_shown=True, sex="male")
        both = f"Y shows {boy.value:.1%} of male DNA, and the fetal fraction is {max(other.value, 0):.1%}"
        if posterior.in_part("XY", "XXY", "XYY") > 0.5:
            return replace(self, flags={"WeakY": both})
        if boy.value - other.value > DISAGREEING_Z * math.hypot(boy.sd, other.sd):
            sex = "male" if self.is_shown else None  # else the male DNA may be anyone's
            return replace(self, sex=sex, flags={"StrongY": both})
        return replace(self, fraction=boy, is_shown=True, sex="male")

    def with_karyotype(self, posterior: Posterior) -> Fetus:
        """A change is reported while it is in doubt, unless the doubt is which change it is.

        XX and XY are reported only if the data rule out the others.
        """
        assert self.x is not None
        chances, flags = posterior.by_karyotype, dict(self.flags)
        name = max(chances.keys() - USUAL, key=chances.__getitem__)
        usual_chance, mothers = sum(chances[usual] for usual in USUAL), posterior.mother_changed
        if chances[name] >= max(REPORTED, LIKELY * (1 - usual_chance)):
            verdict = {"X": "monosomy", "XXX": "trisomy", "XXY": "gain", "XYY": "normal"}[name]
            if "Y" not in name and (chances[name] < LIKELY or not self.is_shown):
                flags["MaybeMothersX"] = ""
            if "Y" not in name and posterior.in_part(name) > 0.5:
                flags["WeakX"] = ""
            return replace(self.having(name, posterior), x_verdict=verdict, flags=flags)
        name = max(USUAL, key=chances.__getitem__)
        is_clear = chances[name] >= LIKELY and posterior.lead(name) > LEAST_LEAD
        if mothers >= LIKELY:
            verdict, flags["MothersX"] = "maternal change", ""
        elif usual_chance < LIKELY or mothers > 0.5:
            verdict = "inconclusive"
        else:
            verdict = "normal" if is_clear or not self.is_shown else "not assessed"
        fetus = self.having(name, posterior) if is_clear and self.sex and verdict != "inconclusive" else self
        return replace(fetus, x_verdict=verdict, flags=flags)

    def having(self, karyotype: str, posterior: Posterior) -> Fetus:
        return replace(self, karyotype=karyotype, odds=min(posterior.odds(karyotype), HIGHEST_ODDS))

    @property
    def normal_x_ratio(self) -> float | None:
        """`x_ratio` if it is known, or else as far as a boy's share of the plasma explains it."""
        if self.x is not None:
            return self.x_ratio
        if self.sex != "male" or self.fraction is None:
            return None
        return min(max(self.x_ratio, 1 - self.fraction.interval[1] / 2), 1)

    def without_sex(self, ratio: np.ndarray) -> np.ndarray:
        """The bins' ratios, with X at 1 unless it is abnormal."""
        return np.where(self.on_x, ratio / self.x_ratio, ratio)


def ratio_of_x(evidence: Evidence, on_x: np.ndarray, apart: Sequence[Event]) -> Measure:
    """Without the mother's own variants. Its SD has the error of the controls' level too."""
    rows, ratio = np.flatnonzero(on_x), evidence.bins["ratio"].to_numpy()
    level = max(float(np.median(ratio[rows])), LOWEST_X)
    change, null = np.where(on_x, ratio / level, ratio) - 1, evidence.null
    genome = Track(change, evidence.profile.expected, null.sample_waves())
    genome.judge_noise()
    genome.judge_waves()
    track = Track(change[rows], evidence.profile.expected[rows], genome.waves)
    track.inflation = genome.inflation
    Scan(evidence.bins[on_x]).strong(track)
    for event in apart:
        track.drop(*np.searchsorted(rows, [event.first, event.after]))
    mean, variance = track.measure(0, len(rows))
    scores = null.scores(rows[0], rows[-1] + 1)
    variance = variance * local_inflation(scores) * (1 + math.pi / max(len(scores), 1))
    return Measure(level * (1 + float(mean)), float(np.sqrt(variance)))
