"""Whether a sample's data can be trusted."""

from typing import Any

import numpy as np

from copystep.call.evidence.sample import Evidence
from copystep.core.stats.depth import wave_variance
from copystep.core.tables.faults import FAULTS

NOISIEST_WAVES = 0.1
FEWEST_USABLE = 0.3
CONTROLS_TO_DILUTE_ONE = 10


def quality_control(evidence: Evidence) -> dict[str, Any]:
    reasons = [f"{FAULTS[name]}." for name in evidence.ratios.facts.faults or ()]
    wave_sd = float(np.sqrt(wave_variance(evidence.waves, np.array(1e6 / evidence.profile.spacing))))
    if wave_sd > NOISIEST_WAVES:
        reasons.append(f"Depth varies by {wave_sd:.0%} between megabases, which hides most changes.")
    if len(evidence.bins) < FEWEST_USABLE * len(evidence.ratios.frame):
        reasons.append(
            f"Only {len(evidence.bins) / len(evidence.ratios.frame):.0%} of the bins could be measured."
        )
    frame, facts = evidence.ratios.frame, evidence.ratios.facts
    if evidence.ratios.genome.build and "mask" in frame:
        unread = frame.loc[frame["mask"] == "no_reads", "chrom"].unique()
        if len(unread):
            reasons.append(f"There are no reads on {', '.join(unread)}; the input may be incomplete.")
    if facts.in_panel and (facts.panel_controls or 0) < CONTROLS_TO_DILUTE_ONE:
        reasons.append("The sample is one of the panel's few controls, which hides its own changes.")
    return {"passed": not reasons, "reasons": reasons}
