"""Prenatal screening: whole chromosomes and their parts, against held-out pregnancies."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.call.evidence.findings import HIGHEST_QUALITY, Findings, complete
from copystep.call.evidence.quality_control import explained
from copystep.call.evidence.sample import Evidence
from copystep.call.prenatal.fetus import Fetus
from copystep.call.prenatal.no_result import NOT_FETAL, failures
from copystep.call.prenatal.options import PrenatalOptions
from copystep.call.prenatal.origin import is_maternal
from copystep.call.prenatal.outcome import FETAL_X, Outcome
from copystep.call.prenatal.screen import GREY_ZONE, MOSTLY, Chromosome, Part, Screen
from copystep.core.stats.noise import LOWEST_RATIO
from copystep.core.tables.faults import FLAGS
from copystep.core.tables.places import Places

LISTED_CHANCE = 0.2
SHORTEST_MOSAIC = 10_000_000


def call(evidence: Evidence, *, options: PrenatalOptions) -> Findings:
    screen = Screen(evidence, options)
    outcome = Outcome.of(screen)
    parts = screen.strong + [found.whole for found in outcome.chromosomes if found.whole]
    parts += [part for found in outcome.chromosomes for part in found.parts if part.chance < LISTED_CHANCE]
    rows = [call_row(evidence.bins, part) for part in parts]
    calls = pd.DataFrame(
        rows, columns=list(rows[0]) if rows else ["chrom", "start", "end", "type", "z", "filter"]
    )
    return finish(with_sex_chromosomes(calls, evidence, outcome), screen, outcome)


def with_prenatal_summary(findings: Findings, evidence: Evidence, options: PrenatalOptions) -> Findings:
    """For the other callers, whose calls stay their own."""
    screen = Screen(evidence, options)
    outcome, calls = Outcome.of(screen), complete(findings.calls, findings.calls[:0], evidence)
    return finish(with_copies(calls, of_mother(calls, outcome.fetus)), screen, outcome)


def call_row(bins: pd.DataFrame, part: Part) -> dict[str, Any]:
    start, end, event = bins["start"].to_numpy(), bins["end"].to_numpy(), part.event
    return {
        "chrom": bins["chrom"].iloc[event.first],
        "start": start[event.first],
        "end": end[event.after - 1],
        "type": "DUP" if event.change > 0 else "DEL",
        "z": round(event.z, 2),
        "filter": part.filter,
        "quality": phred(part.chance),
        "log2": np.log2(max(1 + event.change, LOWEST_RATIO)),
        "start_low": start[event.first_range[0]],
        "start_high": start[event.first_range[1]],
        "end_low": end[event.after_range[0] - 1],
        "end_high": end[event.after_range[1] - 1],
    }


def phred(chance: float) -> float:
    return float(round(min(-10 * np.log10(max(chance, 1e-10)), HIGHEST_QUALITY), 1))


def of_mother(calls: pd.DataFrame, fetus: Fetus) -> np.ndarray:
    change = np.exp2(calls["log2"].to_numpy(float)) - 1
    fraction = fetus.fraction.value if fetus.fraction and fetus.is_shown else None
    return is_maternal(change, calls["z"].to_numpy(float), fraction)


def with_copies(calls: pd.DataFrame, maternal: np.ndarray, normal: np.ndarray | int = 2) -> pd.DataFrame:
    change = np.abs(np.exp2(calls["log2"].to_numpy(float)) - 1)
    copies = np.where(maternal, np.maximum(np.rint(2 * change), 1), 1)
    # In a shorter change, bias or the controls' own variants explain a part of a copy better than mosaicism.
    is_long = (calls["end"] - calls["start"]).to_numpy() >= SHORTEST_MOSAIC
    cells = np.where(is_long, np.minimum(2 * change / copies, 1).round(2), 1)
    return calls.assign(
        copy_number=np.maximum(normal + np.where(calls["type"] == "DUP", copies, -copies), 0),
        normal_copy_number=normal,
        cell_fraction=np.where(maternal, cells, np.nan),
        origin=np.where(maternal, "maternal", "fetal"),
    )


def with_sex_chromosomes(calls: pd.DataFrame, evidence: Evidence, outcome: Outcome) -> pd.DataFrame:
    """The calls with their copies and origin, which on X and Y follow the karyotype."""
    fetus, ratios = outcome.fetus, evidence.ratios
    if fetus.karyotype == "XYY" and len(y := ratios.frame[Places.of(ratios).y]):
        row = {"chrom": y["chrom"].iloc[0], "start": y["start"].iloc[0], "end": y["end"].iloc[-1]}
        row |= {"type": "DUP", "filter": "PASS", "log2": 1.0, "quality": phred(1 / (1 + (fetus.odds or 0)))}
        calls = pd.DataFrame([*calls.to_dict("records"), row])
    calls = complete(calls, calls[:0], evidence)
    maternal, places = of_mother(calls, fetus), Places.of(ratios.holding(calls))
    is_whole_x = places.on_x & (calls["bins"].to_numpy(float) > MOSTLY * fetus.on_x.sum())
    maternal = np.where(is_whole_x, fetus.x_verdict not in FETAL_X, maternal & ~places.on_y)
    has_y = fetus.sex == "male" or "Y" in (fetus.karyotype or "")
    return with_copies(calls, maternal, np.where((places.x | places.on_y) & ~maternal & has_y, 1, 2))


def finish(calls: pd.DataFrame, screen: Screen, outcome: Outcome) -> Findings:
    fetus, faults = outcome.fetus, failures(screen, outcome)
    fraction = None if faults.keys() & NOT_FETAL else fetus.fraction

    def qualified(row: dict[str, Any]) -> dict[str, Any]:
        is_unconfirmed = row["verdict"] == "normal" and not fetus.is_shown
        return row | {
            "verdict": "no result" if faults else "unconfirmed" if is_unconfirmed else row["verdict"]
        }

    summary = {
        "fetal_dna_shown": fetus.is_shown and not faults.keys() & NOT_FETAL,
        "fetal_fraction": fraction and round(max(fraction.value, 0.0), 4),
        "fetal_fraction_interval": fraction and [round(end, 4) for end in fraction.interval],
        "fetal_fraction_from": fraction and fraction.source,
        "fetal_sex": None if faults else fetus.sex,
        "fetal_karyotype": None if faults else fetus.karyotype,
        "fetal_karyotype_odds": None if faults or fetus.odds is None else float(f"{fetus.odds:.2g}"),
        "normal_x_ratio": None if faults else fetus.normal_x_ratio and round(fetus.normal_x_ratio, 4),
        "flags": flag_rows(faults, fetus.flags),
        "chromosomes": [
            qualified(chromosome_row(chromosome, screen.options)) for chromosome in outcome.chromosomes
        ],
        "microdeletions": [qualified(found.row()) for found in screen.microdeletions],
    }
    return Findings(calls, summary, faults)


def flag_rows(faults: dict[str, str], flags: dict[str, str]) -> list[dict[str, str]]:
    """A sample with no result has no other flag than for the changes that caused that."""
    raised = {name: detail for name, detail in faults.items() if name in FLAGS} if faults else flags
    return [{"name": name, "text": explained(detail, FLAGS[name])} for name, detail in raised.items()]


def chromosome_row(chromosome: Chromosome, options: PrenatalOptions) -> dict[str, Any]:
    """X and Y have no limits, since the karyotype judges them."""
    low, high = chromosome.limits(options.nipt_trisomy_z)
    has_limits = chromosome.common_name not in ("X", "Y")
    controls = chromosome.control_z[np.isfinite(chromosome.control_z)]
    return {
        "chrom": chromosome.name,
        "z": round(chromosome.z, 2),
        "ratio": round(1 + chromosome.change, 4),
        "verdict": chromosome.verdict,
        "z_normal": [low + GREY_ZONE, high - GREY_ZONE] if has_limits else None,
        "z_limits": [low, high] if has_limits else None,
        "control_z": [round(float(z), 2) for z in controls],
    }
