from pathlib import Path

from copystep.core.options import shared
from copystep.core.options.declaration import file_in, file_out, main_input, option


class PlotInputs(
    shared.ControlAllelesInput,
    shared.GenomeOption,
    shared.SampleOption,
    shared.AnnotationOptions,
    shared.JunctionsInput,
    shared.PedigreeInput,
    shared.SamplesOption,
):
    stage = "plot"

    ratios: tuple[Path, ...] = main_input(
        "ratios",
        "Ratios",
        "The ratios of one sample or of several. Segments given without ratios are drawn as a cohort, "
        "whose report then cannot tell where each sample was masked.",
        (),
    )
    segments: tuple[Path, ...] = file_in(
        "segments",
        "Segments",
        "The segments of each sample. Files are matched by the sample name inside them, in any order.",
        (),
    )
    calls: tuple[Path, ...] = file_in("calls", "Calls", "The calls of each sample, as BED.", ())
    summary: tuple[Path, ...] = file_in("summary", "Summary", "The JSON summary of each sample.", ())
    copy_number: tuple[Path, ...] = file_in(
        "copy_number",
        "Copy number table",
        "That of each tumor. With it, gains and losses are shown against the tumor's own ploidy.",
        (),
    )
    chromosomes: Path | None = file_in(
        "chromosomes",
        "Chromosome table",
        "That of one sample, so that its report names chromosomes and arms.",
    )
    gene_table: Path | None = file_in(
        "table", "Gene table", "That of one sample, so that its report gives each gene's copies."
    )
    exons: Path | None = file_in(
        "table", "Exon table", "That of one exome or gene panel, so that its report says what was not judged."
    )
    watch: Path | None = file_in(
        "bed",
        "Genes and regions to watch",
        "Your own list, with a gene, band, region or BED row on each line. "
        "The report puts their changes first, and says of each what was found.",
    )
    family_table: Path | None = file_in(
        "table", "Family table", "That of the genotype stage, for the inheritance in a cohort's families."
    )
    alleles: Path | None = file_in(
        "alleles", "Allele counts", "One sample's reads of each allele at SNP sites."
    )
    view: str | None = option(
        None,
        "Kind of figure",
        "What the figure shows. Default: profile for one sample, heatmap for a cohort.",
        choices={
            "profile": "one sample's depth, segments and calls",
            "polar": "one sample's segments on a circle, as in CIRCNV",
            "heatmap": "a row for each sample, below the frequencies",
            "frequency": "the share of samples with a gain or a loss",
        },
    )
    locus: str | None = option(
        None,
        "Locus to draw",
        "A chromosome, a region such as chr7:54,000,000-56,000,000, or a gene. Default: the whole genome.",
    )
    figure_width: float = option(12.0, "Figure width", "In inches.", between=(5, 40), advanced=True)
    dpi: int = option(150, "Figure resolution", "In dots per inch.", between=(50, 600), advanced=True)


class PlotSettings(PlotInputs, shared.SegOption):
    output: Path | None = file_out("figure", "Figure", "The figure.")
    report: Path | None = file_out(
        "report", "Interactive report", "One self-contained HTML page, of the sample or the cohort."
    )
    pdf_report: Path | None = file_out(
        "pdf",
        "Report as PDF",
        "The same report for paper and for Galaxy's viewer, with close-ups of the leading calls.",
    )
    quality_table: Path | None = file_out(
        "table",
        "Cohort quality table",
        "One row for each sample, with outliers marked. It needs the summaries.",
    )
    cohort_seg: Path | None = file_out(
        "seg", "Cohort segments as SEG", "The segments of all samples in one file."
    )
    gene_matrix: Path | None = file_out(
        "table",
        "Gene-by-sample matrix",
        "One row for each gene and one column for each sample. It needs genes and segments.",
    )
    link_reports: str | None = option(
        None,
        "Links to the samples' reports",
        "Where a cohort's page, saved as cohort/report.html, finds each sample's. Default: it has no links.",
        choices={"run": "S.report.html, as in copystep run", "nextflow": "samples/S/S.report.html"},
        advanced=True,
    )
    figure_format: str | None = option(
        None,
        "Figure format",
        "Default: from the suffix of the figure's name, else PNG.",
        choices={"png": "a picture", "svg": "editable vectors", "pdf": "vectors for print"},
    )
    gene_values: str = option(
        "log2",
        "Values of the gene matrix",
        "What each cell of the gene-by-sample matrix holds.",
        choices={
            "log2": "the mean log2 ratio of the gene's segments",
            "copy-number": "the whole number of copies, which needs the calls and summaries",
            "state": "a tumor's gain or loss against its ploidy, which needs the copy number tables",
        },
        advanced=True,
    )
