"""What is said of each gene: its copies and state, or why there are none."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import CLONAL, gene_overlaps, strongest
from copystep.core.annotation.watch import not_analysed
from copystep.core.genome.intervals import covered_share, integrate, overlap_pairs
from copystep.core.genome.positions import widths
from copystep.core.tables.summary import is_unconfirmed, unassessed
from copystep.plot.shown import wording
from copystep.plot.shown.changes import KINDS, call_states, kinds_of, row_kinds, tumor_ploidy
from copystep.plot.shown.sample import Sample, is_off_diploid

FAILED = "No result: the sample failed quality control."
WITHOUT_CALLS = "Not assessed: this report was made without calls."
UNCONFIRMED = "Unconfirmed: no change was called, but nothing shows fetal DNA."
TOO_FAINT = "No change was called, but the tumor fraction is unknown or too low to give copies."
MOST_OF_A_GENE = 0.9
JUDGED = ("normal", "loss", "gain")
MAY_BE_MISSED = "A change of this gene alone could have been missed."


def genes_said(sample: Sample) -> pd.DataFrame | None:
    """A row for each of `sample.annotation.genes`. None if there are no genes.

    `text` follows the gene's name and a colon; it is categorical, as few differ. `kind` is one of KINDS,
    `normal` or `unknown`. `call` is the row of the call that covers the gene, or -1, and `is_part`
    says whether that leaves some of it out.
    """
    if (genes := sample.annotation.genes) is None:
        return None
    table = rows_by_calls(genes, sample) if sample.gene_table is None else sample.gene_table
    call = covering_calls(table, sample.calls)
    calls = sample.calls.reindex(call).reset_index(drop=True)
    is_as_call = calls["copy_number"] == table["copy_number"]
    share = calls["cell_fraction"].where(is_as_call).fillna(1).round(2)
    minor = minors(genes, table, sample).fillna(calls["minor_copy_number"].where(is_as_call))
    levels = table[["type"]].assign(normal_copy_number=calls["normal_copy_number"], cell_fraction=share)
    lack = lacks(genes, table, sample)
    kind = pd.Series(kinds_of(levels, table["state"].to_numpy(object), (minor == 0).to_numpy()))
    kind = kind.mask(lack != "", "unknown")
    otherwise = other_changes(genes, table, kind, sample)
    facts = pd.DataFrame(
        {
            "lack": lack,
            "kind": kind,
            "copies": table["copy_number"].fillna(-1),
            "minor": minor.fillna(-1),
            "share": share,
            "is_part": is_as_call & (called_shares(table, sample.calls) < MOST_OF_A_GENE),
            "origin": calls["origin"].astype(str).fillna("") if "origin" in calls else "",
            "otherwise": otherwise,
            "remark": remarks(genes, table, kind, sample),
        }
    )
    which = facts.groupby(list(facts), sort=False).ngroup().to_numpy()
    distinct = facts.iloc[np.unique(which, return_index=True)[1]].to_dict("records")
    texts = pd.Categorical([sentence(gene, sample) for gene in distinct]).take(which)
    call = np.where(lack == "", call, -1)
    kind = kind.mask((kind == "normal") & ((otherwise != "") | (table["filtered_call"] != ".")), "unknown")
    return pd.DataFrame({"text": texts, "kind": kind, "call": call, "is_part": facts["is_part"]})


def changed_stretches(sample: Sample) -> pd.DataFrame:
    """A tumor's rows, where two copies may be a loss with no call, or else the calls."""
    rows = sample.described_calls
    if sample.copy_number is not None and tumor_ploidy(sample.summary):
        rows = sample.copy_number.assign(kind=row_kinds(sample.copy_number))
    return rows[rows["kind"] != "normal"].reset_index(drop=True)


