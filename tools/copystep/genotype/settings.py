from pathlib import Path

from copystep.core.errors import UsageError
from copystep.core.options import shared
from copystep.core.options.declaration import REQUIRED, file_in, file_out, main_input


class GenotypeInputs(
    shared.ThreadsOption,
    shared.AnnotationOptions,
    shared.GenomeOption,
    shared.ReferenceOption,
    shared.PedigreeInput,
    shared.SamplesOption,
):
    stage = "genotype"

    ratios: tuple[Path, ...] = main_input("ratios", "Ratios", "The ratios of each sample.")
    calls: tuple[Path, ...] = file_in(
        "vcf",
        "Calls",
        "The calls of each sample, matched by the sample name inside. The VCF is best, since the BED lacks "
        "the sites at which a panel's controls vary too.",
        (),
    )
    genotype: Path | None = file_in(
        "sites",
        "Sites to genotype",
        "Give every sample's copy number at these sites, as BED or VCF. Default: at the batch's calls.",
    )

    def check_together(self) -> None:
        if not (self.calls or self.genotype):
            raise UsageError("there are no sites to genotype; give --calls, --genotype or both")


class GenotypeSettings(GenotypeInputs, shared.VcfOption):
    output: Path = file_out(
        "genotypes", "Genotypes", "A VCF with a row for each site and a column for each sample.", REQUIRED
    )
    family_table: Path | None = file_out(
        "table",
        "Family table",
        "Each child's variants, with the parents' copies and whom it is from. It needs the pedigree.",
    )
