"""The exon table: a verdict on each target, and what the summary says of those that have none."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.call.evidence.findings import Findings
from copystep.call.evidence.sample import Evidence
from copystep.call.output.own_bins import Scale
from copystep.core.annotation.describe import CLONAL
from copystep.core.annotation.gene_models import GeneModels
from copystep.core.annotation.target_exons import Labels, label_targets
from copystep.core.genome.off_target import covers_genome, targets_of
from copystep.core.genome.runs import bin_ranges, changes
from copystep.core.tables.places import Places
from copystep.core.tables.sex import as_in_mammals

LEAST_POWER = 0.9
LEAST_QUALITY = 10  # of a normal target: one in ten is wrong there
NORMAL, LOSS, GAIN, UNCLEAR, NOT_JUDGED, NOT_APPLICABLE = VERDICTS = (
    *("normal", "loss", "gain"),
    *("unclear", "not judged", "not applicable"),
)
NO_TARGET, PARTLY_TARGETED = "no_target", "partly_targeted"
LABELS = ("chrom", "start", "end", "gene", "transcript", "exon")
CALL_COLUMNS = ("chrom", "start", "end", "type", "filter", "copy_number", "cell_fraction")
JUDGED = (NORMAL, LOSS, GAIN)
DECIMALS = {"quality": 1, "power": 3}

type Rule = tuple[np.ndarray | bool, str, str]  # the targets that it applies to, their verdict and its reason


class Exons:
    """`rows` is the table. Windows of the genome are no targets, and give none."""

    def __init__(
        self,
        calls: pd.DataFrame,
        evidence: Evidence,
        findings: Findings,
        models: GeneModels | None,
        summary: dict[str, Any],
    ) -> None:
        frame = evidence.ratios.frame
        targets = frame.iloc[:0] if covers_genome(frame) else targets_of(frame)
        self.labels = label_targets(targets, models)
        labels = self.labels.rows
        target = labels["target"].to_numpy()
        columns = judged(targets, calls, evidence, findings, summary)
        columns = {
            name: pd.api.extensions.take(values, target, allow_fill=True) for name, values in columns.items()
        }
        columns["verdict"][target < 0], columns["reason"][target < 0] = NOT_JUDGED, NO_TARGET
        columns["reason"][labels["is_touched"].to_numpy()] = PARTLY_TARGETED
        self.rows = pd.DataFrame({name: labels[name] for name in LABELS} | columns, copy=False)

    def summary(self) -> dict[str, Any]:
        verdict, is_target = self.rows["verdict"], self.labels.rows["target"] >= 0
        is_judged, applies = verdict.isin(JUDGED), verdict != NOT_APPLICABLE
        total, number = int((applies & is_target).sum()), int(is_judged.sum())
        reasons = self.rows["reason"][applies & is_target & ~is_judged].value_counts()
        return {
            "total": total,
            "judged": number,
            # Rounded down, so that 1 means all.
            "judged_fraction": 10_000 * number // max(total, 1) / 10_000,
            "not_judged": {reason: int(n) for reason, n in sorted(reasons.items()) if n},
            "exons_without_target": int((~is_target).sum()),
        } | named_gaps(self.labels, is_judged.to_numpy(), applies.to_numpy())


def judged(
    targets: pd.DataFrame,
    calls: pd.DataFrame,
    evidence: Evidence,
    findings: Findings,
    summary: dict[str, Any],
) -> dict[str, Any]:
    """The table's columns, for the targets alone."""
    bins, passed = evidence.bins, summary["quality_control"]["passed"]
    first, after = bin_ranges(bins, targets)
    row = np.where(after > first, first, -1)
    normal = values_at(bins["normal_copy_number"], row)
    quality = power = np.full(len(targets), np.nan)
    if findings.targets is not None and passed:  # rounded first, so that the table bears out its verdicts
        quality, power = (values_at(findings.targets[name], row).round(n) for name, n in DECIMALS.items())
    calls = calls.loc[calls["type"] != "LOH", list(CALL_COLUMNS)]
    passing, filtered = (calls[(calls["filter"] == "PASS") == wanted] for wanted in (True, False))
    call, doubt = np.where(row >= 0, innermost(targets, passing), -1), innermost(targets, filtered)
    is_loss, is_mosaic = (
        values_at(passing["type"] == "DEL", call),
        values_at(passing["cell_fraction"], call) < CLONAL,
    )
    # The first that applies decides.
    rules: list[Rule] = [
        (not passed, NOT_JUDGED, "failed_sample"),
        (is_absent(targets, evidence) & (row < 0), NOT_APPLICABLE, "no_such_chromosome"),
        *mask_rules(targets),
        ((is_loss == 1) & is_mosaic, LOSS, "mosaic"),
        (is_loss == 1, LOSS, "."),
        (is_mosaic, GAIN, "mosaic"),
        (call >= 0, GAIN, "."),
        *(
            (values_at(filtered["filter"] == name, doubt) == 1, UNCLEAR, f"filtered_{name}")
            for name in filtered["filter"].unique()
        ),
        (row < 0, NOT_JUDGED, "unknown_baseline"),
        (not Scale.of(summary).is_absolute, NOT_JUDGED, "unknown_fraction"),
        (np.isnan(power), NOT_JUDGED, "unknown_power"),
        (power < LEAST_POWER, NOT_JUDGED, "low_power"),
        (~(quality >= LEAST_QUALITY), UNCLEAR, "low_quality"),
        (True, NORMAL, "within_gene" if evidence.has_one_gene else "."),
    ]
    applies, verdicts, reasons = zip(*rules, strict=True)
    rule = np.select(list(applies), list(range(len(rules))))
    verdict = pd.Categorical(verdicts, VERDICTS).take(rule)
    copies = np.where(call >= 0, values_at(passing["copy_number"], call), normal)
    return {
        "verdict": verdict,
        "copy_number": pd.array(np.where(verdict.isin(JUDGED), copies, np.nan), "Int64"),
        "normal_copy_number": pd.array(normal, "Int64"),
        "log2": targets["log2"].to_numpy(),
        "quality": quality,
        "power": power,
        "reason": pd.Categorical(reasons).add_categories([NO_TARGET, PARTLY_TARGETED]).take(rule),
    }


