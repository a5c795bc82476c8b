"""Weighs each chromosome of a pregnancy: is all of it changed, a part, or none?"""

import dataclasses
from dataclasses import dataclass

import numpy as np

from copystep.call.evidence import Evidence
from copystep.call.settings import CallSettings
from copystep.core.genome import bare_name
from copystep.core.panel_fetus import FetalModel
from copystep.core.panel_grid import Places
from copystep.core.panel_null import Null
from copystep.core.panel_scan import Event, Scan, fetal_evidence
from copystep.core.panel_track import Track, local_inflation, measure_waves

COMMON_TRISOMIES = ("13", "18", "21")
RARE_EXTRA_Z, GREY_ZONE = 1.0, 0.5
# Log prior odds of one changed chromosome, against a partial change anywhere in the genome.
COMMON_ODDS, RARE_ODDS = 0.0, -3.5
MOSTLY = 0.8
HIGHEST_FRACTION = 0.4


@dataclass(frozen=True)
class Chromosome:
    """`parts` pair each partial change with the chance of one so strong in a healthy genome."""

    name: str
    change: float
    sd: float
    control_z: np.ndarray
    verdict: str = "normal"
    whole: Event | None = None
    parts: tuple[tuple[Event, float], ...] = ()

    @property
    def z(self) -> float:
        return self.change / self.sd

    @property
    def is_common(self) -> bool:
        return bare_name(self.name) in COMMON_TRISOMIES


class Screen:
    def __init__(self, evidence: Evidence, settings: CallSettings) -> None:
        assert evidence.panel is not None
        self.evidence, self.settings, self.facts = evidence, settings, evidence.panel.facts
        bins, notes = evidence.bins, evidence.ratios.notes
        self.places = Places.of(dataclasses.replace(evidence.ratios, frame=bins))
        self.null, self.scan = Null(evidence.panel, bins), Scan(bins)
        model = FetalModel(**self.facts["fetal"]) if self.facts["fetal"] else None
        self.fetal_sex, self.y_fraction, self.x_fraction = None, None, None
        ratio = bins["ratio"].to_numpy().copy()
        if model and "normalize.y_level" in notes:
            level = float(notes["normalize.y_level"]), float(notes["normalize.y_level_sd"])
            self.fetal_sex, self.y_fraction = model.sex(*level), model.fraction(*level)
            ratio[self.places.x] /= model.x_ratio * (1 - min(self.y_fraction or 0, 1) / 2)
        # X can be judged only when the fetus's part in it is known.
        self.x_known = self.fetal_sex == "female" or self.y_fraction is not None
        if not self.x_known and self.places.x.any():
            x = float(
                np.average(
                    np.minimum(ratio[self.places.x], 2), weights=evidence.profile.expected[self.places.x]
                )
            )
            ratio[self.places.x] /= max(x, 0.5)
            if model and model.sure and self.fetal_sex == "male" and x < 1:
                self.x_fraction = 2 * (1 - x)
        self.track = Track(ratio - 1, evidence.profile.expected, self.null.sample_waves())
        if not len(self.null.change):  # a panel of one
            self.track.waves = measure_waves([self.track])
        self.noise = self.track.judge_noise()
        self.strong = [self.locally(event) for event in self.scan.strong(self.track)]
        self.chromosomes = [self.weigh(index) for index in range(len(self.scan.contigs))]

    def locally(self, event: Event) -> Event:
        """The event's evidence, less what the controls' own scatter at its place explains."""
        z = event.z / np.sqrt(local_inflation(self.null.scores(event.first, event.after)))
        return dataclasses.replace(
            event,
            z=z,
            score=event.score * (z / event.z) ** 2
            if event.score > 30
            else event.score - (event.z**2 - z**2) / 2,
        )

    def chance(self, event: Event) -> float:
        tail = self.facts["tail"]
        return float(np.exp(-np.clip((event.score - tail["origin"]) / tail["scale"], 0, 30)))

    def weigh(self, index: int) -> Chromosome:
        first, after = self.scan.contigs[index]
        name, scores = str(self.evidence.bins["chrom"].iloc[first]), self.null.scores(first, after)
        inflation = local_inflation(scores)
        change, variance = self.track.measure(first, after)
        found = Chromosome(
            name, float(change), float(np.sqrt(variance * inflation)), scores / np.sqrt(inflation)
        )
        if sum(e.after - e.first for e in self.strong if first <= e.first < after) > MOSTLY * (after - first):
            change = self.track.change[first:after].mean()
            sd = np.sqrt(1 / self.evidence.profile.expected[first:after].sum() + self.track.waves[-1])
            return dataclasses.replace(found, change=float(change), sd=float(sd), verdict="maternal change")
        events = [self.locally(event) for event in self.scan.faint(self.track, index, self.y_fraction)]
        parts = tuple((event, self.chance(event)) for event in events)
        passing = [event for event, chance in parts if chance <= self.settings.nipt_false_call_rate]
        common = found.is_common and found.z > 0
        needed = self.settings.nipt_trisomy_z + (0 if common else RARE_EXTRA_Z)
        whole_score = fetal_evidence(np.array([change]), np.array([found.sd**2]), self.y_fraction)[0]
        whole_score += COMMON_ODDS if common else RARE_ODDS
        partial = [
            e for e in passing if e.after - e.first < MOSTLY * (after - first) and e.change * found.z > 0
        ]
        if abs(found.z) >= needed and not (partial and partial[0].score > whole_score):
            whole = Event(first, after, found.change, found.z, whole_score)
            others = tuple(part for part in parts if part[0].change * found.z < 0)
            return dataclasses.replace(found, verdict=self.whole_verdict(found), whole=whole, parts=others)
        verdict = "inconclusive" if abs(found.z) >= needed - GREY_ZONE else "normal"
        if bare_name(name) == "X" and not self.x_known:
            verdict = "not assessed"
        if passing:
            verdict = "partial gain" if passing[0].change > 0 else "partial loss"
        return dataclasses.replace(found, verdict=verdict, parts=parts)

    def whole_verdict(self, found: Chromosome) -> str:
        if bare_name(found.name) == "X" and self.fetal_sex == "male":
            return "gain" if found.z > 0 else "loss"
        return "trisomy" if found.z > 0 else "monosomy"

    def fetal_fraction(self) -> tuple[float | None, str | None]:
        """The fraction, and what tells it."""
        trisomies = [c for c in self.chromosomes if c.verdict == "trisomy" and c.is_common]
        from_trisomy = 2 * max(trisomies, key=lambda found: found.z).change if trisomies else None
        for source, fraction in (("Y", self.y_fraction), ("X", self.x_fraction), ("trisomy", from_trisomy)):
            if fraction is not None and fraction < HIGHEST_FRACTION:
                return float(fraction), source
        return None, None
