"""One horizontal axis for any stretch of a genome."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from copystep.core.errors import UsageError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import chrom_column
from copystep.plot.shown.thinning import divide_evenly

REGION = re.compile(r"(.+):\s*(\d[\d,]*)\s*[-–]\s*(\d[\d,]*)")
SMALLEST_GENE_MARGIN = 5_000
BINS_AROUND_CALL = 20


@dataclass(frozen=True)
class Axis:
    """`spans` (chrom, start, end; at most one for a contig) lie end to end, starting at zero."""

    genome: Genome
    spans: pd.DataFrame
    title: str = ""

    @cached_property
    def edges(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self.spans["end"] - self.spans["start"])])

    @property
    def length(self) -> int:
        return int(self.edges[-1])

    @property
    def contig(self) -> str | None:
        """The contig, if only one is shown."""
        return self.spans["chrom"].iloc[0] if len(self.spans) == 1 else None

    @cached_property
    def by_contig(self) -> np.ndarray:
        """Rows of first position, last position and shift onto the axis. All zero for a contig not shown."""
        table = np.zeros((3, len(self.genome.lengths)), np.int64)
        start = self.spans["start"].to_numpy()
        table[:, self.spans["chrom"].cat.codes] = start, self.spans["end"], self.edges[:-1] - start
        return table

    def place(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows that are in view, with their ends on the axis as `left` and `right`."""
        if self.contig and len(self.genome.lengths) > 1:
            frame = frame[frame["chrom"] == self.contig]
        low, high, shift = (row[frame["chrom"].cat.codes.to_numpy()] for row in self.by_contig)
        left = np.maximum(frame["start"].to_numpy(), low) + shift
        right = np.minimum(frame["end"].to_numpy(), high) + shift
        placed = frame.assign(left=left, right=right)
        return placed if (right > left).all() else placed[right > left]

    def locate(self, chrom: pd.Series, position: pd.Series) -> pd.Series:
        """Where points lie on the axis. NaN for those out of view."""
        low, high, shift = self.by_contig[:, chrom.cat.codes.to_numpy()]
        return (position + shift).where((position >= low) & (position <= high) & (high > 0))

    def columns(self, count: int) -> pd.DataFrame:
        """The axis cut into about `count` even intervals of the genome, none across two contigs."""
        sizes = np.diff(self.edges)
        parts = np.maximum(np.round(sizes * count / self.length), 1).astype(np.int64)
        cuts = np.unique(np.append(divide_evenly(self.edges[:-1], sizes, parts), self.length))
        span = np.searchsorted(self.edges, cuts[:-1], "right") - 1
        shift = (self.edges[:-1] - self.spans["start"].to_numpy())[span]
        chrom = self.spans["chrom"].array.take(span)
        left, right = cuts[:-1], cuts[1:]
        return pd.DataFrame(
            {"chrom": chrom, "start": left - shift, "end": right - shift, "left": left, "right": right}
        )


def genome_axis(genome: Genome, *frames: pd.DataFrame) -> Axis:
    """The contigs that have rows. One that is mostly without is cut down to the part that has."""
    data = pd.concat([frame[["chrom", "start", "end"]] for frame in frames])
    spans = data.groupby("chrom", observed=True).agg(start=("start", "min"), end=("end", "max")).reset_index()
    length = np.array(list(genome.lengths.values()))[spans["chrom"].cat.codes]
    whole = 3 * (spans["end"] - spans["start"]) > length
    return Axis(
        genome,
        spans.assign(
            start=np.where(whole, 0, spans["start"]), end=np.maximum(spans["end"], np.where(whole, length, 0))
        ),
    )


def surroundings(whole: Axis, call: pd.Series, bin_size: float) -> Axis:
    """A call with room on either side, as the report's view shows a chosen one."""
    span = whole.spans[whole.spans["chrom"] == call["chrom"]]
    margin = int(max(call["end"] - call["start"], BINS_AROUND_CALL * bin_size))
    start = span["start"].clip(lower=call["start"] - margin)
    end = span["end"].clip(upper=call["end"] + margin)
    return Axis(whole.genome, span.assign(start=start, end=end))


def locus_axis(locus: str, genome: Genome, genes: pd.DataFrame | None) -> Axis:
    """A contig, a 1-based region such as chr7:1,000-2,000, or a gene with its surroundings."""
    locus, title = locus.strip(), ""
    region = REGION.fullmatch(locus)
    if contig := genome.find(locus):
        start, end = 0, genome.lengths[contig]
    elif region and (contig := genome.find(region[1])):
        start, end = max(int(region[2].replace(",", "")) - 1, 0), int(region[3].replace(",", ""))
    elif genes is not None and len(found := genes[genes["name"].str.lower() == locus.lower()]):
        if len(found) > 1 and set(found["chrom"]) != {genome.find("X"), genome.find("Y")}:
            places = ", ".join(f"{row.chrom}:{row.start + 1}-{row.end}" for row in found[:3].itertuples())
            raise UsageError(f"{len(found)} genes are named {locus}, such as {places}; give --locus a region")
        contig, start, end, title = found.iloc[0][["chrom", "start", "end", "name"]]
        margin = max(2 * (end - start), SMALLEST_GENE_MARGIN)
        start, end = max(start - margin, 0), end + margin
    else:
        remedy = "check its spelling" if genes is not None else "to draw a gene, give --genes"
        raise UsageError(f"--locus {locus!r} is not a contig, region or gene of this genome; {remedy}")
    assert contig is not None
    end = min(end, genome.lengths[contig])
    if start >= end:
        raise UsageError(f"--locus {locus!r} is empty; {contig} runs from 1 to {genome.lengths[contig]:,}")
    chrom = chrom_column(np.array([list(genome.lengths).index(contig)]), genome)
    return Axis(genome, pd.DataFrame({"chrom": chrom, "start": [start], "end": [end]}), title)
