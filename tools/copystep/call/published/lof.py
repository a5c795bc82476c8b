"""CIRCNV: segments that are local outliers once the genome is bent into a circle."""

import numpy as np
from scipy.spatial import KDTree

from copystep.call.evidence.findings import Findings
from copystep.call.evidence.sample import Evidence
from copystep.call.published.outlier_runs import Noise, Pieces, settle
from copystep.call.published.relative_depth import RelativeProfile, copies_at
from copystep.core.errors import DataError
from copystep.core.genome.runs import changes, divide, segments_from_starts

POINTS = 300
WHISKER = 0.75
CENTRE = 0.25
COINCIDENT = 1e-10
MODE_WIDTH = 0.03
CLEARLY = 4.0  # standard errors
FEWEST_TO_CLUSTER = 3
APART = 3.0  # standard errors
NEAR_TWO = (1.6, 2.5)
WHOLE_COPY_SLACK = 0.15
# Inherited deletions and repeats give every sample losses, but none so long, nor so much at one depth.
LONGEST_USUAL_LOSS, USUALLY_LOST = 5_000_000, 0.01


def call(
    evidence: Evidence, *, purity: float | None, lof_neighbours: int, lof_space: str, lof_min_change: float
) -> Findings:
    profile = RelativeProfile.of(evidence)
    segments = Pieces.of(profile, profile.segment_starts)
    mode = density_mode(segments.depth, segments.sizes)
    pieces = Pieces.of(profile, ring_starts(profile, segments, mode, lof_min_change), mode or 1.0)
    if len(pieces.first) <= 2 * lof_neighbours or mode == 0:
        cause = f"lof needs over {2 * lof_neighbours} segments or bins, most of them with reads"
        raise DataError(
            evidence.ratios.source, cause, "use smaller bins, a longer region or fewer --lof-neighbours"
        )

    def directions(radius: np.ndarray) -> tuple[np.ndarray, Noise]:
        factor = outlier_factors(points(radius, lof_space), lof_neighbours)
        low, high = np.quantile(factor, [0.25, 0.75])
        # Empty segments crowd together at the centre, where none of them is an outlier.
        outlying = (factor > high + WHISKER * (high - low)) | (radius < CENTRE)
        outlying &= np.abs(pieces.depth - 1) >= lof_min_change
        return settle(profile, pieces, np.sign(pieces.depth - 1) * outlying, lof_min_change)

    direction, noise = directions(pieces.depth)
    purity = purity or purity_from_losses(profile, pieces, direction, noise)
    if purity is not None:
        direction, noise = directions(np.maximum(1 + (pieces.depth - 1) / purity, 0))
    runs = event_starts(profile, pieces, direction, noise, purity or 1.0)
    events = pieces.joined(runs)
    copies = copies_at(events.depth, direction[runs], profile.normal[events.first], purity or 1.0)
    calls = profile.calls(events.first, direction[runs], copy_number=copies, z=events.z(noise))
    summary = {"purity": purity and round(purity, 4), "neutral_ratio": round(mode, 4)}
    note = "Too little is lost at one depth to estimate purity from; copy numbers assume a pure sample."
    return Findings(calls, summary if purity else summary | {"purity_note": note})


def density_mode(depth: np.ndarray, sizes: np.ndarray) -> float:
    """The depth that most of the genome has."""
    order = np.argsort(depth)
    ordered, held = depth[order], np.append(0, np.cumsum(sizes[order]))
    near = (
        held[np.searchsorted(ordered, ordered + MODE_WIDTH, "right")]
        - held[np.searchsorted(ordered, ordered - MODE_WIDTH)]
    )
    mode = float(ordered[near.argmax()])
    for _ in range(20):
        mode = float(np.average(depth, weights=sizes * np.exp(-0.5 * ((depth - mode) / MODE_WIDTH) ** 2)))
    return mode


def ring_starts(profile: RelativeProfile, segments: Pieces, mode: float, min_change: float) -> np.ndarray:
    """Divide the segments near the mode, so that normal points lie close together on the circle."""
    near = np.abs(segments.depth - mode) < max(min_change * mode, MODE_WIDTH)
    start, end = profile.bins["start"].to_numpy(), profile.bins["end"].to_numpy()
    span = end[segments.first + segments.sizes - 1] - start[segments.first]
    parts = np.where(near, np.ceil(POINTS * span / span[near].sum()), 1)
    return divide(profile.bins, segments.first, np.ceil(span / parts).astype(np.int64))


