"""Passes a panel's held-out controls through segment and call, as if they were samples."""

import dataclasses
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from copystep.call.settings import CallInputs
from copystep.call.stage import called
from copystep.core.errors import DataError
from copystep.core.foreign.spreadsheets import as_text_cell, tab_separated
from copystep.core.io.outputs import Outputs
from copystep.core.panels.batch import without
from copystep.core.panels.fetus import FetalModel
from copystep.core.panels.file import Panel, read_panel
from copystep.core.panels.kinds import noise_by_bin
from copystep.core.runtime.log import Progress, note
from copystep.core.stats.noise import LN2, LOWEST_RATIO
from copystep.core.tables.facts import Facts
from copystep.core.tables.places import Places
from copystep.core.tables.sex import SEXES
from copystep.core.tables.table import Table
from copystep.core.tables.writer import InMemory
from copystep.run.cli import AuditSettings
from copystep.segment.settings import SegmentInputs
from copystep.segment.stage import segmented


def audit(settings: AuditSettings) -> None:
    with Outputs(settings) as outputs:
        panel = read_panel(settings.panel)
        names = panel.about["held_out"]
        if not names:
            raise DataError(settings.panel, "its one control cannot be held out", "build it from two or more")
        rows = []
        with Progress("Auditing controls", len(names)) as progress:
            for index in range(len(names)):
                rows.append(call_control(panel, index, settings))
                progress.advance()
        table = pd.DataFrame(rows)
        outputs.write(settings.output, tab_separated(table))
    calls = table["calls"]
    note(
        f"{calls.sum()} calls in {np.count_nonzero(calls)} of {len(calls)} held-out controls: "
        f"expect {calls.mean():.2f} in a healthy sample, its own variants included"
    )


def call_control(panel: Panel, index: int, settings: AuditSettings) -> dict[str, Any]:
    ratios = held_out_ratios(panel, index)
    held = partial(InMemory.of, settings.panel)
    shared = {"ratios": held(ratios), "recipe": settings.recipe, "threads": settings.threads}
    segments = held(segmented(SegmentInputs.of(**shared)).segments)
    assay = settings.assay if settings.assay != "germline" else panel.grid.facts.panel_assay
    others = held(without(panel, [ratios.sample]))
    made = called(CallInputs.of(**shared, segments=segments, panel=others, assay=assay))
    calls = made.calls.frame
    return {
        "sample": as_text_cell(ratios.sample),
        "quality_control": "pass" if made.summary["quality_control"]["passed"] else "fail",
        "calls": len(calls),
        "called_bases": int((calls["end"] - calls["start"]).sum()),
        "places": ";".join(f"{c.type}:{c.chrom}:{c.start + 1}-{c.end}" for c in calls.itertuples()) or ".",
    }


def held_out_ratios(panel: Panel, index: int) -> Table:
    name, places = panel.about["held_out"][index], Places.of(panel.grid)
    control = next(control for control in panel.about["controls"] if control["sample"] == name)
    ratio = 1 + panel.arrays["held_out"][index].astype(np.float64)
    facts = Facts(
        against="panel", panel_id=panel.about["id"], sex=SEXES[control["male"] != panel.grid.genome.has_z]
    )
    ratio[places.x | places.y] /= 1 + control["male"]
    if panel.about["fetal"]:
        model, level = FetalModel(**panel.about["fetal"]), control["y_level"]
        ratio[places.x] *= model.x_ratio * (1 - (model.fraction(*level) or 0) / 2)
        facts |= Facts(y_level=level[0], y_level_sd=level[1])
    weight = LN2**2 / (panel.arrays["sd"] ** 2 * noise_by_bin(panel, index))
    frame = panel.grid.frame.assign(
        log2=np.log2(np.maximum(ratio, LOWEST_RATIO)), weight=np.nan_to_num(weight), ratio=ratio
    )
    return dataclasses.replace(panel.grid, kind="ratios", sample=name, frame=frame, facts=facts)
