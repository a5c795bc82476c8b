"""The plot stage, from tables to a figure."""

import pandas as pd
from matplotlib.figure import Figure

from copystep.plot.figures.heatmap import frequency_figure, heatmap_figure
from copystep.plot.figures.polar import polar_figure
from copystep.plot.figures.profile import profile_figure
from copystep.plot.shown.axis import genome_axis, locus_axis
from copystep.plot.shown.cohort import Member
from copystep.plot.shown.sample import Sample

SAMPLE_VIEWS = {"profile": profile_figure, "polar": polar_figure}
COHORT_VIEWS = {"heatmap": heatmap_figure, "frequency": frequency_figure}


def sample_figure(sample: Sample, view: str | None, locus: str | None, width: float) -> Figure:
    axis = locus_axis(locus, sample.ratios.genome, sample.annotation.genes) if locus else sample.axis
    return SAMPLE_VIEWS[view or "profile"](sample, axis, width)


def cohort_figure(
    members: list[Member], genes: pd.DataFrame | None, view: str | None, locus: str | None, width: float
) -> Figure:
    axis = genome_axis(members[0].profile.genome, *(member.extent for member in members))
    return COHORT_VIEWS[view or "heatmap"](
        members, locus_axis(locus, axis.genome, genes) if locus else axis, width
    )
