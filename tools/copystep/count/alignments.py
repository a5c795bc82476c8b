"""The one pass over a file of alignments."""

import contextlib
import dataclasses
from collections.abc import Generator

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.fasta import check_early
from copystep.core.genome import Genome, load_genome
from copystep.core.inflate import inflated_chunks, is_bgzf
from copystep.core.inputs import sample_name
from copystep.core.tables import Table
from copystep.core.whole_sample import region_notes
from copystep.count import grid
from copystep.count.alleles import AlleleCounter
from copystep.count.bam import BamReader
from copystep.count.grid import Spans
from copystep.count.junctions import SUPPORT_LEVELS, JunctionFinder
from copystep.count.layout import frame_of, plan_bins, read_limits, require_bins
from copystep.count.settings import CountSettings
from copystep.count.source import Source
from copystep.count.tally import Tally


def bam_content(source: Source, settings: CountSettings) -> Generator[np.ndarray, None, None]:
    if source.format == "bam" and is_bgzf(source.start):
        yield from inflated_chunks(source.path, source, settings.threads, None)
        return
    from copystep.count.htslib import converted_chunks  # spares a BAM the import of pysam

    needs_bases = source.format == "cram" and (settings.snps or settings.min_base_quality)
    if needs_bases and not settings.reference:
        cause = f"{'--snps' if settings.snps else '--min-base-quality'} needs the bases of this CRAM"
        instead = "" if settings.snps else ", or --min-base-quality 0"
        raise DataError(source.path, cause, f"give the --reference that it was written with{instead}")
    yield from converted_chunks(source, settings.threads, settings.reference if needs_bases else None)


def choose_sample(reader: BamReader, given: str | None) -> tuple[str, list[str] | None]:
    """The sample's name and, if the file holds others too, its read groups."""
    samples = reader.samples()
    if len(samples) < 2:
        return sample_name(reader.path, given, next(iter(samples), None)), None
    if given not in samples:
        cause = f"it holds {len(samples)} samples ({', '.join(map(repr, list(samples)[:10]))})"
        raise DataError(reader.path, cause, "choose one with --sample")
    return sample_name(reader.path, given, None), samples[given]


def counts_frame(
    genome: Genome, tally: Tally, size: int | None, regions: Spans | None, excluded: Spans
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The rows and their notes. Unless it was fixed, the bins were counted at the finest `size`."""
    bins, sums = tally.finish()
    notes = {}
    if regions is not None:
        inside = regions.overlaps(*bins)
        notes = region_notes(frame_of(genome, Spans(*np.array(bins)), sums), genome)
        bins, sums = bins.take(inside), {name: values[inside] for name, values in sums.items()}
    settings, finest = tally.settings, size
    if size and not (settings.bin_size or settings.breakpoints):
        size = grid.choose_size(bins, sums["reads"], size)
    if size and size != finest:
        bins, sums = grid.coarsen(bins, sums, size)
    if len(excluded.start):
        keep = ~excluded.overlaps(*bins)
        require_bins(settings, keep.sum())
        bins, sums = bins.take(keep), {name: sums.pop(name)[keep] for name in list(sums)}
    with np.errstate(invalid="ignore"):
        depth = sums.pop("bases") / (bins.end - bins.start)
        mapq = np.divide(sums.pop("mapq"), sums["reads"] + sums["ambiguous"], dtype=np.float32)
    columns = {"reads": sums["reads"], "depth": depth, "mapq": mapq, "ambiguous": sums["ambiguous"]}
    return frame_of(genome, bins, columns), notes | ({"count.bin_size": str(size)} if size else {})


def count_alignments(source: Source, settings: CountSettings) -> dict[str, Table]:
    """The tables by kind."""
    path = source.path
    with contextlib.closing(bam_content(source, settings)) as content:
        reader = BamReader(path, content)
        genome = reader.genome
        if settings.genome:
            genome.check_matches(load_genome(settings.genome), f"--genome {settings.genome}", path)
        if settings.reference:
            check_early(settings.reference, genome, path)
        sample, read_groups = choose_sample(reader, settings.sample)
        regions, excluded = read_limits(settings, genome)
        alleles = AlleleCounter(settings.snps, genome, path) if settings.snps else None
        bins, size = plan_bins(settings, genome, regions)
        surrounded = regions if settings.regions and not settings.targets else None
        if surrounded is not None:
            bins = grid.with_surroundings(path, bins, regions, genome)
        tally = Tally(bins, settings)
        del bins
        finder = JunctionFinder(path, genome, tally.unwanted)
        for data, records in reader.batches(read_groups):
            fresh = tally.add(data, records)
            finder.add(data, records)
            if alleles:
                alleles.add(data, records, fresh)
    if not tally.has_reads():
        cause = "it has no mapped, primary reads" + f" of sample {sample}" * bool(read_groups)
        raise DataError(path, cause, "check the step that aligned it")
    junctions = finder.frame(regions, excluded) if settings.junctions else None
    notes = settings.recorded()
    del notes["count.allow_missing_end"]
    if library := finder.library:
        notes["count.fragment_length"] = str(library.median)
    support = {"count.junction_support": ",".join(map(str, SUPPORT_LEVELS[finder.level]))}
    del finder
    frame, bin_notes = counts_frame(genome, tally, size, surrounded, excluded)
    notes.pop("count.bin_size", None)
    notes |= bin_notes
    counts = Table("counts", sample, genome, frame, notes, path)
    tables = {"counts": counts}
    if junctions is not None:
        tables["junctions"] = dataclasses.replace(
            counts, kind="junctions", frame=junctions, notes=notes | support
        )
    if alleles:
        tables["alleles"] = dataclasses.replace(
            counts, kind="alleles", frame=alleles.frame(regions, excluded)
        )
    return tables
