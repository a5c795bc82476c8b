"""Calls by fixed thresholds on each segment's log2 ratio."""

from copystep.call.evidence.findings import Findings
from copystep.call.evidence.sample import Evidence
from copystep.call.published.relative_depth import RelativeProfile, copies_at
from copystep.core.genome.runs import changes

COPIES_FROM_NORMAL = 1 / 3


def call(
    evidence: Evidence, *, purity: float | None, cutoff_loss: float | None, cutoff_gain: float | None
) -> Findings:
    profile = RelativeProfile.of(evidence)
    first, share = profile.segment_starts, purity or 1.0
    depth, normal = profile.means(first), profile.normal[first]
    margin = share * COPIES_FROM_NORMAL / normal
    low = 1 - margin if cutoff_loss is None else 2**cutoff_loss
    high = 1 + margin if cutoff_gain is None else 2**cutoff_gain
    direction = (depth > high).astype(int) - (depth < low)
    copies = copies_at(depth, direction, normal, share)
    runs = changes(profile.stretch[first], copies)
    calls = profile.calls(first[runs], direction[runs], copy_number=copies[runs])
    return Findings(calls, {"purity": purity})
