"""Weighs each chromosome of a pregnancy: is all of it changed, a part, or none?"""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from copystep.call.evidence.sample import Evidence
from copystep.call.prenatal.fetus import Fetus
from copystep.call.prenatal.fraction import independent_fraction
from copystep.call.prenatal.known_places import RegionTest, Tested
from copystep.call.prenatal.microdeletions import Microdeletion
from copystep.call.prenatal.options import PrenatalOptions
from copystep.call.prenatal.syndromes import listed_regions, syndromes
from copystep.core.panels.null import Null
from copystep.core.panels.scan import Event, Scan, either_way, likely_fractions
from copystep.core.panels.track import Track, excess_by_width, local_inflation, usual_waves

COMMON_TRISOMIES = ("13", "18", "21")
RARE_EXTRA_Z, GREY_ZONE = 1.0, 0.5
# Log prior odds of one changed chromosome, against a partial change anywhere in the genome.
COMMON_ODDS, RARE_ODDS = 0.0, -3.5
MOSTLY, LEAST_MEASURED = 0.8, 0.5
PART_LEAD = 8.0  # in squared z, which some part of a trisomy may gain by chance
NAMED_SHARE = 0.25  # of the false call rate: for the syndromes, and again for a user's regions
FEWEST_SHARING = 5  # a lone region is no likelier to be deleted than a syndrome's


@dataclass(frozen=True)
class Part:
    """`chance` is that of so strong an event anywhere in a healthy genome."""

    event: Event
    chance: float
    filter: str


@dataclass(frozen=True)
class Chromosome:
    name: str
    common_name: str
    change: float
    sd: float
    control_z: np.ndarray
    verdict: str = "normal"
    whole: Part | None = None
    parts: tuple[Part, ...] = ()

    @property
    def z(self) -> float:
        return self.change / self.sd

    @property
    def is_common(self) -> bool:
        return self.common_name in COMMON_TRISOMIES

    def limits(self, trisomy_z: float) -> tuple[float, float]:
        """The z-scores of a monosomy and of a trisomy."""
        return -trisomy_z - RARE_EXTRA_Z, trisomy_z + RARE_EXTRA_Z * (not self.is_common)


def best_of_overlapping(parts: list[Part]) -> tuple[Part, ...]:
    kept: list[Part] = []
    for part in sorted(parts, key=lambda part: (part.filter != "PASS", -part.event.score)):
        if not any(part.event.overlaps(other.event) for other in kept):
            kept.append(part)
    return tuple(kept)


