"""The verdict on tumor DNA from whole arms: of any tumor, or of the one whose profile is given."""

from typing import Any, NamedTuple

import numpy as np

from copystep.call.evidence.sample import Evidence
from copystep.call.plasma.any_tumor import p_value_of_spread
from copystep.call.plasma.fraction import KINDS, QUIET, fraction_quantiles
from copystep.call.plasma.healthy import Healthy
from copystep.call.plasma.known_tumor import copies_in_bins, match, odd_contig
from copystep.call.plasma.windows import windows_of
from copystep.core.errors import DataError
from copystep.core.genome.runs import contig_codes
from copystep.core.runtime.log import note
from copystep.core.tables.summary import with_notes
from copystep.core.tables.table import Table

FEWEST_ARMS = 10
HIGHEST_FRACTION = 0.135  # where it may be higher, segments tell more than arms do
# Copy numbers are given from this fraction, if the ends of its interval are within this factor.
LOWEST_WITH_COPIES, WIDEST_WITH_COPIES = 0.06, 1.7
ANY_FOUND, KNOWN_FOUND, SURE = 0.02, 0.025, 0.001  # p-values
# Any two tumors share some changes, so a match beside changes that it does not explain must be far surer.
SURE_AMONG_OTHERS = 1e-5
SMALLEST_SD = 0.03  # of a profile's copy numbers
TOO_FAINT = "There is too little tumor DNA to tell its copy numbers. A call's cell fraction is of all cells."
OTHER_CHANGES = "has changes that the profile lacks"


class Sighting(NamedTuple):
    """`fraction` is None if no tumor was found, and the `interval` then runs from 0 to the upper limit."""

    fraction: float | None
    interval: tuple[float, float]
    test: dict[str, Any] | None
    remarks: list[str]
    ploidy: float | None = None

    @property
    def gives_copies(self) -> bool:
        low, high = self.interval
        return (self.fraction or 0) >= LOWEST_WITH_COPIES and high < WIDEST_WITH_COPIES * low

    @property
    def has_other_changes(self) -> bool:
        return bool(self.test and self.test.get("other_changes"))

    def beside(self, fit: dict[str, Any]) -> dict[str, Any]:
        """The summary of a tumor that has moved on from its profile, and so needs a `fit` of its own."""
        remark = f"The sample {OTHER_CHANGES}, so its purity is fitted anew."
        return with_notes(fit, [remark]) | {"tumor_test": self.test}

    def over(self, fit: dict[str, Any] | None) -> dict[str, Any]:
        """The summary, with that of the `fit` of segments at this fraction, if there is one."""
        is_faint = bool(self.fraction) and not fit
        assumed = round(self.ploidy or 2.0, 2) if is_faint else None
        summary = (fit or {"ploidy": assumed, "alternatives": []}) | {
            "purity": self.fraction,
            "purity_interval": [round(float(end), 4) for end in self.interval],
            "too_faint_for_copies": is_faint,
            "tumor_test": self.test,
        }
        return with_notes(summary, self.remarks + [TOO_FAINT] * is_faint)


def search_arms(evidence: Evidence, is_plain: bool, knows_more: bool) -> Sighting | None:
    """None where arms add nothing.

    With `is_plain`, segments already show a tumor. Their fit `knows_more` if it has alleles, the ploidy
    or only a clear change or two.
    """
    if evidence.tumor_profile:
        return look_for_known(evidence, is_plain, evidence.tumor_profile)
    if is_plain and (knows_more or not evidence.profile.is_tiled):
        return None
    seen = look_for_any(evidence, is_plain)
    return None if seen and is_plain and seen.interval[1] > HIGHEST_FRACTION else seen


def look_for_any(evidence: Evidence, is_plain: bool) -> Sighting | None:
    windows = windows_of(evidence, is_plain)
    if windows is None or len(np.unique(windows.arm)) < FEWEST_ARMS:
        return None
    healthy = Healthy.of(windows)
    # Only controls can tell a laboratory's waves from a faint tumor.
    is_tested = len(windows.noise) > 0 and not is_plain
    p_value = p_value_of_spread(healthy) if is_tested else 1.0
    test = described("arms", healthy, p_value) if is_tested else None
    if is_plain or p_value < ANY_FOUND:
        fraction, low, high = fraction_quantiles(healthy, KINDS).tolist()
        return Sighting(round(fraction, 4), (low, high), test, [] if is_plain else doubts(p_value))
    limit = fraction_quantiles(healthy, QUIET)[-1]
    remarks = ["No tumor DNA was found."]
    if limit < 0.9:
        remarks.append(f"A tumor with gains or losses in a sixth of its genome would be under {limit:.1%}.")
    return Sighting(None, (0, limit if limit < 0.9 else 1), test, remarks)


def look_for_known(evidence: Evidence, is_plain: bool, profile: Table) -> Sighting:
    sample, copies = evidence.ratios.sample, copies_in_bins(profile.frame, evidence.bins)
    # A tumor with few changes is never plain, and they may all be far off.
    trials = (windows_of(evidence, keeps_far, copies) for keeps_far in (is_plain, True))
    windows = next((trial for trial in trials if trial and trial.copies.std() > SMALLEST_SD), None)
    if windows is None:
        cause = f"it has no long stretches of different copy numbers on the autosomes of {sample}"
        remedy = "list the unchanged stretches too or, if the tumor has no long change, leave it out"
        raise DataError(profile.source, cause, remedy)
    found = match(Healthy.of(windows))
    has_others, remarks = p_value_of_spread(found.rest) < SURE, []
    test = described("profile", found.rest, found.p_value) | {"other_changes": has_others}
    # One chromosome may be off in anyone, and must not carry the match alone.
    if (odd := odd_contig(found.rest)) is not None and not has_others:
        others = windows_of(evidence, is_plain, np.where(contig_codes(evidence.bins) == odd, np.nan, copies))
        if others and others.copies.std() > SMALLEST_SD:
            found = match(Healthy.of(others))
            test = described("profile", found.rest, found.p_value) | {"other_changes": False}
    if has_others:
        remarks.append(f"The sample {OTHER_CHANGES}; run it without --tumor-profile too.")
        note(f"{sample} {OTHER_CHANGES}")
    if found.p_value > (SURE_AMONG_OTHERS if has_others else KNOWN_FOUND):
        remarks.insert(0, f"The known tumor was not found; it is under {found.interval[1]:.1%}.")
        return Sighting(None, (0, found.interval[1]), test, remarks)
    remarks = doubts(found.p_value) + remarks
    return Sighting(round(found.fraction, 4), found.interval, test, remarks, found.ploidy)


def described(kind: str, healthy: Healthy, p_value: float) -> dict[str, Any]:
    return {"of": kind, "controls": len(healthy.windows.noise), "p_value": float(f"{p_value:.2g}")}


def doubts(p_value: float) -> list[str]:
    if p_value < SURE:
        return []
    return [f"The evidence is weak: about 1 in {1 / p_value:.0f} samples with no tumor shows as much."]
