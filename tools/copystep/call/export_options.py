"""Options for the forms in which calls are handed to other programs."""

from pathlib import Path

from copystep.core.options import Settings, option


class ExportOptions(Settings):
    vcf: Path | None = option(
        None, "Calls as VCF", "All calls, with the filtered ones.", role="output", holds="vcf"
    )
    seg: Path | None = option(
        None, "Segments as SEG", "All segments, for IGV and GISTIC.", role="output", holds="seg"
    )
