"""The plot stage, from files to files."""

from copystep.core.errors import UsageError
from copystep.core.outputs import Outputs
from copystep.plot.axis import locus_axis
from copystep.plot.polar import polar_figure
from copystep.plot.profile import profile_figure
from copystep.plot.report import sample_report
from copystep.plot.sample import read_sample
from copystep.plot.settings import PlotSettings
from copystep.plot.style import UNDATED, house_style, picture

SAMPLE_VIEWS = {"profile": profile_figure, "polar": polar_figure}


def plot(settings: PlotSettings) -> None:
    if not any(settings.files("output")):
        raise UsageError("there is nothing to write; give -o for a figure or --report for a page")
    form = figure_format(settings)
    several = any(
        len(paths) > 1 for paths in (settings.ratios, settings.segments, settings.calls, settings.summary)
    )
    cohort = several or settings.cohort or settings.view not in (None, *SAMPLE_VIEWS)
    if cohort and (
        settings.view in SAMPLE_VIEWS or settings.junctions or settings.alleles or settings.sample
    ):
        raise UsageError(
            "--sample, --junctions, --alleles and the profile and polar views take one sample only"
        )
    with Outputs(settings) as outputs, house_style():
        if not cohort and (settings.output or settings.report):
            plot_sample(outputs, settings, form)
        if cohort or settings.quality_table or settings.cohort_seg or settings.gene_matrix:
            from copystep.plot.cohort_outputs import write_cohort

            write_cohort(outputs, settings, form, with_pictures=cohort)


def figure_format(settings: PlotSettings) -> str:
    suffix = settings.output.suffix.lower()[1:] if settings.output else ""
    if suffix in ("jpg", "jpeg", "tif", "tiff", "eps", "gif", "html") and not settings.figure_format:
        raise UsageError(f"a figure cannot be {suffix}; name it .png, .svg or .pdf, or use --report for HTML")
    return settings.figure_format or (suffix if suffix in UNDATED else "png")


def plot_sample(outputs: Outputs, settings: PlotSettings, form: str) -> None:
    sample = read_sample(settings)
    axis = sample.axis
    if settings.locus:
        axis = locus_axis(settings.locus, sample.ratios.genome, sample.annotation.genes)
    view, overview = settings.view or "profile", None
    if settings.output:
        data = picture(SAMPLE_VIEWS[view](sample, axis, settings.figure_width), form, settings.dpi)
        with outputs.open(settings.output) as file:
            file.write(data)
        drawn = (view, form, settings.locus, settings.figure_width, settings.dpi)
        overview = (
            data if drawn == ("profile", "png", None, PlotSettings.figure_width, PlotSettings.dpi) else None
        )
    if settings.report:
        overview = overview or picture(
            profile_figure(sample, sample.axis, PlotSettings.figure_width), "png", PlotSettings.dpi
        )
        outputs.write_text(settings.report, sample_report(sample, overview))
