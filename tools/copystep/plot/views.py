"""The plot stage, from tables to a figure."""

from matplotlib.figure import Figure

from copystep.plot.figures.heatmap import frequency_figure, heatmap_figure
from copystep.plot.figures.polar import polar_figure
from copystep.plot.figures.profile import profile_figure
from copystep.plot.shown.axis import locus_axis
from copystep.plot.shown.cohort import Cohort
from copystep.plot.shown.sample import Sample

SAMPLE_VIEWS = {"profile": profile_figure, "polar": polar_figure}
COHORT_VIEWS = {"heatmap": heatmap_figure, "frequency": frequency_figure}


def sample_figure(sample: Sample, view: str | None, locus: str | None, width: float) -> Figure:
    axis = locus_axis(locus, sample.ratios.genome, sample.annotation.genes) if locus else sample.axis
    return SAMPLE_VIEWS[view or "profile"](sample, axis, width)


def cohort_figure(cohort: Cohort, view: str | None, locus: str | None, width: float) -> Figure:
    axis = locus_axis(locus, cohort.axis.genome, cohort.annotation.genes) if locus else cohort.axis
    return COHORT_VIEWS[view or "heatmap"](cohort, axis, width)
