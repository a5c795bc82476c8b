"""A sample against a panel of WisecondorX's kind."""

import numpy as np

from copystep.core.errors import DataError
from copystep.core.panels.file import Panel
from copystep.core.panels.grid import y_share
from copystep.core.panels.within import Reference, gonosomal_name, predict
from copystep.core.stats.noise import LOWEST_VARIANCE, noise_weights
from copystep.core.tables.facts import Facts
from copystep.core.tables.places import Places
from copystep.core.tables.table import Table
from copystep.normalize.against.masks import Mask

ONE_X = 0.75


def within_sample(
    counts: Table, observed: np.ndarray, panel: Panel, places: Places, mask: Mask, sex: str | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray, Facts]:
    """Each bin's expected count, variance and z-score. Excluded bins still serve as references."""
    built, baseline = panel.grid.facts, panel.arrays["baseline"]
    depth = np.nansum(observed[places.autosomal]) / np.nansum(baseline[places.autosomal])
    if places.on_y.any():
        male = y_share(observed, places.on_y) > panel.about["y_cutoff"]
    else:
        male = np.nansum(observed[places.x]) < ONE_X * depth * np.nansum(baseline[places.x])
    male = (sex == "male" if sex else male) and built.panel_assay != "nipt"
    factor = np.where((places.x | places.y) & male, 2.0, 1.0)
    name = gonosomal_name(male, panel.about["references"])
    autosomal, gonosomal = (
        Reference.stored(panel.arrays, key) if key else None for key in ("autosomal", name)
    )
    assert autosomal is not None
    ratio, z, weight = predict(observed * factor, autosomal, gonosomal, built.min_reference_bins or 0)
    mask.add("panel", np.isnan(ratio) | (places.on_y & (not male)))
    if not mask.usable.any():
        raise DataError(counts.source, "no bin has enough reference bins", "check its depth, and the panel")
    # Here a male's X has the ratio 0.5, as after every other normalization.
    ratio = ratio / factor
    expected = np.where(ratio > 0, observed / np.where(ratio > 0, ratio, 1), baseline * depth)
    precision = weight * noise_weights(np.where(mask.usable & places.autosomal, ratio, np.nan))
    facts = Facts(sex="male" if male else "female", gc_corrected=True)
    return expected, np.maximum(1 / precision, LOWEST_VARIANCE), z, facts
