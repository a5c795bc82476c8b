"""The normalize stage, from files to files."""

import dataclasses

from copystep.core.command import note
from copystep.core.errors import DataError
from copystep.core.fasta import base_composition
from copystep.core.intervals import covered_share, read_bed
from copystep.core.kinds import read_counts
from copystep.core.outputs import Outputs
from copystep.core.tables import Table, write_table
from copystep.core.tracks import read_share_track
from copystep.normalize.control import on_one_grid
from copystep.normalize.ratios import normalize_counts
from copystep.normalize.settings import NormalizeSettings


def normalize(settings: NormalizeSettings) -> None:
    with Outputs(settings) as outputs:
        counts = read_counts(settings.counts, sample=settings.sample, genome=settings.genome)
        counts = within_regions(counts, settings)
        control = None
        if settings.control:
            control = read_counts(settings.control, sample="control", genome=settings.genome)
            counts, control = on_one_grid(counts, within_regions(control, settings))
        counts = with_sequence_facts(counts, settings)
        excluded = read_bed(settings.exclude, counts.genome, counts.source) if settings.exclude else None
        ratios = normalize_counts(counts, settings, control, excluded)
        write_table(outputs, settings.output, ratios)
    if "gc" not in counts.frame:
        note(f"{counts.sample}: GC bias is uncorrected; give --reference or --gc")


def within_regions(counts: Table, settings: NormalizeSettings) -> Table:
    if settings.regions is None:
        return counts
    inside = covered_share(counts.frame, read_bed(settings.regions, counts.genome, counts.source)) >= 1
    if not inside.any():
        raise DataError(settings.regions, f"it holds no whole bin of {counts.source}", "give wider regions")
    return dataclasses.replace(counts, frame=counts.frame[inside].reset_index(drop=True))


def with_sequence_facts(counts: Table, settings: NormalizeSettings) -> Table:
    """Add GC and mappability from the options, and drop those columns if they are empty."""
    empty = [name for name in counts.frame.columns[3:] if counts.frame[name].isna().all()]
    frame = counts.frame.drop(columns=[name for name in empty if name not in ("reads", "depth")])
    if settings.gc:
        frame = frame.assign(gc=read_share_track(settings.gc, "gc", counts))
    elif settings.reference and "gc" not in frame:
        gc, unknown = base_composition(settings.reference, counts, settings.threads)
        frame = frame.assign(gc=gc, n_fraction=unknown)
    if settings.mappability:
        frame = frame.assign(mappability=read_share_track(settings.mappability, "mappability", counts))
    return dataclasses.replace(counts, frame=frame)