def other_changes(genes: pd.DataFrame, table: pd.DataFrame, kind: pd.Series, sample: Sample) -> np.ndarray:
    """The worst change over each gene, by which a cohort counts it, unless the gene's result tells it."""
    rows = changed_stretches(sample)
    gene, row, shared = overlap_pairs(genes, rows)
    kinds, copies = rows["kind"].to_numpy(object), rows["copy_number"].to_numpy(float)
    rank = pd.Categorical(kinds, list(KINDS)).codes.astype(np.int64)[row]
    best = strongest(gene, (len(KINDS) - rank) + shared / (1 + shared.max(initial=0)), len(genes))
    gene, row, shared = (values[best[best >= 0]] for values in (gene, row, shared))
    differs = (kinds[row] != kind.to_numpy()[gene]) | (
        abs(copies[row] - table["copy_number"].to_numpy()[gene]) > 0
    )
    differs &= (table["bins"].to_numpy()[gene] > 0) & (not sample.has_failed)
    whose = rows["origin"].to_numpy(object) if "origin" in rows else np.full(len(rows), "")
    share, lengths, texts = (
        rows["cell_fraction"].to_numpy(float),
        widths(genes),
        np.full(len(genes), "", object),
    )
    for at, own, bases in zip(gene[differs], row[differs], shared[differs], strict=True):
        words = "around it" if bases == lengths[at] else "over part of it"
        words += " has LOH" if kinds[own] == "loh" else f" is {state_words(kinds[own])}"
        words += wording.WHOSE.get(whose[own], "")
        words += f", {wording.copies_text(copies[own])}" if copies[own] >= 0 else ""
        words += f" in {share[own]:.0%} of {sample.cells}" if share[own] < CLONAL else ""
        texts[at] = f" A stretch {words}."
    return texts


def state_words(kind: str) -> str:
    return "LOH" if kind == "loh" else KINDS[kind][1]


