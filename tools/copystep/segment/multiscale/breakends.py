"""Junctions move breakpoints to the exact base, and pay for events too short for depth alone."""

import numpy as np
import pandas as pd

from copystep.core.genome.intervals import Disjoint
from copystep.core.genome.positions import MAX_POSITION, genome_positions
from copystep.core.stats.depth import Profile, half_deviance

FEWEST_FRAGMENTS = 2  # one alone may be a chimera; the caller weighs those
ARC_COST = 3.0
EXACTNESS_WORTH = 5.0  # the log likelihood that depth may lose when a breakpoint moves to a junction


def breakends(junctions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each junction end's sorted position, and the way in which copy number steps there."""
    mates = junctions[["mate_chrom", "mate_position", "mate_side"]].dropna()
    mates.columns = ["chrom", "position", "side"]
    ends = pd.concat([junctions[["chrom", "position", "side"]], mates])
    position = genome_positions(ends, "position")
    order = np.argsort(position, kind="stable")
    return position[order], np.where(ends["side"] == "left", -1, 1)[order]


def snap(profile: Profile, edges: np.ndarray, junctions: pd.DataFrame) -> dict[int, int]:
    """For edges that a junction explains: the edge's number, and the junction's genome position."""
    position, step = breakends(junctions[junctions["fragments"] >= FEWEST_FRAGMENTS])
    place = profile.place(position)
    level = np.maximum(np.divide(*profile.totals(edges[:-1], edges[1:])), 0.02)
    middles = (edges[:-1] + edges[1:]) / 2
    bounds = np.searchsorted(place, middles)
    snapped = {}
    for i in np.flatnonzero((np.diff(bounds) > 0) & ~np.isin(edges[1:-1], profile.contig_edges)) + 1:
        left, right = level[i - 1], level[i]
        near = np.arange(bounds[i - 1], bounds[i])
        near = near[step[near] == np.sign(right - left)]
        near = near[position[near] // MAX_POSITION == profile.start[edges[i]] // MAX_POSITION]
        if not len(near):
            continue
        # A bin that holds the breakpoint is a blend, so it may go to either side.
        whole = np.where(place[near] > edges[i], np.floor(place[near]), np.ceil(place[near])).astype(int)
        observed = profile.observed_before[whole] - profile.observed_before[edges[i]]
        expected = profile.expected_before[whole] - profile.expected_before[edges[i]]
        gain = (
            observed * np.log(left / right) - expected * (left - right) - 1e-3 * abs(place[near] - edges[i])
        )
        if gain.max() > -EXACTNESS_WORTH:
            snapped[int(i)] = int(position[near[gain.argmax()]])
    return snapped


def short_events(
    profile: Profile, edges: np.ndarray, junctions: pd.DataFrame, waves: np.ndarray
) -> np.ndarray:
    """Ends of the deletions and duplications that lie inside one segment and that depth agrees with."""
    events = junctions[junctions["type"].isin(["DEL", "DUP"]) & (junctions["fragments"] >= FEWEST_FRAGMENTS)]
    start, end = genome_positions(events, "position"), genome_positions(events, "mate_position")
    first, after = profile.place(start), profile.place(end)
    home = np.minimum(np.searchsorted(edges, first, "right"), len(edges) - 1)
    around = np.maximum(np.divide(*profile.totals(edges[home - 1], edges[home])), 0.02)
    ratio, information = profile.measure(first, after, around)
    gain = half_deviance(ratio, around) / (1 / information + around * profile.run_waves(waves, first, after))
    agrees = (ratio > around) == (events["type"] == "DUP").to_numpy()
    inside = (first > edges[home - 1] + 1) & (after < edges[home] - 1) & (np.round(after) > np.round(first))
    candidates = np.flatnonzero(agrees & inside & (gain > ARC_COST))
    taken, cuts = Disjoint(), []
    for i in candidates[np.argsort(-gain[candidates], kind="stable")]:
        if not taken.overlapping(first[i] - 1, after[i] + 1):
            taken.add(first[i], after[i])
            cuts += [start[i], end[i]]
    return np.array(cuts, np.int64)
