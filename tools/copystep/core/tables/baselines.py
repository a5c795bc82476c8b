"""The sample's sex, and the normal copy number that follows for every bin."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from copystep.core.genome.off_target import (
    FEWEST_OFF_TARGET,
    covers_genome,
    has_both_kinds,
    off_target_of,
    targets_of,
)
from copystep.core.stats.noise import window_sums
from copystep.core.tables.places import Places
from copystep.core.tables.sex import (
    CAPTURE_BIAS,
    EVEN_BIAS,
    SAME_AS_CONTROL,
    SEXES,
    SURE,
    WINDOWS,
    Depths,
    as_in_mammals,
    is_mixed,
    likeliest,
    measure_sex,
    normal_copies,
    sex_fits,
)
from copystep.core.tables.table import Table

VERY_SURE = 0.99  # about one sample in a hundred is swapped


@dataclass(frozen=True)
class Stated:
    """The sex that the user gave. If it `is_trusted`, the data may contradict it."""

    name: str | None
    is_trusted: bool = False


@dataclass(frozen=True)
class Sex:
    """With `is_flat`, X and Y were measured against the same sex. With `is_unsure`, X cannot be called."""

    name: str | None
    confidence: float | None
    copies: dict[str, float | None]
    is_flat: bool = False
    is_unsure: bool = False
    faults: dict[str, str] = field(default_factory=dict)


def find_sex(bins: Table, given: Stated, assay: str, ploidy: int) -> Sex:
    if has_both_kinds(bins.frame):  # all of X and Y tell more than a few targets, each with its own yield
        wide = bins.holding(off_target_of(bins.frame))
        bins = wide if Places.of(wide).x.sum() >= FEWEST_OFF_TARGET else bins.holding(targets_of(bins.frame))
    facts, depths, is_tumor = bins.facts, measured_depths(bins), assay == "tumor"
    x, y = depths.usual_x, depths.y
    copies = {"X": x and round(x, 3), "Y": y and round(y, 3)}
    # An array against a reference of the same sex has a flat X and Y.
    is_flat = facts.is_foreign and all(value is not None and abs(value - 2) < 0.4 for value in (x, y))
    sex = Sex(given.name or facts.sex, None, copies, is_flat)
    is_raw_capture = depths.on_targets and facts.against == "itself"
    fits = sex_fits(depths, CAPTURE_BIAS if is_raw_capture else EVEN_BIAS, is_tumor, ploidy)
    shown = " and ".join(
        f"{value:.2f} copies of {name}" for name, value in copies.items() if value is not None
    )
    if assay == "nipt":
        is_mans = x is not None and x < 1.5 and fits[1] > fits[0]
        return replace(sex, name="female", faults={"NotPregnancy": f"It has {shown}"} if is_mans else {})
    if not is_tumor and not is_flat and ploidy == 2 and not is_raw_capture and is_mixed(depths):
        sex = replace(sex, faults={"Mixture": f"It has {shown}"})
    # Normalize masks X where it cannot tell the control's sex.
    is_hidden = facts.against == "control" and facts.whole_x is not None and not facts.control_sex
    if is_flat or (x is None and not is_hidden):
        return sex
    if sex.name:
        is_stated = given.name or facts.panel_method != "wisecondorx"  # which infers it in its own way
        stated = as_in_mammals(sex.name, bins.genome)
        if given.is_trusted or not is_stated or not is_contradicted(stated, fits, depths, is_tumor):
            return sex
        faults = sex.faults or {"SexMismatch": f"It is stated to be {sex.name}, but has {shown}"}
        return replace(sex, name=SEXES[1 - SEXES.index(sex.name)], faults=faults)
    if is_tumor and facts.control_sex:  # X alone says little against that
        fits[SEXES.index(as_in_mammals(facts.control_sex, bins.genome))] += SAME_AS_CONTROL * (
            1 if y is not None else 2
        )
    name, confidence = likeliest(fits)
    if confidence >= SURE and not is_hidden:
        return replace(sex, name=as_in_mammals(name, bins.genome), confidence=round(confidence, 4))
    matters = not is_tumor and (is_hidden or Places.of(bins).on_x.any())
    return replace(sex, is_unsure=True, faults=sex.faults or ({"UnknownSex": ""} if matters else {}))


def is_contradicted(stated: str, fits: np.ndarray, depths: Depths, is_tumor: bool) -> bool:
    """A man with one X may have lost his Y, and his baseline then gives no false call."""
    if (x := depths.usual_x) is None or (stated == "male" and x < 1.5):
        return False
    name, confidence = likeliest(fits)
    is_changed = is_tumor or len(depths.x) > 1  # whichever the sex
    return name != stated and confidence >= (VERY_SURE if is_changed else SURE)


def measured_depths(bins: Table) -> Depths:
    """From the ratios. Where regions, a control or a panel hid X or Y, from the raw counts."""
    facts, frame = bins.facts, bins.frame
    raw = Depths.plain(facts.whole_x, facts.whole_y, not covers_genome(frame))
    autosomal = bins.genome.autosomal[frame["chrom"].cat.codes]
    if facts.is_cut or not autosomal.any():
        return raw
    weight = frame["weight"].to_numpy()
    observed = frame["ratio"].to_numpy() * weight
    if facts.is_foreign:  # a user's table may be off centre
        width = max(1, autosomal.sum() // WINDOWS)
        observed /= (
            np.median(window_sums(observed[autosomal], width) / window_sums(weight[autosomal], width)) or 1
        )
    found = measure_sex(bins, observed, weight)
    return found if found.y is not None else replace(found, y=raw.y)


def normal_copy_numbers(bins: Table, sex: Sex, ploidy: int) -> np.ndarray:
    """Zero where nothing can be called: Y unless the sample is male, and Y's copy of the PARs."""
    places, (x, y) = Places.of(bins), normal_copies(as_in_mammals(sex.name, bins.genome), ploidy)
    normal = np.where(places.on_y, 0, ploidy)
    # With no sex, the rest of X cannot say what the PARs' level should be.
    normal[places.on_x] = ploidy if sex.name else 0
    normal[places.x], normal[places.y] = 0 if sex.is_unsure else x, y
    return normal


def with_baselines(table: Table, sex: Sex, ploidy: int) -> pd.DataFrame:
    """The bins that can be called, with their `normal_copy_number` and its ratio, the `baseline`."""
    bins, normal = table.frame, normal_copy_numbers(table, sex, ploidy)
    if sex.is_flat:
        share = np.maximum(normal, 1) / ploidy
        bins = bins.assign(
            ratio=bins["ratio"] * share, log2=bins["log2"] + np.log2(share), weight=bins["weight"] / share
        )
    bins = bins.assign(normal_copy_number=normal, baseline=normal / ploidy)
    return bins if normal.all() else bins[normal > 0].reset_index(drop=True)