def rows_by_calls(genes: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    """In place of the gene table. Only that weighs a gene's own bins, so here none is given as normal."""
    pairs = gene_overlaps(genes, sample.calls)
    pairs = pairs[pairs["is_sure"]]
    level = sample.calls["log2"].to_numpy(float)[pairs["call"]]
    call = np.append(pairs["call"], -1)[strongest(pairs["gene"].to_numpy(), level, len(genes))]
    calls = sample.calls.assign(state=call_states(sample.calls, sample.summary))
    calls = calls[["copy_number", "type", "state"]].reindex(call).reset_index(drop=True)
    return genes.join(calls.fillna({"type": "."})).assign(
        bins=integrate(genes, sample.bins) > 0,
        filtered_call=".",
    )


def covering_calls(table: pd.DataFrame, calls: pd.DataFrame) -> np.ndarray:
    """For each changed gene, the strongest call over it, and if there are several, one of its own copies."""
    gene, call, _ = overlap_pairs(table, calls)
    is_alike = table["copy_number"].to_numpy()[gene] == calls["copy_number"].to_numpy(float)[call]
    strength = np.abs(calls["log2"].fillna(0).to_numpy()[call]) + 100 * is_alike
    return np.where(table["type"] == ".", -1, np.append(call, -1)[strongest(gene, strength, len(table))])


def called_shares(table: pd.DataFrame, calls: pd.DataFrame) -> np.ndarray:
    """The share of each gene in calls that have its copies."""
    gene, call, shared = overlap_pairs(table, calls)
    is_alike = table["copy_number"].to_numpy()[gene] == calls["copy_number"].to_numpy(float)[call]
    return np.bincount(gene, shared * is_alike, len(table)) / widths(table)


def minors(genes: pd.DataFrame, table: pd.DataFrame, sample: Sample) -> pd.Series:
    """Those of the copy number table's row that holds most of each gene, if it has the gene's copies."""
    if sample.copy_number is None:
        return pd.Series(np.nan, genes.index)
    gene, row, shared = overlap_pairs(genes, sample.copy_number)
    rows = sample.copy_number.reindex(np.append(row, -1)[strongest(gene, shared, len(genes))])
    rows = rows.reset_index(drop=True)
    return rows["minor"].where(
        (rows["copy_number"] == table["copy_number"]) & (rows["loh"] | (rows["minor"] > 0))
    )


def lacks(genes: pd.DataFrame, table: pd.DataFrame, sample: Sample) -> pd.Series:
    """Why a gene has no result, or an empty text."""
    summary, is_quiet = sample.summary, table["type"] == "."
    is_doubted = covered_share(genes, unassessed(summary, sample.ratios.genome)) > 0
    is_faint = summary.get("assay") == "tumor" and not tumor_ploidy(summary)
    not_judged = genes["name"].isin((summary.get("targets") or {}).get("genes_not_judged") or [])
    rules = [
        (sample.has_failed, FAILED),
        (table["bins"] == 0, unmeasured(genes, sample)),
        (~is_quiet, ""),
        (is_unconfirmed(summary), UNCONFIRMED),
        (is_doubted, "Not assessed: the screen gave no verdict here."),
        (is_faint, TOO_FAINT),
        (not sample.has_calls, WITHOUT_CALLS),
        (sample.gene_table is None, "No call covers it. This report was made without the gene table."),
        (table["copy_number"].isna(), "Unclear: its own bins do not settle its copies."),
        (
            not_judged & (table["state"] == "neutral"),
            "Not judged: no change was called, but none of its targets could be judged by itself.",
        ),
    ]
    applies = [np.broadcast_to(holds, len(genes)) for holds, _ in rules]
    return pd.Series(np.select(applies, [np.asarray(text, object) for _, text in rules], ""), genes.index)


def absent_y(sample: Sample) -> str | None:
    genome = sample.ratios.genome
    return genome.find("Y") if genome.human and sample.summary.get("sex") == "female" else None


def unmeasured(spans: pd.DataFrame, sample: Sample) -> np.ndarray:
    """For spans with no bin that was judged, why that is."""
    genome, masked = sample.ratios.genome, sample.masked_bins
    analysed = set(sample.ratios.frame["chrom"].unique())
    by_contig = [not_analysed(name) if name not in analysed else "" for name in genome.lengths]
    if y := absent_y(sample):
        is_prenatal = sample.summary.get("assay") == "nipt"
        why = (
            "a screen does not judge what lies on Y"
            if is_prenatal
            else "it lies on Y, of which a woman has none"
        )
        by_contig[list(genome.lengths).index(y)] = f"Not assessed: {why}."
    texts = np.array(by_contig, object)[spans["chrom"].cat.codes]
    unit = "target" if sample.on_targets else "bin"
    others = np.full(len(spans), f"Not measured: no {unit} lies on it.", object)
    span, row, _ = overlap_pairs(spans, masked)
    masks = (masked["mask"] if "mask" in masked else pd.Series(".", masked.index)).astype("category")
    reasons = [
        f"Not measured: its bins are masked ({wording.mask_text(mask)})." for mask in masks.cat.categories
    ]
    others[span] = np.array(reasons, object)[masks.cat.codes.to_numpy()[row]]
    others[integrate(spans, sample.bins) > 0] = "Not assessed: its normal number of copies is not known."
    return np.where(texts == "", others, texts)


def remarks(genes: pd.DataFrame, table: pd.DataFrame, kind: pd.Series, sample: Sample) -> pd.Series:
    """What limits the result of a gene that has one."""
    summary = sample.summary
    if sample.exons is None:
        is_weak = widths(genes) < (summary.get("smallest_detectable_bp") or np.inf)
    else:
        is_weak = covered_share(genes, sample.exons[sample.exons["verdict"].isin(JUDGED)]) == 0
    gaps = (summary.get("targets") or {}).get("exons_not_judged") or {}
    parts = [
        np.where(is_weak & (kind == "normal"), f" {MAY_BE_MISSED}", ""),
        genes["name"].map({gene: f" Not judged: {wording.exons_text(gap)}." for gene, gap in gaps.items()}),
        table["filtered_call"].map(
            {"DEL": " A loss here failed a filter.", "DUP": " A gain here failed a filter."}
        ),
    ]
    texts = [pd.Series(part, genes.index).astype(object).fillna("") for part in parts]
    return texts[0] + texts[1] + texts[2]


def sentence(gene: dict[Any, Any], sample: Sample) -> str:
    if gene["lack"]:
        return gene["lack"] + gene["otherwise"]
    copies, minor, kind = gene["copies"], gene["minor"], gene["kind"]
    if kind == "normal":
        state = "no change" + " of the gene as a whole" * bool(gene["otherwise"])
    else:
        state = ("part of it has " if kind == "loh" else "part of it is ") * gene["is_part"] + state_words(
            kind
        )
    state += wording.WHOSE.get(gene["origin"], "")
    parts = [wording.copies_text(copies)] if copies >= 0 else []
    if parts and kind == "normal" and sample.summary.get("assay") == "nipt":
        parts[0] += " in the mother"
    if minor >= 0 and copies >= 2:
        parts.append(wording.alleles_text(copies, minor))
    if gene["share"] < CLONAL:
        parts.append(f"in {gene['share']:.0%} of {sample.cells}")
    if is_off_diploid(sample.summary):
        parts.append(f"against a ploidy of {sample.summary['ploidy']:.1f}")
    return (
        f"{wording.capital(state)}{', ' * bool(parts)}{', '.join(parts)}.{gene['otherwise']}{gene['remark']}"
    )
