"""Results in the layout of WisecondorX's four tables, for the parsers that laboratories already have."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from copystep.call.evidence.sample import Evidence
from copystep.call.published.zscore import bin_log2, scored_runs, scored_segments
from copystep.core.foreign.spreadsheets import as_text_cell
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import genome_positions
from copystep.core.genome.runs import bin_ranges, contig_edges
from copystep.core.panels.null import Null
from copystep.core.tables.grids import typical_width


def wisecondorx_tables(evidence: Evidence, calls: pd.DataFrame, sex: str | None) -> list[Callable[[], str]]:
    """Makers of the bins, the segments, the aberrations and the statistics."""
    segments, bins = scored_segments(evidence)
    size = typical_width(evidence.ratios.frame)
    return [
        lambda: text_of(every_bin(evidence, bins, sex, size)),
        lambda: text_of(scored(segments, evidence.ratios.genome, size)),
        lambda: text_of(aberrations(evidence, calls, size)),
        lambda: statistics(evidence, segments, bins, sex, size),
    ]


def text_of(frame: pd.DataFrame) -> str:
    return frame.to_csv(sep="\t", index=False, na_rep="nan", lineterminator="\n")


def places(frame: pd.DataFrame, genome: Genome, size: int) -> pd.DataFrame:
    """1-based and inclusive. On an even grid, a contig's last bin keeps its full width."""
    names = np.array([as_text_cell(genome.common_name(contig)) for contig in genome.lengths], object)
    start, end = frame["start"].to_numpy(), frame["end"].to_numpy()
    end = np.where(start % size == 0, -(-end // size) * size, end)
    return pd.DataFrame({"chr": names[frame["chrom"].cat.codes], "start": start + 1, "end": end})


def scored(runs: pd.DataFrame, genome: Genome, size: int) -> pd.DataFrame:
    return places(runs, genome, size).assign(
        ratio=runs["log2"].to_numpy().round(4), zscore=runs["z"].to_numpy().round(4)
    )


def every_bin(evidence: Evidence, bins: pd.DataFrame, sex: str | None, size: int) -> pd.DataFrame:
    frame = evidence.ratios.frame
    ratio, z = np.full((2, len(frame)), np.nan)
    rows = np.searchsorted(genome_positions(frame, "start"), genome_positions(bins, "start"))
    ratio[rows], z[rows] = bin_log2(bins).round(4), pd.to_numeric(bins["zscore"], errors="coerce")
    table = places(frame, evidence.ratios.genome, size)
    table["id"] = table["chr"] + ":" + table["start"].astype(str) + "-" + table["end"].astype(str)
    return table.assign(ratio=ratio, zscore=z)[(table["chr"] != "Y") | (sex == "male")]


def aberrations(evidence: Evidence, calls: pd.DataFrame, size: int) -> pd.DataFrame:
    assert evidence.panel is not None
    calls, bins = calls[(calls["filter"] == "PASS") & (calls["type"] != "LOH")], evidence.bins
    log2, weight = bin_log2(bins), bins["weight"].to_numpy()
    means = [
        np.average(log2[first:after], weights=weight[first:after]) if after > first else np.nan
        for first, after in zip(*bin_ranges(bins, calls), strict=True)
    ]
    table = scored(calls.assign(log2=np.array(means, float)), evidence.ratios.genome, size)
    return table.assign(type=np.where(calls["type"] == "DUP", "gain", "loss"))


def statistics(
    evidence: Evidence, segments: pd.DataFrame, bins: pd.DataFrame, sex: str | None, size: int
) -> str:
    assert evidence.panel is not None
    edges, log2, frame = contig_edges(bins), bin_log2(bins), evidence.ratios.frame
    whole = scored_runs(bins, edges[:-1], Null(evidence.panel, bins))
    columns = {
        "chr": places(whole, evidence.ratios.genome, size)["chr"],
        "ratio.mean": whole["log2"].round(6),
        "ratio.median": [np.median(part).round(6) for part in np.split(log2, edges[1:-1])],
        "zscore": whole["z"].round(4),
    }
    variances = [log2[row.first : row.first + row.bins].var() for row in segments.itertuples()]
    abnormality = ((segments["end"] - segments["start"] + size) * segments["z"].abs()).mean() / 1e8
    closing = {
        "Gender based on --yfrac (or manually overridden by --gender)": "M" if sex == "male" else "F",
        "Number of reads": round(frame["reads"].sum()) if "reads" in frame else "nan",
        "Standard deviation of the ratios per chromosome": round(whole["log2"].std(ddof=0), 5),
        "Median segment variance per bin (doi: 10.1093/nar/gky1263)": round(pd.Series(variances).median(), 5),
        "Copy number profile abnormality (CPA) score (doi: 10.1186/s13073-020-00735-4)": round(
            abnormality, 5
        ),
    }
    return text_of(pd.DataFrame(columns)) + "".join(f"{label}: {value}\n" for label, value in closing.items())
