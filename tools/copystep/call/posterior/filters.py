"""The kinds of call that are artefacts too often to pass, whatever their odds."""

import math

import numpy as np
import pandas as pd

from copystep.call.evidence.sample import Evidence
from copystep.call.posterior.model import Model
from copystep.core.genome.intervals import integrate
from copystep.core.genome.off_target import targets_of
from copystep.core.genome.positions import widths
from copystep.core.genome.runs import bin_ranges
from copystep.core.panels.scatter import Scatter
from copystep.core.stats.depth import Profile, between, wave_variance

LEAST_MEASURED = 0.3
SHORTEST_BY_DEPTH = 700  # depth has dips and spikes as long as a fragment or two
MANY_ARTEFACTS = 10
LONGEST_SPIKE = 5000
LONGEST_PILEUP = 500_000
FEWEST_INNER_BINS = 3
RAGGED, RAGGED_Z = 0.3, 4.0  # scatter beyond noise, as a share of the level; a mix of 2 and 3 copies has 0.2
EXTREME = 3  # times the normal copy number
COMMON_SHARE, FEWEST_SHARING = 0.2, 2
NO_COPIES = 0.15
TARGETS_Z = 3.0
# A person has one or two variants that fill an off-target bin and are this short.
SHORT_BETWEEN, MANY_BETWEEN, LONGEST_STRAY_BIAS = 500_000, 5, 3_000_000


def verdicts(
    model: Model, events: pd.DataFrame, calls: pd.DataFrame, min_quality: float, is_germline: bool
) -> np.ndarray:
    """Each call's filter. `events` are the same rows, in genome positions."""
    evidence, profile = model.evidence, model.evidence.profile
    ratios, compared = evidence.ratios, evidence.ratios.facts.compared_with
    first, after = profile.ends(events)
    is_tiled = profile.is_tiled | profile.is_between_targets(first, after)
    length, normal = widths(calls), calls["normal_copy_number"].to_numpy()
    gain, loss = (calls["type"].to_numpy() == kind for kind in ("DUP", "DEL"))
    copies, by_depth = calls["copy_number"].to_numpy(float), ~(events["fragments"].to_numpy() > 0)
    unsure = calls["quality"].to_numpy() < min_quality

    # Judged against the bases in bins, which on an exome are only the targets.
    masked = integrate(calls, evidence.bins) < LEAST_MEASURED * integrate(calls, ratios.frame)
    if profile.is_mixed:  # a masked intron does not hide the exons around it
        seen, every = (integrate(calls, targets_of(bins)) for bins in (evidence.bins, ratios.frame))
        masked &= seen <= LEAST_MEASURED * every

    # Other samples rule out an artefact on a target. They or mapping quality rule it out for a loss.
    lone = by_depth & (after - first <= 1) & (is_tiled | (not compared))
    lone &= ~(loss & bool(compared or "mapq" in ratios.frame))

    # A target has no neighbours to blur into, so a short one stands on its own.
    short = by_depth & (length < SHORTEST_BY_DEPTH) & profile.is_tiled

    # Other samples would have the same pile-ups, and a tumor's true amplifications are ragged too.
    may_pile = by_depth & gain & (length < LONGEST_PILEUP)
    may_pile &= is_tiled & (not compared and is_germline)
    inner = np.column_stack([np.floor(first) + 1, np.ceil(after) - 1]).astype(np.int64)
    is_wide, ragged = inner[:, 1] - inner[:, 0] >= FEWEST_INNER_BINS, np.zeros(len(calls), bool)
    for row in np.flatnonzero(may_pile & is_wide):
        ragged[row] = is_ragged(profile, slice(*inner[row]))

    # Where plain spikes and pile-ups abound, their less plain kin outnumber the true events like them.
    is_rough = np.count_nonzero((lone | short | ragged) & gain & ~unsure) >= MANY_ARTEFACTS
    pileup = ragged | (may_pile & (copies > EXTREME * normal) & (is_rough | ~is_wide))
    # A spike in the control looks like a partial loss.
    spike = by_depth & (length < LONGEST_SPIKE) & (gain | (loss & (copies > 0) & (compared == "control")))
    spike &= profile.is_tiled and is_rough

    reasons = {
        "LowQuality": unsure,
        "LowMappability": masked,
        "SingleBin": lone,
        "Short": short,
        "Pileup": pileup,
        "Spike": spike,
        "OffTarget": is_stray_bias(model, events, by_depth & (gain | loss) & ~unsure, is_germline),
    }
    return np.select(list(reasons.values()), list(reasons), "PASS")


def is_stray_bias(model: Model, events: pd.DataFrame, judged: np.ndarray, is_germline: bool) -> np.ndarray:
    """Calls that their targets do not bear out, where the off-target bins make more than a genome has."""
    evidence = model.evidence
    if not evidence.profile.is_mixed:
        return np.zeros(len(events), bool)
    targets, normal = evidence.profile.kinds[0], events["normal"].to_numpy(float)
    level, (first, after) = model.mixture.ratio(normal, normal), targets.ends(events)
    ratio, information = targets.measure(first, after, level)
    sd = np.sqrt(level / information + level**2 * wave_variance(evidence.waves_by_kind[0], after - first))
    is_borne_out = (ratio - level) * events["direction"].to_numpy(float) > TARGETS_Z * sd
    length = evidence.profile.length(events)
    stray = (
        judged & ~is_borne_out & (between(evidence.profile.off_before, *evidence.profile.ends(events)) > 0)
    )
    if np.count_nonzero(stray & (length < SHORT_BETWEEN)) < MANY_BETWEEN:
        return np.zeros(len(events), bool)
    # A tumor has many true changes. With no other sample to compare with, a bias may have any length.
    longest = LONGEST_STRAY_BIAS if evidence.ratios.facts.compared_with else np.inf
    return stray & (length < (longest if is_germline else SHORT_BETWEEN))


def is_ragged(profile: Profile, bins: slice) -> bool:
    """A true gain is a plateau. A repeat that the reference holds too few copies of is not."""
    observed, expected = profile.observed[bins], profile.expected[bins]
    fitted, freedom = expected * max(observed.sum() / expected.sum(), 1), len(observed) - 1
    excess = np.sum(np.square(observed - fitted) / fitted) - freedom
    return bool(excess > max(RAGGED_Z * math.sqrt(2 * freedom), RAGGED**2 * fitted.sum()))


def doubt_common_calls(calls: pd.DataFrame, evidence: Evidence) -> pd.DataFrame:
    """Where many controls stray half as far as the sample, their mean need not be two copies.

    An empty stretch is a deletion whatever they hold, and a few plain carriers cast no doubt.
    """
    null, calls = evidence.null, calls.reset_index(drop=True)
    first, after = bin_ranges(evidence.bins, calls)
    ratio = np.exp2(calls["log2"].to_numpy(float))
    judged = (calls["filter"].to_numpy() == "PASS") & (calls["type"].to_numpy() != "LOH")
    for row in np.flatnonzero(judged & (after > first) & (ratio > NO_COPIES)):
        size = abs(ratio[row] / evidence.bins["baseline"].iloc[first[row]] - 1)
        means, variances = null.means(first[row], after[row]), null.variances(first[row], after[row])
        if Scatter.of(1 + means, variances).summed().has_clear_carriers:
            continue
        # What counting noise alone would do in a control is already in the call's quality.
        strays = (np.abs(means) > size / 2) & (np.square(means) > 2**2 * variances)
        if strays.sum() >= max(FEWEST_SHARING, COMMON_SHARE * np.isfinite(means).sum()):
            calls.loc[row, "filter"] = "VariesInPanel"
    return calls
