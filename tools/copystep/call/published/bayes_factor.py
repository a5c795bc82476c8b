"""CONY's calls: runs of windows whose Bayes factors favour the same abnormal copy number."""

import numpy as np

from copystep.call.evidence.findings import Findings
from copystep.call.evidence.sample import Evidence
from copystep.call.published.outlier_runs import Noise, Pieces
from copystep.call.published.relative_depth import RelativeProfile, copies_at
from copystep.core.errors import DataError, UsageError
from copystep.core.genome.runs import bin_ranges, changes, run_means
from copystep.core.tables.posteriors import PSEUDOCOUNT, labels, state_columns
from copystep.core.tables.table import Table


def call(
    evidence: Evidence, *, posteriors: Table | None, min_bayes_factor: float, bayes_min_length: int
) -> Findings:
    if posteriors is None:
        raise UsageError("bayes-factor needs --posteriors; segment with --method rjmcmc --posteriors FILE")
    rows, prior = posteriors.frame, np.array(posteriors.facts.state_priors)
    posterior = rows[state_columns(len(prior))].to_numpy(np.float64)
    profile = RelativeProfile.of(evidence)
    starts, afters = bin_ranges(profile.bins, rows)
    if (afters - starts).sum() != len(profile.bins):
        cause = f"it does not cover the bins of {evidence.ratios.source}"
        raise DataError(posteriors.source, cause, "give the posteriors that were made from these ratios")
    first = np.union1d(starts[afters > starts], changes(profile.stretch))
    posterior = posterior[np.searchsorted(afters, first, "right")]
    # State 2 is the autosomes' depth, so a male X is normal in state 1.
    normal_state = np.rint(2 * profile.bins["baseline"].to_numpy()[first]).astype(np.int64)
    state, factor = labels(posterior, prior, normal_state, min_bayes_factor)

    runs, sizes = changes(profile.stretch[first], state), profile.sizes(first)
    chance_normal = run_means(posterior[np.arange(len(first)), normal_state], sizes, runs)
    factor = np.exp(run_means(np.log(factor), sizes, runs))
    first, state, normal_state = first[runs], state[runs], normal_state[runs]
    direction, normal = np.sign(state - normal_state), profile.normal[first]
    copies = copies_at(state / normal_state, direction, normal)
    # The top state stands for all higher copy numbers too.
    events = Pieces.of(profile, first)
    noise = Noise.of(profile, np.repeat(direction == 0, profile.sizes(first)))
    by_depth, z = copies_at(events.depth, direction, normal), events.z(noise)
    calls = profile.calls(
        first,
        direction,
        copy_number=np.where(state == len(prior), np.maximum(copies, by_depth), copies),
        quality=-10 * np.log10(np.maximum(chance_normal, PSEUDOCOUNT)),
        z=z,
        bayes_factor=factor.round(1),
    )
    # The model knows nothing of waves, and its logarithm makes too much of a few thin windows.
    doubtful = ~noise.significant(z, events.sizes) | (z * direction < 0)
    calls.loc[doubtful[direction != 0], "filter"] = "LowQuality"
    return Findings(calls[calls["end"] - calls["start"] >= bayes_min_length])
