"""Options for the forms in which calls are handed to other programs."""

from pathlib import Path

from copystep.core.annotation_options import AnnotationOptions, SegOption
from copystep.core.options import option


class ExportOptions(SegOption, AnnotationOptions):
    vcf: Path | None = option(
        None, "Calls as VCF", "All calls, with the filtered ones.", role="output", holds="vcf"
    )
    seg: Path | None = option(
        None, "Segments as SEG", "All segments, for IGV and GISTIC.", role="output", holds="seg"
    )
    bedgraph: Path | None = option(
        None, "Ratios as bedGraph", "The log2 ratio of each bin, for IGV.", role="output", holds="bedgraph"
    )
    multiqc: Path | None = option(
        None,
        "MultiQC summary",
        "The sample's row of a MultiQC table. MultiQC finds it if its name ends in _mqc.json.",
        role="output",
        holds="json",
    )
    gene_table: Path | None = option(
        None, "Gene table", "The copy number of each gene. It needs genes.", role="output", holds="table"
    )
    vcf_version: str = option(
        "4.2",
        "VCF version",
        "The version of the VCF specification to follow.",
        choices={"4.2": "read by every program", "4.4": "refused by older IGV"},
        advanced=True,
    )
