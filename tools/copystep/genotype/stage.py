"""The genotype stage, from files to files."""

from dataclasses import replace
from pathlib import Path

from copystep.core.annotation.describe import describe_calls
from copystep.core.annotation.features import read_annotation
from copystep.core.errors import UsageError
from copystep.core.foreign.pedigree import read_pedigree
from copystep.core.foreign.spreadsheets import spreadsheet_text
from copystep.core.foreign.vcf import reference_bases
from copystep.core.genome.off_target import OFF_TARGET
from copystep.core.io.outputs import Outputs
from copystep.core.kinds import read_ratios
from copystep.core.options.shared import AnnotationOptions
from copystep.core.tables.table import Table
from copystep.genotype.cohort import genotype_cohort, measure_all
from copystep.genotype.depths import BIN_COLUMNS
from copystep.genotype.inputs import batch_calls, check_same_genome, read_members, read_sites, shared_genome
from copystep.genotype.result import Genotyped
from copystep.genotype.settings import GenotypeInputs, GenotypeSettings
from copystep.genotype.sites import merge_calls
from copystep.genotype.vcf import vcf_lines


def genotyped(settings: GenotypeInputs) -> Genotyped:
    settings.check_together()
    names = settings.names_of(settings.ratios)
    pedigree = read_pedigree(settings.pedigree) if settings.pedigree else None
    members = read_members(settings.calls)
    if pedigree and members:
        pedigree.check_names([*members])

    def ratios_in(path: Path) -> Table:
        return read_ratios(path, sample=names.get(path), genome=settings.genome, columns=BIN_COLUMNS)

    first = ratios_in(settings.ratios[0])  # it gives the genome, and may be a pipe, so it is read once
    ahead, places = (
        {settings.ratios[0]: first},
        first.holding(first.frame.filter(["chrom", "start", "end", OFF_TARGET])),
    )

    def read(path: Path) -> Table:
        check_same_genome(ratios := ahead.pop(path, None) or ratios_in(path), places)
        return ratios

    genome = shared_genome(first, (member.calls for member in members.values()))
    main = Table("sites", "", genome, first.frame.iloc[:0], source=first.source)
    annotation = read_annotation(AnnotationOptions.among(settings), replace(first, genome=genome))
    calls = batch_calls(members, genome)
    if settings.genotype:
        sites = read_sites(settings.genotype, main)
    else:
        sites, calls["site"] = merge_calls(calls, genome)
    del first
    sites_table = main.holding(describe_calls(sites, annotation, genome))
    bases = reference_bases(sites_table, settings.reference)
    samples, cells = measure_all(settings.ratios, read, members, calls, sites_table, settings.threads)
    cohort = genotype_cohort(sites_table, samples, cells, calls, pedigree, settings.threads)
    return Genotyped(cohort, annotation, bases)


def genotype(settings: GenotypeSettings) -> Genotyped:
    if settings.family_table and not settings.pedigree:
        raise UsageError("--family-table needs --pedigree")
    with Outputs(settings) as outputs:
        made = genotyped(settings)
        with outputs.open(settings.output) as file:
            for line in vcf_lines(made.cohort, made.bases, settings.vcf_version):
                file.write(f"{line}\n".encode())
        if settings.family_table:
            outputs.write(settings.family_table, spreadsheet_text(made.families))
    return made