def mask_rules(targets: pd.DataFrame) -> list[Rule]:
    """Another program's ratios may have no masks, or any text in that column."""
    is_masked = ~(targets["weight"].to_numpy() > 0)
    masks = filter(str.isidentifier, targets["mask"][is_masked].unique()) if "mask" in targets else ()
    named = [
        (is_masked & (targets["mask"] == mask).to_numpy(), NOT_JUDGED, f"masked_{mask}") for mask in masks
    ]
    return [*named, (is_masked, NOT_JUDGED, "masked")]


def is_absent(targets: pd.DataFrame, evidence: Evidence) -> np.ndarray:
    """Whether each is on a Y that the sample should not have."""
    sex, ratios = evidence.sex, evidence.ratios
    has_none = as_in_mammals(sex.name, ratios.genome) == "female" and not sex.is_unsure
    return Places.of(ratios.holding(targets)).on_y & has_none


def values_at(column: pd.Series, rows: np.ndarray) -> np.ndarray:
    """NaN at row -1."""
    return np.append(column.to_numpy(float, na_value=np.nan), np.nan)[rows]


def innermost(targets: pd.DataFrame, calls: pd.DataFrame) -> np.ndarray:
    """For each target, the shortest call over its middle, or -1."""
    found, (first, after) = np.full(len(targets), -1), bin_ranges(targets, calls)
    for call in np.argsort((calls["start"] - calls["end"]).to_numpy(), kind="stable"):
        found[first[call] : after[call]] = call
    return found


def named_gaps(labels: Labels, is_judged: np.ndarray, applies: np.ndarray) -> dict[str, Any]:
    """The genes with no judged target, and what was not judged of each of the others."""
    aims = labels.aims
    row, gene, names = aims["row"].to_numpy(), aims["gene"].cat.codes.to_numpy(), aims["gene"].cat.categories
    has_judged = np.bincount(gene, is_judged[row], len(names)) > 0
    is_target = labels.rows["target"].to_numpy() >= 0
    is_aimed_at = np.bincount(gene, (applies & is_target)[row], len(names)) > 0
    gaps = aims.assign(gene=gene)[(applies & ~is_judged)[row] & has_judged[gene]]
    numbered = gaps[gaps["low"] <= gaps["high"]].sort_values(["gene", "low"])
    words: dict[int, list[str]] = {}
    gene, low, high = (numbered[name].to_numpy(np.int64) for name in ("gene", "low", "high"))
    reach = numbered.groupby("gene")["high"].cummax().shift(fill_value=0).to_numpy()
    first = changes(gene, np.cumsum(low > reach + 1))
    for code, one, other in np.column_stack(
        [gene[first], low[first], np.maximum.reduceat(high, first)]
    ).tolist():
        words.setdefault(code, []).append(str(one) if one == other else f"{one}-{other}")
    for code, number in gaps["gene"][gaps["low"] > gaps["high"]].value_counts().items():
        words.setdefault(code, []).append(f"{number} unnumbered target{'s' * (number > 1)}")
    spelled = names.tolist()
    return {
        "genes": int(is_aimed_at.sum()),
        "genes_not_judged": names[is_aimed_at & ~has_judged].tolist(),
        "exons_not_judged": {spelled[code]: ", ".join(words[code]) for code in sorted(words)},
    }
