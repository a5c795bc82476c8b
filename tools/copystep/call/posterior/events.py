"""Candidate events from depth, and the odds that each is real."""

import numpy as np
import pandas as pd

from copystep.call.posterior.ends import weigh_end
from copystep.call.posterior.model import Model
from copystep.call.posterior.peers import Peers, likeness
from copystep.call.posterior.stretches import mean_of_sides, runs_of, with_inflation
from copystep.core.genome.runs import changes

PRIOR_EVENTS = 0.15  # per e-fold of length, before the sample has shown any
# At the edge of detection most events go unseen. This factor is set by benchmarks/calibration.py.
EVENTS_PER_SEEN = 3.5
ARTEFACT_RATE = 0.05  # local biases per true event


def depth_events(model: Model, pieces: pd.DataFrame) -> pd.DataFrame:
    """Runs of pieces in one changed state, and lone pieces that the path passed over."""
    block, normal, copies, alone, minor = (
        pieces[name].to_numpy() for name in ("block", "normal", "copies", "alone", "minor_run")
    )
    lone = (copies == normal) & (alone != normal)
    copies = np.where(lone, alone, copies)
    first = changes(block, copies, lone, minor)
    runs = runs_of(pieces, first) | {"copies": copies[first], "direction": np.sign(copies - normal)[first]}
    runs = {name: column[runs["direction"] != 0] for name, column in runs.items()}
    level = model.mixture.ratio(runs["copies"], runs["normal"])
    events = pd.DataFrame(runs | {"around": mean_of_sides(runs["left"], runs["right"], level)})
    # A tumor's loci already allow for their bias.
    events = model.weigh(events if model.loci else with_inflation(model.evidence, events))
    of_starts = zip(*(runs[name].tolist() for name in ("start", "left", "bins")), level, strict=True)
    of_ends = zip(*(runs[name].tolist() for name in ("end", "right", "bins")), level, strict=True)
    starts = [weigh_end(model.evidence, at, left, inside, bins) for at, left, bins, inside in of_starts]
    ends = [weigh_end(model.evidence, at, inside, right, bins) for at, right, bins, inside in of_ends]
    places = np.array([start.places * end.places for start, end in zip(starts, ends, strict=True)])
    profile = model.evidence.profile
    run = profile.ends(events)
    fitted = {
        "start_fit": pd.Series(starts, dtype=object),
        "end_fit": pd.Series(ends, dtype=object),
        "start_low": [end.low for end in starts],
        "start_high": [end.high for end in starts],
        "end_low": [end.low for end in ends],
        "end_high": [end.high for end in ends],
        # Events start anywhere, go either way, and are as common in each e-fold of length.
        "log_share": np.log(places / (2 * profile.searched(*run) * np.maximum(runs["bins"], 1))),
    }
    events = pd.concat([events, pd.DataFrame(fitted)], axis=1)
    # Events between the targets say nothing of how common those on them are.
    log_prior, is_between = np.zeros(len(events)), profile.is_between_targets(*run)
    for kind, peers in ((is_between, Peers()), (~is_between, model.peers)):
        if kind.any():
            log_prior[kind] = depth_priors(events[kind], peers)
    return events.assign(log_prior=log_prior)


def depth_priors(events: pd.DataFrame, peers: Peers) -> np.ndarray:
    """Log prior odds, from how many other events of about the same length the sample or its peers have."""
    log_length = np.log(np.maximum(events["bins"].to_numpy(), 1))
    grid = np.arange(0, 20, 0.25)
    closeness = likeness(log_length[:, None] - grid)
    nearest = np.abs(log_length[:, None] - grid).argmin(axis=1)
    own = closeness[np.arange(len(events)), nearest]
    real = np.zeros(len(events))
    for _ in range(6):
        rate = rate_from((real @ closeness)[nearest] - real * own, peers.seen(log_length))
        log_prior = events["log_share"].to_numpy() + np.log(rate)
        real = chance(log_odds(log_prior, log_prior, events))
    return log_prior


def rate_from(own: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    return PRIOR_EVENTS + EVENTS_PER_SEEN * np.maximum(own, theirs)


def single_bin_rate(events: pd.DataFrame, peers: Peers) -> float:
    """The rate that one more event of a single bin would be given."""
    seen = chance(events["odds"].to_numpy(float)) @ likeness(np.log(np.maximum(events["bins"].to_numpy(), 1)))
    return float(rate_from(seen, peers.seen(np.zeros(()))))


def log_odds(log_prior: np.ndarray, depth_log_prior: np.ndarray, events: pd.DataFrame) -> np.ndarray:
    """That an event is real, rather than noise or a local bias."""
    artefact = depth_log_prior + np.log(ARTEFACT_RATE) + events["artefact"].to_numpy()
    return log_prior + events["factor"].to_numpy() - np.logaddexp(0, artefact)


def chance(odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -odds))
