"""The segment stage, from files to files."""

from copystep.core.errors import UsageError
from copystep.core.io.outputs import Outputs
from copystep.core.kinds import read_junctions, read_ratios
from copystep.core.tables.writer import write_tables
from copystep.segment.segments import Segmented, segment_ratios
from copystep.segment.settings import SegmentInputs, SegmentSettings


def segmented(settings: SegmentInputs, shared: dict | None = None) -> Segmented:
    """A batch gives all its samples one `shared`, so that their joint breakpoints are found once."""
    if settings.cohort and settings.method != "joint-slm":
        raise UsageError(f"{settings.method} segments one sample; use --method joint-slm, or drop --cohort")
    ratios = read_ratios(settings.ratios, sample=settings.sample, genome=settings.genome, columns=())
    junctions = read_junctions(settings.junctions, ratios) if settings.junctions else None
    cohort = (
        read_ratios(path, sample="cohort", genome=settings.genome, columns=()) for path in settings.cohort
    )
    return segment_ratios(
        ratios, settings, junctions=junctions, cohort=cohort, shared={} if shared is None else shared
    )


def segment(settings: SegmentSettings, shared: dict | None = None) -> Segmented:
    if settings.posteriors and settings.method != "rjmcmc":
        raise UsageError(f"{settings.method} gives no posteriors; use --method rjmcmc, or drop --posteriors")
    with Outputs(settings) as outputs:
        made = segmented(settings, shared)
        write_tables(outputs, {settings.output: made.segments, settings.posteriors: made.posteriors})
    return made
