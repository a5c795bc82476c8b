"""Prenatal screening: whole chromosomes and their parts, against held-out pregnancies."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.call.evidence.findings import HIGHEST_QUALITY, SHORTEST_MOSAIC, Findings, complete
from copystep.call.evidence.quality_control import quality_control
from copystep.call.evidence.sample import Evidence
from copystep.call.prenatal.options import PrenatalOptions
from copystep.call.prenatal.screen import Chromosome, Part, Screen
from copystep.core.panels.scan import STRONG_CHANGE
from copystep.core.stats.noise import LOWEST_RATIO

ASSUMED_FRACTION = 0.04
NOISIEST = 4.0  # variance, relative to the controls'
LISTED_CHANCE = 0.2


def call(evidence: Evidence, *, options: PrenatalOptions) -> Findings:
    screen = Screen(evidence, options)
    parts = screen.strong + [found.whole for found in screen.chromosomes if found.whole]
    parts += [part for found in screen.chromosomes for part in found.parts if part.chance < LISTED_CHANCE]
    rows = [call_row(evidence.bins, part) for part in parts]
    calls = pd.DataFrame(
        rows, columns=list(rows[0]) if rows else ["chrom", "start", "end", "type", "z", "filter"]
    )
    return finish(calls, screen)


def with_prenatal_summary(findings: Findings, evidence: Evidence, options: PrenatalOptions) -> Findings:
    """For the other callers, whose calls stay their own."""
    calls = findings.calls
    return finish(calls if "filter" in calls else calls.assign(filter="PASS"), Screen(evidence, options))


def call_row(bins: pd.DataFrame, part: Part) -> dict[str, Any]:
    start, end, event = bins["start"].to_numpy(), bins["end"].to_numpy(), part.event
    return {
        "chrom": bins["chrom"].iloc[event.first],
        "start": start[event.first],
        "end": end[event.after - 1],
        "type": "DUP" if event.change > 0 else "DEL",
        "z": round(event.z, 2),
        "filter": part.filter,
        "quality": round(min(-10 * np.log10(max(part.chance, 1e-10)), HIGHEST_QUALITY), 1),
        "log2": np.log2(max(1 + event.change, LOWEST_RATIO)),
        "start_low": start[event.first_range[0]],
        "start_high": start[event.first_range[1]],
        "end_low": end[event.after_range[0] - 1],
        "end_high": end[event.after_range[1] - 1],
    }


def finish(calls: pd.DataFrame, screen: Screen) -> Findings:
    calls = complete(calls, calls[:0], screen.evidence)
    fraction, source = screen.fetal_fraction()
    change, z = np.exp2(calls["log2"].to_numpy(float)) - 1, np.abs(calls["z"].to_numpy(float))
    surely = np.abs(change) * (1 - 2 / np.fmax(np.nan_to_num(z, nan=np.inf), 2))
    # Too strong is twice what the fetus could give, or more than any fetus does.
    maternal = np.abs(change) > max(STRONG_CHANGE, fraction or 0)
    maternal |= surely > max(fraction or np.inf, ASSUMED_FRACTION)
    copies = np.where(maternal, np.maximum(np.rint(2 * np.abs(change)), 1), 1)
    # In a shorter change, bias or the controls' own variants explain a part of a copy better than mosaicism.
    is_long = (calls["end"] - calls["start"]).to_numpy() >= SHORTEST_MOSAIC
    cells = np.where(is_long, np.minimum(2 * np.abs(change) / copies, 1).round(2), 1)
    calls = calls.assign(
        copy_number=np.maximum(2 + np.where(calls["type"] == "DUP", copies, -copies), 0),
        cell_fraction=np.where(maternal, cells, np.nan),
        origin=np.where(maternal, "maternal", "fetal"),
    )
    reasons = failures(screen, fraction)
    if reasons:
        calls["filter"] = "NoResult"
    summary = {
        "fetal_sex": None if reasons else screen.fetus.sex,
        "fetal_fraction": None if fraction is None else round(fraction, 4),
        "fetal_fraction_from": source,
        "chromosomes": [chromosome_row(chromosome, bool(reasons)) for chromosome in screen.chromosomes],
        "quality_control": {"passed": not reasons, "reasons": reasons},
    }
    return Findings(calls, summary)


def chromosome_row(chromosome: Chromosome, failed: bool) -> dict[str, Any]:
    controls = chromosome.control_z[np.isfinite(chromosome.control_z)]
    return {
        "chrom": chromosome.name,
        "z": round(chromosome.z, 2),
        "ratio": round(1 + chromosome.change, 4),
        "verdict": "no result" if failed else chromosome.verdict,
        "control_z": [round(float(z), 2) for z in controls],
    }


def failures(screen: Screen, fraction: float | None) -> list[str]:
    """Why a trisomy could have been missed."""
    evidence, options = screen.evidence, screen.options
    reasons, frame = quality_control(evidence)["reasons"], evidence.ratios.frame
    if "reads" in frame and (fragments := round(frame["reads"].sum())) < options.nipt_min_fragments:
        reasons.append(
            f"There are {fragments:,} fragments, and a result needs {options.nipt_min_fragments:,}."
        )
    if fraction is not None and fraction < options.nipt_min_fetal_fraction:
        reasons.append(f"The fetal fraction is {fraction:.1%}, below {options.nipt_min_fetal_fraction:.1%}.")
    if screen.noise > NOISIEST:
        reasons.append(f"Depth is {np.sqrt(screen.noise):.1f} times as uneven as in the controls.")
    common = [chromosome for chromosome in screen.chromosomes if chromosome.is_common]
    reach = (fraction or ASSUMED_FRACTION) / 2 / max((chromosome.sd for chromosome in common), default=1e-9)
    if reach < options.nipt_trisomy_z and not reasons:
        at = f"a fetal fraction of {fraction or ASSUMED_FRACTION:.1%}"
        reasons.append(f"At {at}, a trisomy would reach a z-score of only {reach:.1f}.")
    return reasons
