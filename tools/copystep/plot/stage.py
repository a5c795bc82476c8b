"""The plot stage, from files to files. An output's libraries are imported only if it is asked for."""

from functools import cache

from copystep.core.errors import UsageError
from copystep.core.foreign.spreadsheets import seg_text, spreadsheet_text, tab_separated
from copystep.core.io.outputs import Outputs
from copystep.core.runtime.log import note
from copystep.plot.figures.style import UNDATED, house_style, picture
from copystep.plot.inputs import read_sample
from copystep.plot.inputs_of_cohort import read_cohort
from copystep.plot.report.cohort.links import Links
from copystep.plot.report.of_cohort import cohort_document, quality_rows
from copystep.plot.report.of_sample import sample_document, with_close_ups
from copystep.plot.settings import PlotInputs, PlotSettings
from copystep.plot.shown.members import gene_matrix
from copystep.plot.shown.sample import is_off_diploid
from copystep.plot.views import COHORT_VIEWS, SAMPLE_VIEWS, cohort_figure, sample_figure
from copystep.plot.words.findings import found_in


def plot(settings: PlotSettings) -> None:
    if not any(settings.files("output")):
        raise UsageError("there is nothing to write; give -o for a figure or --report for a page")
    form, cohort = figure_format(settings), is_cohort(settings)
    with Outputs(settings) as outputs, house_style():
        if not cohort and (settings.output or settings.report or settings.pdf_report):
            write_sample(outputs, settings, form)
        if cohort or settings.quality_table or settings.cohort_seg or settings.gene_matrix:
            write_cohort(outputs, settings, form, with_pictures=cohort)


def is_cohort(settings: PlotInputs) -> bool:
    several = (
        max(
            map(
                len,
                (settings.ratios, settings.segments, settings.calls, settings.summary, settings.copy_number),
            )
        )
        > 1
    )
    cohort = several or not settings.ratios or settings.view in COHORT_VIEWS or bool(settings.family_table)
    if cohort and (
        settings.view in SAMPLE_VIEWS
        or settings.junctions
        or settings.alleles
        or settings.control_alleles
        or settings.chromosomes
        or settings.gene_table
        or settings.exons
        or settings.sample
    ):
        raise UsageError(
            "--sample, --junctions, --chromosomes, --gene-table, --exons, allele counts and the profile and "
            "polar views take one sample only, and need its ratios before the options"
        )
    return cohort


def figure_format(settings: PlotSettings) -> str:
    suffix = settings.output.suffix.lower()[1:] if settings.output else ""
    if suffix in ("jpg", "jpeg", "tif", "tiff", "eps", "gif", "html") and not settings.figure_format:
        raise UsageError(f"a figure cannot be {suffix}; name it .png, .svg or .pdf, or use --report for HTML")
    return settings.figure_format or (suffix if suffix in UNDATED else "png")


def write_sample(outputs: Outputs, settings: PlotSettings, form: str) -> None:
    sample = read_sample(settings, for_report=bool(settings.report or settings.pdf_report))

    @cache
    def drawn(view: str, locus: str | None, form: str, width: float, dpi: int) -> bytes:
        return picture(sample_figure(sample, view, locus, width), form, dpi)

    if settings.output:
        view = settings.view or "profile"
        outputs.write(settings.output, drawn(view, settings.locus, form, settings.figure_width, settings.dpi))
    if settings.report or settings.pdf_report:
        overview = drawn("profile", None, "png", PlotSettings.figure_width, PlotSettings.dpi)
        found = found_in(sample)
        document = sample_document(sample, found, overview)
    if settings.report:
        from copystep.plot.pages.view_data import sample_page

        outputs.write(settings.report, sample_page(document, sample, found.genes))
    if settings.pdf_report:
        from copystep.plot.report.pdf import as_pdf

        outputs.write(settings.pdf_report, as_pdf(with_close_ups(document, sample)))


def write_cohort(outputs: Outputs, settings: PlotSettings, form: str, with_pictures: bool) -> None:
    check_needs(settings)
    cohort = read_cohort(settings, with_pictures and bool(settings.report or settings.pdf_report))
    members, genes, links = cohort.members, cohort.annotation.genes, Links(settings.link_reports)
    profiles = [member.profile for member in members]
    unsegmented = [profile.sample for profile in profiles if profile.kind != "segments"]
    if unsegmented and (settings.cohort_seg or settings.gene_matrix):
        raise UsageError(f"--cohort-seg and --gene-matrix need --segments, and {unsegmented[0]} has none")
    if settings.cohort_seg:
        outputs.write(settings.cohort_seg, seg_text(profiles, settings.seg_without_chr))
    if settings.gene_matrix:
        outputs.write(settings.gene_matrix, tab_separated(gene_matrix(members, genes, settings.gene_values)))
    if settings.quality_table:
        outputs.write(settings.quality_table, spreadsheet_text(quality_rows(members)))
    if not with_pictures:
        return
    if not settings.copy_number and (odd := [one.name for one in members if is_off_diploid(one.summary)]):
        note(f"{odd[0]} is far from diploid; give --copy-number to show gains and losses against its ploidy")

    @cache
    def drawn(view: str, form: str) -> bytes:
        return picture(cohort_figure(cohort, view, settings.locus, settings.figure_width), form, settings.dpi)

    if settings.output:
        outputs.write(settings.output, drawn(settings.view or "heatmap", form))
    if settings.report or settings.pdf_report:
        document = cohort_document(cohort, drawn("heatmap", "png"), links)
    if settings.report:
        from copystep.plot.pages.cohort_data import cohort_page

        outputs.write(settings.report, cohort_page(document, cohort, links))
    if settings.pdf_report:
        from copystep.plot.report.pdf import as_pdf

        outputs.write(settings.pdf_report, as_pdf(document))


def check_needs(settings: PlotSettings) -> None:
    if settings.quality_table and not settings.summary:
        raise UsageError("--quality-table needs --summary")
    if settings.gene_matrix and not settings.genes:
        raise UsageError("--gene-matrix needs --genes")
    if (
        settings.gene_matrix
        and settings.gene_values == "copy-number"
        and not (settings.calls and settings.summary)
    ):
        raise UsageError("--gene-values copy-number needs --calls and --summary")
    if settings.gene_matrix and settings.gene_values == "state" and not settings.copy_number:
        raise UsageError("--gene-values state needs the --copy-number tables of tumors")
