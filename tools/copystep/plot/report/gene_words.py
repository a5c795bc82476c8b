"""What is said of each gene: its copies and state, or why there are none."""

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import CLONAL, gene_overlaps, strongest
from copystep.core.genome.intervals import integrate
from copystep.plot.shown import wording
from copystep.plot.shown.changes import KINDS
from copystep.plot.shown.sample import Sample

FAILED = "No result: the sample failed quality control."


def genes_said(sample: Sample) -> pd.DataFrame | None:
    """A row for each of `sample.annotation.genes`. None if there are no genes.

    `text` follows the gene's name and a colon; it is categorical, as few differ. `kind` is one of KINDS,
    `normal` or `unknown`. `call` is the row of the call that covers the gene, or -1.
    """
    if (genes := sample.annotation.genes) is None:
        return None
    pairs = gene_overlaps(genes, sample.calls)
    pairs = pairs[pairs["is_sure"] | pairs["holds_gene"]]
    level = sample.calls["log2"].to_numpy(float)[pairs["call"]]
    call = np.append(pairs["call"], -1)[strongest(pairs["gene"].to_numpy(), level, len(genes))]
    calls = sample.calls.assign(kind=sample.described_calls["kind"]).reindex(call).reset_index(drop=True)
    facts = pd.DataFrame(
        {
            "kind": calls["kind"].fillna("unknown"),
            "copies": calls["copy_number"].fillna(-1),
            "share": calls["cell_fraction"].fillna(1).round(2),
            "is_measured": integrate(genes, sample.bins) > 0,
        }
    )
    which, distinct = pd.MultiIndex.from_frame(facts).factorize()
    texts = np.array([sentence(sample, *row) for row in distinct], object)
    return pd.DataFrame({"text": pd.Categorical(texts[which]), "kind": facts["kind"], "call": call})


def sentence(sample: Sample, kind: str, copies: float, share: float, is_measured: bool) -> str:
    if sample.has_failed:
        return FAILED
    if not is_measured:
        return "Not measured: no usable bin lies on it."
    if kind == "unknown":
        return "No call covers it."
    text = KINDS[kind][1].capitalize() + f", {wording.copies_text(copies)}" * (copies >= 0)
    return text + f" in {share:.0%} of {sample.cells}" * (share < CLONAL) + "."
