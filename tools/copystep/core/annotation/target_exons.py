"""The gene and exon of each target, and the exons of the targeted genes that the targets miss."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from copystep.core.annotation.call_exons import exon_range
from copystep.core.annotation.gene_models import GeneModels
from copystep.core.annotation.names import joined, names_in
from copystep.core.genome.intervals import covered_share, integrate, overlap_pairs
from copystep.core.genome.positions import genome_positions

PLACE = ["chrom", "start", "end"]
ON_CODING, ON_EXON, IN_GENE = range(3)
LEAST_TARGETED = 0.5  # of an exon's coding bases
LATEST: WeakKeyDictionary[GeneModels, tuple[bytes, Labels]] = WeakKeyDictionary()


class Labels(NamedTuple):
    """`rows` are the targets and the missed exons, in genome order.

    They have chrom, start, end, gene, transcript, exon, the row of their `target` or -1, and whether a missed
    exon `is_touched`. `aims` has each `row` with a `gene` that it is for, and its exons from `low` to `high`.
    """

    rows: pd.DataFrame
    aims: pd.DataFrame


def label_targets(targets: pd.DataFrame, models: GeneModels | None) -> Labels:
    """The samples of a batch have the same targets, so the latest labels are kept."""
    if models is None:
        return by_own_names(targets)
    key = np.concatenate([genome_positions(targets, end) for end in ("start", "end")]).tobytes()
    latest = LATEST.get(models)
    if latest is None or latest[0] != key:
        latest = LATEST[models] = key, by_annotation(targets[PLACE], models)
    return latest[1]


def by_own_names(targets: pd.DataFrame) -> Labels:
    names = names_in(targets)
    genes = pd.Series(dtype="str") if names is None else names["name"].astype(str)
    dots = pd.Categorical.from_codes(np.zeros(len(targets), int), ["."])
    rows = targets[PLACE].assign(
        gene=genes.reindex(targets.index, fill_value="."), transcript=dots, exon=dots
    )
    aims = pd.DataFrame({"row": genes.index, "gene": pd.Categorical(genes), "low": 1, "high": 0})
    return Labels(rows.assign(target=np.arange(len(targets)), is_touched=False), aims)


def by_annotation(targets: pd.DataFrame, models: GeneModels) -> Labels:
    hits = hits_of(targets, models)
    missed = missed_exons(targets, models, hits["gene"][hits["is_aim"] & (hits["tier"] < IN_GENE)])
    rows = pd.concat(
        [targets.assign(target=np.arange(len(targets)), is_touched=False), missed[[*PLACE, "is_touched"]]],
        ignore_index=True,
    )
    hits = pd.concat([hits, missed.assign(row=len(targets) + np.arange(len(missed)), is_aim=True)])
    order = np.argsort(genome_positions(rows, "start"), kind="stable")
    rows = rows.iloc[order].reset_index(drop=True).fillna({"target": -1}).astype({"target": np.int64})
    hits = hits.assign(row=np.argsort(order)[hits["row"]]).sort_values(["row", "tier", "gene"])
    row, gene, low, high = (hits[name].to_numpy() for name in ("row", "gene", "low", "high"))
    is_inside = (high > 0) & (low <= models.count(gene))
    texts = {
        "gene": models.names.iloc[gene],
        "transcript": models.chosen["transcript"].iloc[gene].where(is_inside, "."),
        "exon": exon_cells(low, high, np.bincount(row)[row] == 1).where(is_inside, "."),
    }
    rows = rows.assign(**{name: joined(row, cells, len(rows)) for name, cells in texts.items()})
    aims = pd.DataFrame({"row": row, "gene": pd.Categorical(texts["gene"]), "low": low, "high": high})
    return Labels(rows, aims[hits["is_aim"].to_numpy(bool)].reset_index(drop=True))


def hits_of(targets: pd.DataFrame, models: GeneModels) -> pd.DataFrame:
    """The genes whose exons each target touches or, if none, those that it lies in.

    A target on one gene's coding sequence does not aim at another whose untranslated exon lies there too.
    """
    row, gene, _ = overlap_pairs(targets, models.spans)
    first, after = models.touched(gene, targets["start"].to_numpy()[row], targets["end"].to_numpy()[row])
    exons = models.exons
    coding = np.append(0, np.cumsum(exons["coding_end"] > exons["coding_start"]))
    tier = np.select([coding[after] > coding[first], after > first], [ON_CODING, ON_EXON], IN_GENE)
    best = pd.Series(tier).groupby(row).transform("min").to_numpy()
    low, high = models.numbers(gene, first, after)
    hits = {"row": row, "gene": gene, "low": low, "high": high, "tier": tier, "is_aim": tier == best}
    return pd.DataFrame(hits)[(tier < IN_GENE) | (tier == best)]


def missed_exons(targets: pd.DataFrame, models: GeneModels, genes: pd.Series) -> pd.DataFrame:
    """Those of the genes' exons that no target touches, or whose coding part the targets mostly leave out."""
    exons = models.exons[models.exons["gene"].isin(genes)]
    gene, index = exons["gene"].to_numpy(), exons.index.to_numpy()
    number = models.numbers(gene, index, index + 1)[0]
    exons = exons.assign(chrom=models.spans["chrom"].array.take(gene), low=number, high=number, tier=ON_EXON)
    is_touched, is_coding = integrate(exons, targets) > 0, exons["coding_end"] > exons["coding_start"]
    coding = exons.assign(start=exons["coding_start"], end=exons["coding_end"])[is_coding]
    is_missed = ~is_touched
    is_missed[is_coding] = covered_share(coding, targets) < LEAST_TARGETED
    return exons.assign(is_touched=is_touched)[is_missed]


def exon_cells(low: np.ndarray, high: np.ndarray, is_alone: np.ndarray) -> pd.Series:
    """Anything but a lone number is in words, or a spreadsheet would take 3-4 for a date."""
    codes, kinds = pd.MultiIndex.from_arrays([low, high, is_alone]).factorize()
    words = [
        f"intron {high}" if low > high else str(low) if alone and low == high else exon_range(low, high)
        for low, high, alone in kinds
    ]
    return pd.Series(words, dtype="str").iloc[codes]
