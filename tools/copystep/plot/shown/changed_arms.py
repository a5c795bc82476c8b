"""Which chromosomes and arms changed: by a chromosome table or, without one, by the changes on them."""

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import strongest
from copystep.core.genome.intervals import integrate, overlap_pairs
from copystep.core.genome.positions import on_genome, widths
from copystep.plot.shown.answers import MOST_OF_PLACE
from copystep.plot.shown.axis import Axis

LEAST_OF_ARM = 0.25  # as in a chromosome table


def changed_rows(arms: pd.DataFrame) -> pd.DataFrame:
    """Those of a chromosome table, with their `kind`."""
    kinds = np.select([arms["change"] < 0, arms["change"] > 0, arms["loh"]], ["loss", "gain", "loh"], "")
    return wholes_first(arms, kinds)


def wholes_first(arms: pd.DataFrame, kinds: np.ndarray) -> pd.DataFrame:
    """The rows that have a kind. An arm is left out beside its whole chromosome."""
    is_whole, contig = arms["arm"].to_numpy(object) == "whole", arms["chrom"].array.codes
    of_whole = np.full(contig.max(initial=0) + 1, "", object)
    of_whole[contig[is_whole]] = kinds[is_whole]
    is_kept = (kinds != "") & (is_whole | (kinds != of_whole[contig]))
    return arms[is_kept].assign(kind=kinds[is_kept]).reset_index(drop=True)


def arm_of_calls(calls: pd.DataFrame, kinds: np.ndarray, arms: pd.DataFrame) -> np.ndarray:
    """The row of the changed arm that each call is a part of, or -1."""
    call, arm, shared = overlap_pairs(calls, arms)
    # One that runs on over most of the other arm is a finding of its own.
    is_part = (kinds[call] == arms["kind"].to_numpy(object)[arm]) & (3 * shared > 2 * widths(calls)[call])
    found = np.full(len(calls), -1)
    found[call[is_part]] = arm[is_part]
    return found


def arms_of(axis: Axis) -> pd.DataFrame:
    """Of a known build: each chromosome, and the arms of those that have two to measure."""
    genome, rows = axis.genome, []
    for contig in filter(genome.centromere, axis.spans["chrom"]):
        (before, after), length = genome.satellites(contig), genome.lengths[contig]
        arms = {"p": (0, before), "q": (after, length)} if before > 0 else {}
        for arm, (start, end) in ({"whole": (0, length)} | arms).items():
            name = genome.common_name(contig) + arm.replace("whole", "" if arms else "q")
            rows += [(contig, start, end, arm, name)] * (start < end)
    frame = pd.DataFrame(rows, columns=["chrom", "start", "end", "arm", "name"])
    return on_genome(frame.astype({"start": np.int64, "end": np.int64, "arm": object}), genome)


def arm_kinds(arms: pd.DataFrame, changes: pd.DataFrame, measured: pd.DataFrame) -> np.ndarray:
    """What nearly all of each arm's `measured` spans have, or "". `changes` have a `kind` and `has_loh`."""
    place, row, bases = overlap_pairs(arms, changes)
    kinds = changes["kind"].to_numpy(object)
    sides = {
        "loss": np.isin(kinds, ["loss", "homozygous_deletion", "complete_loss"]),
        "gain": np.isin(kinds, ["gain", "amplification"]),
        "loh": changes["has_loh"].to_numpy(),
    }
    # A gene panel may measure an arm by one gene, so a change must also span a good part of the arm.
    needed = np.maximum(MOST_OF_PLACE * integrate(arms, measured), LEAST_OF_ARM * widths(arms))
    has = [np.bincount(place, bases * side[row], len(arms)) >= needed for side in sides.values()]
    return np.select(has, list(sides), "")


def with_copies(arms: pd.DataFrame, calls: pd.DataFrame, arm_of_call: np.ndarray) -> pd.DataFrame:
    """Each arm gets those of its longest call, if that is nearly all of its calls."""
    lengths = np.where(arm_of_call < 0, 0, widths(calls))
    longest = strongest(arm_of_call + 1, lengths, len(arms) + 1)[1:]
    total = np.bincount(arm_of_call + 1, lengths, len(arms) + 1)[1:]
    longest[np.append(lengths, 0)[longest] < MOST_OF_PLACE * total] = -1
    names = ("copy_number", "cell_fraction", "normal_copy_number")
    return arms.assign(**{name: np.append(calls[name].to_numpy(float), np.nan)[longest] for name in names})
