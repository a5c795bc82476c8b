"""The normalize stage, from files to files."""

from functools import partial

from copystep.core.annotation.names import names_in, with_names, without_names
from copystep.core.errors import DataError, UsageError
from copystep.core.foreign.bed import read_bed
from copystep.core.foreign.fasta import base_composition
from copystep.core.foreign.pedigree import read_pedigree
from copystep.core.foreign.tracks import read_share_track
from copystep.core.io.outputs import Outputs
from copystep.core.kinds import read_counts
from copystep.core.panels.batch import to_normalize
from copystep.core.panels.file import read_panel
from copystep.core.panels.grid import on_same_genome
from copystep.core.tables.facts import Facts
from copystep.core.tables.grids import without_empty_columns, without_unlike_targets
from copystep.core.tables.table import Table
from copystep.core.tables.writer import write_table
from copystep.normalize.ratios import normalize_counts
from copystep.normalize.settings import NormalizeInputs, NormalizeSettings


def normalized(settings: NormalizeInputs) -> Table:
    if settings.panel and settings.control:
        raise UsageError("--control and --panel each give the expected depth; give one of them")
    if settings.recipe == "wisecondorx" and not settings.panel:
        raise UsageError("--recipe wisecondorx needs --panel; build one from controls with copystep panel")
    counts = read_counts(settings.counts, sample=settings.sample, genome=settings.genome, names=True)
    counts, names = without_names(counts), names_in(counts.frame)
    if settings.pedigree:
        settings = settings.but(sex=read_pedigree(settings.pedigree).sex_of(counts.sample, settings.sex))
    control = (
        read_counts(settings.control, sample="control", genome=settings.genome) if settings.control else None
    )
    if panel := read_panel(settings.panel) if settings.panel else None:
        if settings.recipe == "wisecondorx" and panel.grid.facts.panel_method != "wisecondorx":
            cause = "it was not built with --recipe wisecondorx"
            raise DataError(panel.grid.source, cause, "give copystep panel the same recipe")
        panel, member = to_normalize(panel, counts)
        counts = on_same_genome(counts, panel.grid).knowing(Facts(batch_member=member))
    if other := panel.grid if panel else control:
        counts = without_unlike_targets(counts, other)
    regions, excluded = (
        read_bed(path, counts.genome, counts.source) if path else None
        for path in (settings.regions, settings.exclude)
    )
    ratios = normalize_counts(
        counts, settings, panel or control, regions, excluded, partial(with_sequence, settings)
    )
    return with_names(ratios, names)


def normalize(settings: NormalizeSettings) -> Table:
    with Outputs(settings) as outputs:
        write_table(outputs, settings.output, ratios := normalized(settings))
    return ratios


def with_sequence(settings: NormalizeInputs, counts: Table) -> Table:
    """Add GC and mappability from the options, and drop those columns if they are empty."""
    frame = without_empty_columns(counts, but=("reads", "depth")).frame
    if settings.gc:
        frame = frame.assign(gc=read_share_track(settings.gc, "gc", counts))
    elif settings.reference and "gc" not in frame:
        gc, unknown = base_composition(settings.reference, counts)
        frame = frame.assign(gc=gc, n_fraction=unknown)
    if settings.mappability:
        frame = frame.assign(mappability=read_share_track(settings.mappability, "mappability", counts))
    return counts.holding(frame)
