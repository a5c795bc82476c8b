"""The copy number table: the calls and what lies between them, as rows that never overlap."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from copystep.call.evidence.findings import Findings
from copystep.call.evidence.prepare import mean_log2
from copystep.call.evidence.sample import Evidence
from copystep.call.output.own_bins import OwnBins, Scale
from copystep.call.posterior.lattice import Mixture
from copystep.core.annotation.describe import strongest
from copystep.core.genome.intervals import Spans, integrate, overlap_pairs
from copystep.core.genome.positions import MAX_POSITION, chrom_column, genome_positions
from copystep.core.genome.runs import bin_ranges, changes, run_numbers
from copystep.core.tables.states import commonest_copies, states_of

COLUMNS = (
    *("chrom", "start", "end", "copy_number", "major", "minor", "cell_fraction", "state", "loh"),
    *("normal_copy_number", "log2", "bins"),
)
LONGEST_UNSEEN = 5_000_000  # an exome has gaps of almost this length
SHORTEST_BALANCE = 3_000_000  # shorter runs of homozygosity are common in everyone
TOTAL = ["stretch", "normal_copy_number", "copy_number", "cell_fraction"]


def copy_number_rows(
    calls: pd.DataFrame, evidence: Evidence, findings: Findings, scale: Scale
) -> pd.DataFrame:
    """COLUMNS, with `common_copies` and `common_minor`, those of most cells. `calls` has the filtered too."""
    tiles = with_totals(tiles_of(calls, evidence, findings.balance_cuts), calls, evidence, scale.mixture)
    if not scale.is_absolute:
        tiles = tiles.assign(copy_number=np.nan, cell_fraction=np.nan)
    levels = tiles[["copy_number", "cell_fraction", "normal_copy_number"]].to_numpy().T
    tiles = tiles.assign(common_copies=commonest_copies(*levels))
    tiles["common_minor"] = minors_of(tiles, findings.minor_copies)
    rows = joined(tiles, runs_of(tiles, *TOTAL, "common_minor"))

    copies, normal = rows["copy_number"].to_numpy(), rows["normal_copy_number"].to_numpy()
    common, minor = rows["common_copies"].to_numpy(), rows["common_minor"].to_numpy()
    # A subclone's extra copy may be of either haplotype, which matters only if they are unequal.
    minor = np.where((copies == common) | (minor == 0) | (2 * minor == common), minor, np.nan)
    minor = np.where(copies < common, np.where(copies <= 1, 0, np.nan), minor)
    first, after = bin_ranges(evidence.bins, rows)
    return rows.assign(
        major=copies - minor,
        minor=minor,
        state=pd.array(
            states_of(copies, rows["cell_fraction"].to_numpy(), normal, scale.tumor_ploidy), "str"
        ),
        loh=pd.Series((minor == 0) & (normal > 1), dtype="boolean").mask(np.isnan(minor)),
        log2=mean_log2(evidence.bins, first, after),
        bins=after - first,
    )


def tiles_of(calls: pd.DataFrame, evidence: Evidence, cuts: np.ndarray) -> pd.DataFrame:
    """The measured genome, cut wherever anything ends. A `stretch` has no long gap."""
    ratios, profile = evidence.ratios, evidence.profile
    usable = ratios.frame.loc[ratios.frame["weight"] > 0, ["chrom", "start", "end"]]
    start, end = genome_positions(usable, "start"), genome_positions(usable, "end")
    # Callers are not shown possible gaps, an X of unknown sex, or a Y that the sample need not have.
    is_set_aside = ~Spans(profile.start, profile.end).overlaps(start, end)
    on_y = usable["chrom"].isin([name for name, sex in ratios.genome.sex_chromosomes.items() if sex == "Y"])
    kept = ~(is_set_aside & on_y.to_numpy())
    start, end, is_set_aside = start[kept], end[kept], is_set_aside[kept]
    first = changes(is_set_aside, np.cumsum(start - np.roll(end, 1) > LONGEST_UNSEEN))
    stretches = Spans(start[first], np.maximum.reduceat(end, first))

    ends = [
        genome_positions(spans, side) for spans in (calls, evidence.segments) for side in ("start", "end")
    ]
    edges = np.unique(np.concatenate([*stretches, *ends, cuts]))
    start, end = Spans(edges[:-1], edges[1:]).within(stretches)
    stretch = np.searchsorted(stretches.start, start, "right") - 1
    return pd.DataFrame(
        {
            "chrom": chrom_column(start // MAX_POSITION, ratios.genome),
            "start": start % MAX_POSITION,
            "end": end % MAX_POSITION,
            "stretch": stretch,
            "is_set_aside": is_set_aside[first][stretch],
        }
    )


def with_totals(
    tiles: pd.DataFrame, calls: pd.DataFrame, evidence: Evidence, mixture: Mixture
) -> pd.DataFrame:
    """Each tile has the copy number of its innermost passing call, else the normal one, if its bins agree."""
    passing, filtered = (calls[(calls["filter"] == "PASS") == wanted] for wanted in (True, False))
    tiles = without_slivers(tiles, innermost(tiles, passing), evidence.bins)
    own, home = OwnBins.of(tiles, evidence), innermost(tiles, passing)
    call = (
        passing[["copy_number", "cell_fraction", "log2"]].astype(float).reset_index(drop=True).reindex(home)
    )
    is_called, is_filtered, normal = home >= 0, innermost(tiles, filtered) >= 0, own.normal(evidence)
    normal_level = mixture.ratio(normal, normal)
    level = np.where(is_called, np.exp2(call["log2"]), normal_level)
    departs = own.contradict(level, normal_level, mixture) & (own.count > 0)

    # A broad call is joined across short breaks, and in a polyploid tumor one of two copies is a loss.
    call_first, call_after = (np.append(ends, 0)[home] for ends in bin_ranges(evidence.bins, passing))
    is_own = departs & (own.first > call_first) & (own.after < call_after) & (own.count > 1)
    copies = np.where(is_called & ~is_own, call["copy_number"], normal)
    # Any other number would have had a call of its own, if it were to be believed.
    is_doubtful = is_filtered | (mixture.copies(own.measured.ratio, normal).round() != normal)

    # A filtered call is taken for noise only beside a stretch with no call at all.
    run = run_numbers(changes(is_called, tiles["stretch"].to_numpy()), len(tiles))
    is_alone = np.bincount(run, ~is_filtered)[run] == 0
    is_unknown = np.where(is_called, is_own & is_doubtful, departs | is_alone) | tiles["is_set_aside"]
    copies = np.where(is_unknown, np.nan, copies)
    return tiles.assign(
        copy_number=copies,
        cell_fraction=np.select([np.isnan(copies), is_called & ~is_own], [np.nan, call["cell_fraction"]], 1),
        normal_copy_number=np.where(tiles["is_set_aside"], np.nan, normal),
    )


def innermost(tiles: pd.DataFrame, calls: pd.DataFrame) -> np.ndarray:
    """The row of the shortest call over each tile, or -1."""
    rows, others, _ = overlap_pairs(tiles, calls)
    length = (calls["end"] - calls["start"]).to_numpy()
    return np.append(others, -1)[strongest(rows, 1 / length[others], len(tiles))]


def without_slivers(tiles: pd.DataFrame, home: np.ndarray, bins: pd.DataFrame) -> pd.DataFrame:
    """A tile with no call and no bin joins a neighbour, one with no call if it can, or is left as a gap."""
    first, after = bin_ranges(bins, tiles)
    owner = pd.Series(np.arange(len(tiles))).where((after > first) | (home >= 0) | tiles["is_set_aside"])
    owner = filled(owner, runs_of(tiles.assign(home=home), "stretch", "home"))
    owner = filled(owner, tiles["stretch"].to_numpy()).where(owner.notna() | (integrate(tiles, bins) > 0))
    tiles = tiles.assign(owner=owner).dropna(subset="owner")
    return joined(tiles, runs_of(tiles, "owner"))


def filled(values: pd.Series, run: np.ndarray) -> pd.Series:
    """A missing value is the one before it in its run, or else the one after."""
    return values.groupby(run).ffill().groupby(run).bfill()


def minors_of(tiles: pd.DataFrame, minor_copies: Callable[[pd.DataFrame], pd.Series] | None) -> np.ndarray:
    """The minor copy number of most cells. A lone haplotype needs no alleles, and nothing else is assumed."""
    copies, normal = tiles["common_copies"], tiles["normal_copy_number"]
    minor = np.where(copies.notna() & ((copies <= 1) | (normal == 1)), 0, np.nan)
    if minor_copies is None or copies.isna().all():
        return minor
    total_run = runs_of(tiles, *TOTAL)
    # Tiles with too few sites of their own are tried again together.
    run = np.arange(len(tiles))
    for _ in range(2):
        spans = joined(tiles, run)
        stretches = pd.DataFrame({side: genome_positions(spans, side) for side in ("start", "end")})
        stretches = stretches.assign(
            copies=spans["common_copies"].fillna(0), normal=spans["normal_copy_number"]
        )
        minor = np.where(np.isnan(minor) & copies.notna(), minor_copies(stretches).to_numpy()[run], minor)
        run = runs_of(tiles.assign(minor=minor), *TOTAL, "minor")
    # Short runs with no sites go first, or a few noisy bins would leave no run long.
    told = pd.Series(np.nan_to_num(minor, nan=-1))
    for is_kept in (told >= 0, False):
        run = runs_of(tiles.assign(minor=told), *TOTAL, "minor")
        is_long = np.bincount(run, tiles["end"] - tiles["start"])[run] >= SHORTEST_BALANCE
        told = filled(told.where(is_long | is_kept), total_run).fillna(told)
    return told.mask(told < 0).to_numpy()


def runs_of(rows: pd.DataFrame, *names: str) -> np.ndarray:
    """Numbers the runs in which these columns stay the same, or stay unknown."""
    return run_numbers(changes(*rows[list(names)].fillna(-1).to_numpy(float).T), len(rows))


def joined(rows: pd.DataFrame, run: np.ndarray) -> pd.DataFrame:
    """Each run as its first row, drawn out to the end of its last."""
    first = changes(run)
    ends = np.maximum.reduceat(rows["end"].to_numpy(), first)
    return rows.iloc[first].assign(end=ends).reset_index(drop=True)