class Screen:
    def __init__(self, evidence: Evidence, options: PrenatalOptions) -> None:
        assert evidence.panel is not None
        self.evidence, self.options, self.tail = evidence, options, evidence.panel.about["tail"]
        bins = evidence.bins
        self.null, self.scan = Null(evidence.panel, bins), Scan(bins)
        self.independent = independent_fraction(evidence, options.fetal_fraction)
        self.fetus = fetus = Fetus.of(evidence, self.independent)
        self.fraction = fetus.fraction.value if fetus.fraction and fetus.is_shown else None
        ratio = fetus.without_sex(evidence.bins["ratio"].to_numpy())
        self.track = Track(ratio - 1, evidence.profile.expected, self.null.sample_waves())
        if not len(self.null.change):  # a panel of one
            self.track.waves = usual_waves([excess_by_width(self.track)])
        self.noise = self.track.judge_noise()
        self.strong = [self.judge(event) for event in self.scan.strong(self.track)]
        self.track.judge_waves()
        known = fetus.fraction
        self.fractions = likely_fractions(known.value, known.sd) if known else likely_fractions()
        self.named = list(self.test_named())
        self.chromosomes = [self.weigh(index) for index in range(len(self.scan.contigs))]

    def test_named(self) -> Iterator[tuple[Tested, Part | None]]:
        """Each named region's test, and its deletion if that passes."""
        evidence, rate = self.evidence, self.options.nipt_false_call_rate
        test = RegionTest(evidence.bins, self.track, self.null, self.fractions)
        for regions in syndromes(evidence.ratios.genome), listed_regions(evidence.microdeletions):
            tries = max(len(regions), FEWEST_SHARING) / NAMED_SHARE
            for region in regions:
                tested = test.of(region, rate / tries)
                chance = tested.chance * tries
                yield tested, Part(tested.event, chance, "PASS") if tested.event and chance <= rate else None

    @cached_property
    def microdeletions(self) -> list[Microdeletion]:
        parts = self.strong + [part for found in self.chromosomes for part in found.parts]
        called = [part.event for part in parts if part.filter == "PASS"]
        # A gain of the whole chromosome hides a deletion, and a loss mimics one.
        changed = {found.name for found in self.chromosomes if found.whole}
        tests = [Tested(t.region, t.core) if t.region.chrom in changed else t for t, _ in self.named]
        return [Microdeletion.of(tested, called, self.evidence.bins, self.fraction) for tested in tests]

    def judge(self, found: Event) -> Part:
        event = found.among(self.null.scores(found.first, found.after))
        tail, bins = self.tail, self.evidence.bins
        chance = float(np.exp(-np.clip((event.score - tail["origin"]) / tail["scale"], 0, 30)))
        chance = min(chance / (1 - NAMED_SHARE), 1)
        start, end = (bins[name].to_numpy()[event.first : event.after] for name in ("start", "end"))
        if chance > self.options.nipt_false_call_rate:
            return Part(event, chance, "VariesInPanel" if abs(found.z) > 1.2 * abs(event.z) else "LowQuality")
        mostly_masked = (end - start).sum() < LEAST_MEASURED * (end[-1] - start[0])
        return Part(event, chance, "LowMappability" if mostly_masked else "PASS")

    def weigh(self, index: int) -> Chromosome:
        first, after = self.scan.contigs[index]
        name, scores = str(self.evidence.bins["chrom"].iloc[first]), self.null.scores(first, after)
        inflation = local_inflation(scores)
        change, variance = self.track.measure(first, after)
        found = Chromosome(
            name,
            self.evidence.ratios.genome.common_name(name),
            float(change),
            float(np.sqrt(variance * inflation)),
            scores / np.sqrt(inflation),
        )
        strong = [part.event for part in self.strong if first <= part.event.first < after]
        if sum(event.after - event.first for event in strong) > MOSTLY * (after - first):
            largest = max(strong, key=lambda event: event.after - event.first)
            sd = abs(largest.change / largest.z)
            return dataclasses.replace(found, change=largest.change, sd=sd, verdict="maternal change")
        parts = list(map(self.judge, self.scan.faint(self.track, index, self.fractions)))
        parts += [part for _, part in self.named if part and first <= part.event.first < after]
        return self.with_verdict(found, best_of_overlapping(parts), first, after)

    def with_verdict(self, found: Chromosome, parts: tuple[Part, ...], first: int, after: int) -> Chromosome:
        passing = [part.event for part in parts if part.filter == "PASS"]
        common = found.is_common and found.z > 0
        needed = abs(found.limits(self.options.nipt_trisomy_z)[int(found.z > 0)])
        score = either_way(np.array([found.change]), np.array([found.sd**2]), self.fractions)[0]
        score += COMMON_ODDS if common else RARE_ODDS
        explained = any(
            event.after - event.first < MOSTLY * (after - first)
            and event.change * found.z > 0
            and event.score > score
            and event.z**2 > found.z**2 + PART_LEAD
            for event in passing
        )
        if abs(found.z) >= needed and not explained:
            event = Event(first, after, found.change, found.z, score, (first, first), (after, after))
            whole = Part(event, math.erfc(abs(found.z) / math.sqrt(2)), "PASS")
            others = tuple(part for part in parts if part.event.change * found.z < 0)
            verdict = "trisomy" if found.z > 0 else "monosomy"
            return dataclasses.replace(found, verdict=verdict, whole=whole, parts=others)
        verdict = "inconclusive" if abs(found.z) >= needed - GREY_ZONE else "normal"
        if passing:
            verdict = "partial gain" if passing[0].change > 0 else "partial loss"
        return dataclasses.replace(found, verdict=verdict, parts=parts)
