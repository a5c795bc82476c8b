"""The call stage, from files to files."""

from copystep.call.calls import Called, call_segments
from copystep.call.evidence.sample import BIN_COLUMNS
from copystep.call.output.exports import multiqc_content
from copystep.call.output.vcf import vcf_text
from copystep.call.output.wisecondorx_tables import wisecondorx_tables
from copystep.call.plasma.profile import read_profile
from copystep.call.prenatal.syndromes import read_listed
from copystep.call.settings import CallInputs, CallSettings
from copystep.core.annotation.features import read_annotation
from copystep.core.annotation.names import TARGET_NAMES
from copystep.core.errors import UsageError
from copystep.core.foreign.pedigree import read_pedigree
from copystep.core.foreign.spreadsheets import seg_text
from copystep.core.foreign.vcf import reference_bases
from copystep.core.io.outputs import Outputs
from copystep.core.kinds import read_alleles, read_junctions, read_posteriors, read_ratios, read_segments
from copystep.core.options.shared import AnnotationOptions
from copystep.core.panels.batch import to_call
from copystep.core.panels.file import read_panel
from copystep.core.tables.writer import format_rows, write_table


def called(settings: CallInputs, columns: tuple[str, ...] = BIN_COLUMNS) -> Called:
    settings.check_together()
    columns += TARGET_NAMES * (not settings.genes)
    ratios = read_ratios(settings.ratios, sample=settings.sample, genome=settings.genome, columns=columns)
    if settings.pedigree and settings.assay != "nipt":
        settings = settings.but(sex=read_pedigree(settings.pedigree).sex_of(ratios.sample, settings.sex))
    segments = read_segments(settings.segments, ratios)
    ratios = ratios.knowing(segments.facts)
    posteriors = settings.method == "bayes-factor" and settings.posteriors
    return call_segments(
        ratios,
        segments,
        settings,
        read_annotation(AnnotationOptions.among(settings), ratios),
        read_junctions(settings.junctions, ratios) if settings.junctions else None,
        read_alleles(settings.alleles, settings.control_alleles, ratios),
        to_call(read_panel(settings.panel), ratios.facts.batch_member) if settings.panel else None,
        read_posteriors(posteriors, ratios) if posteriors else None,
        read_profile(settings.tumor_profile, ratios) if settings.tumor_profile else None,
        read_listed(settings.microdeletions, ratios) if settings.microdeletions else None,
    )


def call(settings: CallSettings) -> Called:
    tables = [
        getattr(settings, f"wisecondorx_{name}") for name in ("bins", "segments", "aberrations", "statistics")
    ]
    if any(tables) and not settings.panel:
        raise UsageError("a WisecondorX table needs --panel; build one from controls with copystep panel")
    with Outputs(settings) as outputs:
        made = called(settings, (*BIN_COLUMNS, "zscore") if settings.wisecondorx_bins else BIN_COLUMNS)
        calls, summary = made.all_calls, made.summary
        write_table(outputs, settings.output, made.calls)
        if settings.gene_table:
            write_table(outputs, settings.gene_table, made.genes)
        if settings.exons:
            write_table(outputs, settings.exons, made.exons)
        if settings.copy_number:
            write_table(outputs, settings.copy_number, made.copy_number)
        if settings.chromosomes:
            write_table(outputs, settings.chromosomes, made.chromosomes)
        if settings.vcf:
            bases = reference_bases(calls, settings.reference)
            outputs.write(settings.vcf, vcf_text(calls, bases, summary, settings.vcf_version))
        if settings.seg:
            outputs.write(settings.seg, seg_text([made.segments], settings.seg_without_chr))
        if settings.bedgraph:
            rows = made.evidence.ratios.frame[["chrom", "start", "end", "log2"]].dropna()
            outputs.write(settings.bedgraph, bytes(format_rows(rows)))
        if settings.multiqc:
            outputs.write_json(settings.multiqc, multiqc_content(calls.sample, summary))
        if any(tables):
            for path, text in zip(
                tables, wisecondorx_tables(made.evidence, calls.frame, summary["sex"]), strict=True
            ):
                if path:
                    outputs.write(path, text())
        if settings.summary:
            outputs.write_json(settings.summary, summary)
    return made
