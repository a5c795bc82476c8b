"""The one pass over a file of alignments."""

import contextlib
import dataclasses
from collections.abc import Iterator

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome import Genome, load_genome
from copystep.core.inflate import inflated_chunks
from copystep.core.inputs import CUT_OFF, sample_name
from copystep.core.tables import Table, chrom_column
from copystep.count import grid
from copystep.count.bam import BamReader
from copystep.count.grid import Spans
from copystep.count.junctions import JunctionFinder
from copystep.count.layout import read_cuts, read_spans, read_targets
from copystep.count.records import CONTIG_SPAN
from copystep.count.settings import CountSettings
from copystep.count.source import Source
from copystep.count.tally import Tally

BREAKPOINT_BIN_SIZE = 1000


def bam_content(source: Source, settings: CountSettings) -> Iterator[np.ndarray]:
    remedy = f"{CUT_OFF}, or give --allow-missing-end if you know that it is whole"
    no_end = (
        None if settings.allow_missing_end else DataError(source.path, "its end marker is missing", remedy)
    )
    return inflated_chunks(source.path, source, settings.threads, no_end)


def choose_sample(reader: BamReader, given: str | None) -> tuple[str, list[str] | None]:
    """The sample's name and, if the file holds others too, its read groups."""
    samples = reader.samples()
    if len(samples) < 2:
        return sample_name(reader.path, given, next(iter(samples), None)), None
    if given not in samples:
        cause = f"it holds {len(samples)} samples ({', '.join(map(repr, list(samples)[:10]))})"
        raise DataError(reader.path, cause, "choose one with --sample")
    return sample_name(reader.path, given, None), samples[given]


def plan_bins(settings: CountSettings, genome: Genome, regions: Spans) -> tuple[Spans, int | None]:
    """The bins to count in and, unless they are the targets, their size."""
    path = settings.alignments
    if settings.targets:
        return read_targets(settings.targets, genome, path).within(regions), None
    if settings.breakpoints:
        size = settings.bin_size or BREAKPOINT_BIN_SIZE
        return grid.tile_between(path, regions, read_cuts(settings.breakpoints, genome, path), size), size
    size = settings.bin_size or grid.finest_size(regions)
    return grid.tile(path, regions, size), size


def counts_frame(genome: Genome, bins: Spans, sums: dict[str, np.ndarray]) -> pd.DataFrame:
    with np.errstate(invalid="ignore"):
        columns = {
            "chrom": chrom_column(bins.start // CONTIG_SPAN, genome),
            "reads": sums["reads"],
            "depth": sums.pop("bases") / (bins.end - bins.start),
            "mapq": sums.pop("mapq") / (sums["reads"] + sums["ambiguous"]),
            "ambiguous": sums["ambiguous"],
        }
    for places in bins:
        places %= CONTIG_SPAN
    return pd.DataFrame({"chrom": None, "start": bins.start, "end": bins.end} | columns, copy=False)


def junctions_frame(
    genome: Genome, columns: dict[str, np.ndarray], regions: Spans, excluded: Spans
) -> pd.DataFrame:
    """The junctions with an end in the regions, and none in what is excluded."""
    ends = [columns[f"{end}chrom"] * CONTIG_SPAN + columns[f"{end}position"] for end in ("", "mate_")]
    keep = np.any([regions.overlaps(end - 1, end + 1) for end in ends], 0)
    keep &= ~np.any([excluded.overlaps(end, end + 1) for end in ends], 0)
    contigs = {name: chrom_column(columns[name], genome) for name in ("chrom", "mate_chrom")}
    return pd.DataFrame(columns | contigs)[keep]


def count_alignments(source: Source, settings: CountSettings) -> dict[str, Table]:
    """The tables by kind."""
    path = source.path
    with contextlib.closing(bam_content(source, settings)) as content:
        reader = BamReader(path, content)
        genome = reader.genome
        if settings.genome:
            genome.check_matches(load_genome(settings.genome), f"--genome {settings.genome}", path)
        sample, read_groups = choose_sample(reader, settings.sample)
        regions = (
            read_spans(settings.regions, genome, path) if settings.regions else grid.whole_genome(genome)
        )
        nothing = Spans(*np.empty((2, 0), np.int64))
        excluded = read_spans(settings.exclude, genome, path) if settings.exclude else nothing
        bins, size = plan_bins(settings, genome, regions)
        edges, is_bin = grid.cell_edges(bins)
        tally = Tally(
            edges, settings.rules, settings.min_mapq, settings.min_base_quality, settings.keep_duplicates
        )
        finder = JunctionFinder(path, genome, tally.unwanted)
        for data, records in reader.batches(read_groups):
            tally.add(data, records)
            finder.add(data, records)
    sums = {name: tally.cells[name][is_bin] for name in tally.cells.dtype.names}
    if size and not (settings.bin_size or settings.breakpoints):
        size = grid.choose_size(bins, sums["reads"], size)
        first = grid.group_starts(bins, size)
        bins = Spans(bins.start[first], np.maximum.reduceat(bins.end, first))
        sums = {name: np.add.reduceat(values, first, dtype=np.int64) for name, values in sums.items()}
    keep = ~excluded.overlaps(*bins)
    bins, sums = bins.take(keep), {name: values[keep] for name, values in sums.items()}
    notes = settings.recorded() | ({"count.bin_size": str(size)} if size else {})
    del notes["count.allow_missing_end"]
    if finder.library:
        notes["count.fragment_length"] = str(finder.library.median)
    counts = Table("counts", sample, genome, counts_frame(genome, bins, sums), notes, path)
    frame = junctions_frame(genome, finder.columns(), regions, excluded)
    return {"counts": counts, "junctions": dataclasses.replace(counts, kind="junctions", frame=frame)}
