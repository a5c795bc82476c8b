"""Each gene with the exons of one transcript, numbered in the direction of transcription."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from copystep.core.annotation.names import listable, text_cells
from copystep.core.foreign.transcripts import Transcripts
from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import overlap_pairs
from copystep.core.genome.positions import MAX_POSITION, on_genome

PREDICTED = ("XM_", "XR_")  # RefSeq's models, which nobody has curated
EXON_COLUMNS = ("gene", "start", "end", "coding_start", "coding_end")

type Places = np.ndarray | pd.Series


@dataclass(frozen=True, eq=False)
class GeneModels:
    """`spans` has chrom, start, end and name, and `chosen` each one's transcript and is_reverse.

    `exons` has EXON_COLUMNS, by gene and then by place. A gene has none if the annotation gives none.
    `elsewhere` has the contig of each gene on one that the sample lacks.
    """

    spans: pd.DataFrame
    chosen: pd.DataFrame
    exons: pd.DataFrame
    elsewhere: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, spans: pd.DataFrame, transcripts: Transcripts | None, genome: Genome) -> GeneModels:
        if transcripts is None:
            chosen = pd.DataFrame({"transcript": ".", "is_reverse": False}, spans.index)
            return cls(spans, chosen, pd.DataFrame(columns=list(EXON_COLUMNS), dtype=np.int64))
        about, exons = measured(transcripts)
        best = best_of_each_gene(on_genome(about, genome), spans)
        exons = best[["gene", "owner", "coding_start", "coding_end"]].merge(exons, on="owner")
        coding = {end: exons[end].clip(exons["start"], exons["end"]) for end in EXON_COLUMNS[3:]}
        best = best.set_index("gene").reindex(spans.index)
        names = text_cells(listable(best["transcript"].fillna("")))
        chosen = {"transcript": names.mask(names == "", "."), "is_reverse": best["strand"] == "-"}
        exons = exons.assign(**coding).sort_values(["gene", "start"], ignore_index=True)
        return cls(spans, pd.DataFrame(chosen), exons[list(EXON_COLUMNS)])

    @cached_property
    def names(self) -> pd.Series:
        return text_cells(self.spans["name"].astype(str))

    @cached_property
    def edges(self) -> np.ndarray:
        """Each gene's first row of `exons`, and their number."""
        return np.searchsorted(self.exons["gene"], np.arange(len(self.spans) + 1))

    @cached_property
    def places(self) -> dict[str, np.ndarray]:
        """The exons' ends on one axis for all genes, so that a single search serves them all."""
        origin = self.exons["gene"].to_numpy() * MAX_POSITION
        return {end: origin + self.exons[end].to_numpy() for end in ("start", "end")}

    def touched(self, gene: np.ndarray, start: Places, end: Places) -> tuple[np.ndarray, np.ndarray]:
        """The first row of `exons` that each stretch of a gene touches, and the one after the last."""
        first = np.searchsorted(self.places["end"], gene * MAX_POSITION + start, "right")
        return first, np.searchsorted(self.places["start"], gene * MAX_POSITION + end)

    def held(self, gene: np.ndarray, start: Places, end: Places) -> tuple[np.ndarray, np.ndarray]:
        """The same for the exons that lie wholly in it."""
        first = np.searchsorted(self.places["start"], gene * MAX_POSITION + start)
        return first, np.searchsorted(self.places["end"], gene * MAX_POSITION + end, "right")

    def numbers(
        self, gene: np.ndarray, first: np.ndarray, after: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and highest number of those exons. In intron n, they are n + 1 and n."""
        before, behind = first - self.edges[gene], self.edges[gene + 1] - after
        lowest = 1 + np.where(self.chosen["is_reverse"].to_numpy()[gene], behind, before)
        return lowest, lowest + after - first - 1

    def count(self, gene: np.ndarray) -> np.ndarray:
        return self.edges[gene + 1] - self.edges[gene]


def measured(transcripts: Transcripts) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The transcripts whose exons can be numbered, with their spans and lengths; and the exons."""
    about, parts = transcripts
    coding, exons = (parts[parts["is_coding"] == wanted] for wanted in (True, False))
    exons = exons.iloc[np.argsort(exons["owner"].to_numpy() * MAX_POSITION + exons["start"], kind="stable")]
    exons = exons[exons[["owner", "start", "end"]].diff().ne(0).any(axis=1)]
    overlaps = (exons["owner"].diff() == 0) & (exons["start"] < exons["end"].shift())

    def extent(rows: pd.DataFrame) -> pd.DataFrame:
        by_owner = rows.assign(length=rows["end"] - rows["start"]).groupby("owner")
        return by_owner.agg({"start": "min", "end": "max", "length": "sum"})

    sizes = extent(exons).drop(index=exons["owner"][overlaps | (exons["end"] <= exons["start"])])
    sizes = sizes.join(extent(coding).add_prefix("coding_").reindex(sizes.index, fill_value=0))
    about = sizes.join(about.reset_index(drop=True)).reset_index()
    # A file that was cut to a panel's regions lacks exons, and the others' numbers would be wrong.
    is_whole = about["end"] - about["start"] >= about["stated_length"]
    return about[is_whole & about["strand"].isin(["+", "-"])], exons[["owner", "start", "end"]]


def best_of_each_gene(about: pd.DataFrame, spans: pd.DataFrame) -> pd.DataFrame:
    """Of the transcripts of its name that lie in it, the marked one, else the longest coding one."""
    rows, genes, shared = overlap_pairs(about, spans)
    codes = pd.factorize(pd.concat([listable(about["name"]), spans["name"].astype(str)]))[0]
    is_own = codes[rows] == codes[len(about) + genes]
    is_own &= shared == (about["end"] - about["start"]).to_numpy()[rows]
    own = about.iloc[rows[is_own]].assign(gene=genes[is_own])
    own = own.assign(is_predicted=own["transcript"].str.startswith(PREDICTED))
    order = {"rank": True, "is_predicted": True, "coding_length": False, "length": False, "transcript": True}
    return own.sort_values(list(order), ascending=list(order.values())).drop_duplicates("gene")
