"""Candidate events from depth."""

import numpy as np
import pandas as pd

from copystep.call.posterior.ends import weigh_end
from copystep.call.posterior.model import Model
from copystep.call.posterior.stretches import mean_of_sides, runs_of, with_inflation
from copystep.core.genome.runs import changes


def state_runs(pieces: pd.DataFrame, is_tiled: bool) -> pd.DataFrame:
    """Runs of pieces in one state. A changed piece that the path passed over is a run of its own."""
    block, normal, copies, alone, minor = (
        pieces[name].to_numpy() for name in ("block", "normal", "copies", "alone", "minor_run")
    )
    lone = (copies == normal) & (alone != normal)
    copies = np.where(lone, alone, copies)
    if is_tiled:
        followed = without_blends(pieces, copies)
        copies, lone, minor = copies[followed], lone[followed], minor[followed]
    first = changes(block, copies, lone, minor)
    states = {"copies": copies, "direction": np.sign(copies - normal), "is_mosaic": pieces["mosaic"].notna()}
    return pd.DataFrame(
        runs_of(pieces, first) | {name: np.asarray(own)[first] for name, own in states.items()}
    )


def without_blends(pieces: pd.DataFrame, copies: np.ndarray) -> np.ndarray:
    """The piece whose state each takes. One bin between two levels holds an end, and is left out."""
    rows, block = np.arange(len(pieces)), pieces["block"].to_numpy()
    change = copies - pieces["normal"].to_numpy()
    left, right = np.maximum(rows - 1, 0), np.minimum(rows + 1, len(rows) - 1)
    is_blend = (pieces["bins"].to_numpy() <= 1) & (block[left] == block[right]) & (change != 0)
    is_blend &= (copies - copies[left]) * (copies - copies[right]) < 0
    return np.where(is_blend, np.where(abs(change[left]) < abs(change[right]), left, right), rows)


def depth_events(model: Model, changed: pd.DataFrame) -> pd.DataFrame:
    """These runs with their Bayes factors and ends, and the `log_share` of all such events that lie there."""
    runs = {name: column.to_numpy() for name, column in changed.items()}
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
    return pd.concat([events, pd.DataFrame(fitted)], axis=1)