def points(radius: np.ndarray, space: str) -> np.ndarray:
    if space == "depth":
        return radius[:, None]
    angle = 2 * np.pi * np.arange(len(radius)) / len(radius)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def outlier_factors(points: np.ndarray, neighbours: int) -> np.ndarray:
    """The local outlier factor of Breunig et al. (2000)."""
    # The nearest point is the point itself, or one in the same place, which comes to the same.
    distance, nearest = (found[:, 1:] for found in KDTree(points).query(points, neighbours + 1))
    density = 1 / (np.maximum(distance, distance[nearest, -1]).mean(axis=1) + COINCIDENT)
    return density[nearest].mean(axis=1) / density


def purity_from_losses(
    profile: RelativeProfile, pieces: Pieces, direction: np.ndarray, noise: Noise
) -> float | None:
    runs = level_starts(pieces, direction, noise, np.zeros(len(direction)))
    events, lost = pieces.joined(runs), direction[runs] < 0
    if not lost.any():
        return None
    normal = profile.normal[events.first]
    variance = noise.variance(events.sizes, events.precision) * normal**2
    drop, variance = ((1 - events.depth) * normal)[lost], variance[lost]
    purity = purity_of(drop, variance)
    misfit = np.abs(drop[:, None] - purity * np.array([1, 2])).min(axis=1)
    agrees = misfit < np.maximum(WHOLE_COPY_SLACK * purity, APART * np.sqrt(variance))
    spans = segments_from_starts(profile.bins, events.first, events.depth)
    length = (spans["end"] - spans["start"]).to_numpy()
    shown = length[lost][agrees]
    is_somatic = (shown >= LONGEST_USUAL_LOSS).any() or shown.sum() >= USUALLY_LOST * length.sum()
    return purity if is_somatic else None


def event_starts(
    profile: RelativeProfile, pieces: Pieces, direction: np.ndarray, noise: Noise, purity: float
) -> np.ndarray:
    return level_starts(pieces, direction, noise, 0.5 * purity / profile.normal[pieces.first])


def level_starts(
    pieces: Pieces, direction: np.ndarray, noise: Noise, smallest_step: np.ndarray
) -> np.ndarray:
    """Runs of one direction, cut where neighbouring pieces clearly differ in depth."""
    variance = noise.variance(pieces.sizes, pieces.precision) * np.maximum(pieces.depth, 0.25)
    step = np.abs(np.diff(pieces.depth))
    apart = (step > CLEARLY * np.sqrt(variance[1:] + variance[:-1])) & (step > smallest_step[1:])
    return changes(pieces.stretch, direction, np.append(0, np.cumsum(apart)))


def two_means(values: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Which values are in the upper of the two clusters with the least squared error."""
    order = np.argsort(values, kind="stable")
    centred = values[order] - np.average(values, weights=weight)
    held, total = np.cumsum(weight[order])[:-1], np.cumsum(centred * weight[order])[:-1]
    between = total**2 / held + total**2 / np.cumsum(weight[order][::-1])[-2::-1]
    return values > values[order[between.argmax()]]


def copies_lost(drop: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """1 or 2 for each loss. `drop` is the mean number of copies lost per cell."""
    both = drop > 1 + np.maximum(WHOLE_COPY_SLACK, APART * np.sqrt(variance))
    upper = two_means(drop, 1 / variance) if len(drop) >= FEWEST_TO_CLUSTER else np.zeros(len(drop), bool)
    if upper.any():
        one, two = (np.average(drop[side], weights=1 / variance[side]) for side in (~upper, upper))
        error = np.sqrt(1 / (1 / variance[upper]).sum() + 1 / (1 / variance[~upper]).sum())
        # Two clusters are always found, so they count only if they look like one copy and two.
        if two - one > APART * error and NEAR_TWO[0] < two / one < NEAR_TWO[1]:
            both |= upper
    return 1 + both


def purity_of(drop: np.ndarray, variance: np.ndarray) -> float:
    """Losses of one copy and of two lower the depth by one and two times the purity."""
    lost = copies_lost(drop, variance)
    return float(min(np.average(drop / lost, weights=lost**2 / variance), 1))
