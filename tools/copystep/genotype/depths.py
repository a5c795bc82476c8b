"""One sample's depth at every site. It is all that is kept of the sample's bins."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.intervals import overlap_pairs
from copystep.core.genome.positions import genome_positions
from copystep.core.genome.runs import changes, usable_bins
from copystep.core.stats.depth import Profile, between
from copystep.core.stats.noise import modal_ratio
from copystep.core.tables.baselines import Stated, find_sex, normal_copy_numbers, with_baselines
from copystep.core.tables.missing import missing_stretches, scattered_holes
from copystep.core.tables.table import Table
from copystep.genotype.members import Member

BIN_COLUMNS = ("mask", "mapq", "mappability")
COVERED = 0.75  # of a site's bins
FLANK_BINS = 10
CELL = np.dtype(
    [
        *((name, np.float32) for name in ("ratio", "counting", "systematic", "repeats")),
        ("normal", np.int8),
        ("call", np.int32),  # the row of the sample's call of this variant among the batch's, or -1
        ("is_covered", bool),  # by calls of other variants, which are then in the ratio
        ("is_cut", bool),  # by such calls, which are left out of it
    ]
)


@dataclass(frozen=True)
class Sample:
    """Samples of one `kind` were measured alike, so their levels are fitted together."""

    name: str
    sex: str | None
    ploidy: int
    faults: tuple[str, ...]
    kind: tuple[object, ...]
    is_compared: bool
    knows_gaps: bool


def measure_sites(
    ratios: Table, member: Member | None, calls: pd.DataFrame, sites: Table
) -> tuple[Sample, np.ndarray]:
    """A CELL for each site. `counting` and `systematic` are variances at ratio 1. No data is a NaN ratio.

    `calls` are the sample's own, with their rows among the batch's as the index, and perhaps their `site`.
    """
    sites.genome.check_matches(ratios.genome, ratios.source, sites.source)
    if ratios.facts.panel_assay == "nipt":
        raise DataError(ratios.source, "it is of a prenatal screen", "only germline samples have genotypes")
    facts, ploidy = ratios.facts, member.ploidy if member else 2
    seen = ratios.holding(usable_bins(ratios.frame))
    sex = find_sex(seen, Stated(member.sex, True) if member else Stated(None), "germline", ploidy)
    bins = ratios.holding(with_baselines(seen, sex, ploidy)).on(sites.genome).frame
    faults = member.faults if member else (*sex.faults, *plain_faults(ratios, bins))
    cells = np.zeros(len(sites.frame), CELL)
    cells["ratio"], cells["call"] = np.nan, -1
    cells["normal"] = normal_copy_numbers(sites, sex, ploidy)
    grid = None
    if len(bins) and len(cells) and not faults:
        profile = Profile(bins, facts.read_length, facts.wave_fade)
        grid = None if profile.is_tiled else hash(ratios.frame["start"].to_numpy().tobytes())
        fill(cells, profile, calls, sites.frame, bool(facts.is_cut))
    kind, is_compared = (facts.against, facts.panel_id, ploidy, grid), bool(facts.compared_with)
    return Sample(
        ratios.sample, sex.name, ploidy, faults, kind, is_compared, facts.gaps_known is not False
    ), cells


def plain_faults(ratios: Table, bins: pd.DataFrame) -> list[str]:
    """For a sample that was not called, those that would mislead. Noise only lowers its power."""
    facts, lacks_data = ratios.facts, missing_stretches(ratios, False, None) or scattered_holes(bins)
    found = {"MissingData": lacks_data, "InPanel": facts.in_panel, "UnlikePanel": facts.off_panel}
    return [*(facts.faults or ()), *(name for name, is_found in found.items() if is_found)]


def fill(cells: np.ndarray, profile: Profile, calls: pd.DataFrame, sites: pd.DataFrame, is_cut: bool) -> None:
    baseline = profile.bins["baseline"].to_numpy()
    first, after = site_places(profile, sites)
    called = np.array(places_of(profile, calls))
    whole = np.array([np.floor(called[0]), np.ceil(called[1])], np.int64)
    neutral = neutral_ratio(profile, whole, is_cut)
    level = neutral * baseline[np.minimum((first + after) // 2, profile.size - 1).astype(np.int64)]
    step = neutral / profile.bins["normal_copy_number"].div(baseline).iloc[0]
    ratio, information = profile.measure(first, after, surroundings(profile, first, after, level, step))

    site, call, _ = overlap_pairs(sites, calls)
    length = np.maximum(after - first, 1e-9)
    share = np.diff(called[:, call].clip(first[site], after[site]), axis=0)[0] / length[site]
    is_own = (
        calls["site"].to_numpy()[call] == site
        if "site" in calls
        else np.bincount(site, share)[site] >= COVERED
    )
    largest_last = np.flatnonzero(is_own)[np.argsort(share[is_own], kind="stable")]
    cells["call"][site[largest_last]] = calls.index[call[largest_last]]
    site, call, share = site[~is_own], call[~is_own], share[~is_own]
    others = np.bincount(site, share, len(sites))
    cells["is_covered"] = (others >= COVERED) & (cells["call"] < 0)
    cut = cells["is_cut"] = (others > 0) & (others < COVERED)
    low, high = whole[:, call].clip(first[site], after[site])
    if len(site):
        low = np.maximum(
            low, pd.Series(high).groupby(site).cummax().groupby(site).shift(fill_value=0).to_numpy()
        )
    observed, expected = (
        between(total, first, after)
        - np.bincount(site, between(total, low, np.maximum(high, low)), len(sites))
        for total in (profile.observed_before, profile.expected_before)
    )
    information[cut] = np.clip(expected, 1e-9, information)[cut]
    ratio[cut] = (observed.clip(0) / expected.clip(1e-9))[cut]

    waves = profile.waves_by_kind(np.unique(np.concatenate([*whole, profile.contig_edges])))
    cells["ratio"] = np.where(
        (after > first) & (information > 1e-6) & (cells["normal"] > 0), ratio / neutral, np.nan
    )
    cells["counting"] = 1 / (information * neutral)
    cells["systematic"] = profile.run_waves(waves, first, after) / np.minimum(length, 1) ** 2
    cells["repeats"] = profile.repetitiveness(first, np.maximum(after, first))


def places_of(profile: Profile, spans: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return profile.place(genome_positions(spans, "start")), profile.place(genome_positions(spans, "end"))


def site_places(profile: Profile, sites: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Of the part that has the normal copy number of the site's middle, as a man's X has two."""
    first, after = places_of(profile, sites)
    start, end = genome_positions(sites, "start"), genome_positions(sites, "end")
    edges = np.append(changes(profile.bins["normal_copy_number"].to_numpy()), profile.size)
    run = np.searchsorted(edges[1:-1], profile.place((start + end) // 2).clip(first, after - 1e-6), "right")
    first, after = np.clip((first, after), edges[run], edges[run + 1])
    if profile.is_tiled:
        return first, after
    # A target's reads are as long as it is, so it is changed as a whole or not at all.
    low, high = (np.clip(place, 0, profile.size - 1).astype(np.int64) for place in (first, after - 1e-9))
    is_empty, is_lone = after <= first, after - first < 1
    first = np.where(profile.is_off[low], first, np.where(is_lone, np.floor(first), np.floor(first + 0.5)))
    after = np.where(profile.is_off[high], after, np.where(is_lone, np.ceil(after), np.ceil(after - 0.5)))
    return first, np.where(is_empty, first, after)


def neutral_ratio(profile: Profile, called: np.ndarray, is_cut: bool) -> float:
    """The commonest ratio outside the calls. In a few regions alone, that may itself be a change."""
    depth = np.cumsum(np.subtract(*(np.bincount(edge, minlength=profile.size + 1) for edge in called)))[:-1]
    baseline = profile.bins["baseline"].to_numpy()
    plain = (depth == 0) & (baseline == baseline.max())
    common = (
        modal_ratio(profile.observed[plain], (profile.expected * baseline)[plain]) if plain.sum() > 1 else 1
    )
    return common if common and (0.8 < common < 1.25 or not is_cut) else 1.0


def surroundings(
    profile: Profile, first: np.ndarray, after: np.ndarray, level: np.ndarray, step: float
) -> np.ndarray:
    """The ratio in the rest of a site's end bins: `level`, unless both flanks show a longer variant."""
    low, high = np.floor(first).astype(np.int64), np.ceil(after).astype(np.int64)
    flanks = np.clip([[low - FLANK_BINS, high], [low, high + FLANK_BINS]], 0, profile.size)
    observed, expected = profile.totals(*flanks)
    change = np.round((observed - level * expected) / (step * expected + 3 * np.sqrt(expected) + 1e-9))
    return np.maximum(level + step * np.median([*change, 0 * level], axis=0), 0)
