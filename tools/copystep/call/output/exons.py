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
from copystep.core.genome.positions import genome_positions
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
        rows = judged(targets, calls, evidence, findings, summary).reindex(labels["target"])
        rows = rows.reset_index(drop=True).fillna({"verdict": NOT_JUDGED, "reason": NO_TARGET})
        rows.loc[labels["is_touched"], "reason"] = PARTLY_TARGETED
        self.rows = labels.drop(columns=["target", "is_touched"]).join(rows)

    def summary(self) -> dict[str, Any]:
        verdict, is_target = self.rows["verdict"], self.labels.rows["target"] >= 0
        is_judged, applies = verdict.isin([NORMAL, LOSS, GAIN]), verdict != NOT_APPLICABLE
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
) -> pd.DataFrame:
    bins, passed = evidence.bins, summary["quality_control"]["passed"]
    row = pd.Index(genome_positions(bins, "start")).get_indexer(genome_positions(targets, "start"))
    normal = values_at(bins["normal_copy_number"], row)
    quality, power = (
        values_at(findings.targets[name], row) if findings.targets is not None and passed else row * np.nan
        for name in ("quality", "power")
    )
    calls = calls[calls["type"] != "LOH"]
    passing, filtered = (calls[(calls["filter"] == "PASS") == wanted] for wanted in (True, False))
    call, doubt = innermost(targets, passing), innermost(targets, filtered)
    is_called, is_mosaic = call >= 0, values_at(passing["cell_fraction"], call) < CLONAL
    is_loss = values_at(passing["type"] == "DEL", call) == 1
    is_masked, places = ~(targets["weight"].to_numpy() > 0), Places.of(evidence.ratios.holding(targets))
    masks = targets["mask"].astype("category").cat if "mask" in targets else None
    # The first that applies decides.
    rules: list[tuple[Any, str, str]] = [
        (not passed, NOT_JUDGED, "failed_sample"),
        (places.on_y & (row < 0) & is_without_y(evidence), NOT_APPLICABLE, "no_such_chromosome"),
        *(
            (is_masked & (masks.codes == code), NOT_JUDGED, f"masked_{mask}")
            for code, mask in enumerate(masks.categories if masks is not None else ())
            if masks is not None and mask.isidentifier()
        ),
        (is_masked, NOT_JUDGED, "masked"),
        *(
            (is_called & (row >= 0) & (is_loss == lost) & (is_mosaic == mosaic), verdict, reason)
            for lost, verdict in ((True, LOSS), (False, GAIN))
            for mosaic, reason in ((True, "mosaic"), (False, "."))
        ),
        *(
            (values_at(filtered["filter"] == name, doubt) == 1, UNCLEAR, f"filtered_{name}")
            for name in filtered["filter"].unique()
        ),
        (row < 0, NOT_JUDGED, "unknown_baseline"),
        (not Scale.of(summary).is_absolute, NOT_JUDGED, "unknown_fraction"),
        (np.isnan(power), NOT_JUDGED, "unknown_power"),
        (power < LEAST_POWER, NOT_JUDGED, "low_power"),
        (~(quality >= LEAST_QUALITY), UNCLEAR, "low_quality"),
        (True, NORMAL, "."),
    ]
    applies, verdicts, reasons = zip(*rules, strict=True)
    rule = np.argmax([np.broadcast_to(rows, len(targets)) for rows in applies], axis=0)
    verdict = pd.Categorical(verdicts, VERDICTS).take(rule)
    copies = np.select(
        [verdict == NORMAL, verdict.isin([LOSS, GAIN])],
        [normal, values_at(passing["copy_number"], call)],
        np.nan,
    )
    return pd.DataFrame(
        {
            "verdict": verdict,
            "copy_number": copies,
            "normal_copy_number": normal,
            "log2": targets["log2"].to_numpy(),
            "quality": quality,
            "power": power,
            "reason": pd.Categorical(reasons).add_categories([NO_TARGET, PARTLY_TARGETED]).take(rule),
        }
    )


def is_without_y(evidence: Evidence) -> bool:
    return as_in_mammals(evidence.sex.name, evidence.ratios.genome) == "female" and not evidence.sex.is_unsure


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
    for code, one, other in zip(gene[first], low[first], np.maximum.reduceat(high, first), strict=True):
        words.setdefault(code, []).append(str(one) if one == other else f"{one}-{other}")
    for code, number in gaps["gene"][gaps["low"] > gaps["high"]].value_counts().items():
        words.setdefault(code, []).append(f"{number} unnumbered target{'s' * (number > 1)}")
    spelled = names.tolist()
    return {
        "genes": int(is_aimed_at.sum()),
        "genes_not_judged": names[is_aimed_at & ~has_judged].tolist(),
        "exons_not_judged": {spelled[code]: ", ".join(words[code]) for code in sorted(words)},
    }
