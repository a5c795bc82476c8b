"""The options of `copystep run`: its own, and every option of the stages that it does not fill in itself."""

import dataclasses
from pathlib import Path
from typing import Any

from copystep.call.cli import COMMAND as CALL
from copystep.core.options.declaration import (
    REQUIRED,
    Option,
    Settings,
    file_in,
    file_out,
    main_input,
    option,
)
from copystep.core.options.recipes import RECIPES
from copystep.count.cli import COMMAND as COUNT
from copystep.genotype.cli import COMMAND as GENOTYPE
from copystep.normalize.cli import COMMAND as NORMALIZE
from copystep.panel.cli import COMMAND as PANEL
from copystep.plot.cli import COMMAND as PLOT
from copystep.segment.cli import COMMAND as SEGMENT

# Inputs that one stage makes for the next.
CHAINED = (
    "ratios",
    "segments",
    "calls",
    "summary",
    "posteriors",
    "cohort",
    "samples",
    "females",
    "males",
    "piece",
    "copy_number",
    "chromosomes",
    "gene_table",
    "exons",
    "family_table",
    "link_reports",
)
# Further outputs of the stages, and the ends of their names.
EXTRAS = {
    "bedgraph": "bedgraph.gz",
    "multiqc": "copystep_mqc.json",
    "gene_table": "genes.tsv",
    "pdf_report": "report.pdf",
    "wisecondorx_bins": "wisecondorx_bins.bed",
    "wisecondorx_segments": "wisecondorx_segments.bed",
    "wisecondorx_aberrations": "wisecondorx_aberrations.bed",
    "wisecondorx_statistics": "wisecondorx_statistics.txt",
}
# Outputs of the call stage that every tumor gets.
TUMOR_TABLES = {"copy_number": "copy_number.tsv", "chromosomes": "chromosomes.tsv"}
# The assays that get each of them unasked.
TABLE_ASSAYS = {"copy_number": ("tumor",), "chromosomes": ("germline", "tumor")}
EXONS = "exons.tsv"
# Outputs of the stages that take all the samples, and their files.
PANEL_FILES = {"output": "panel.npz", "audit": "audit.tsv"}
GENOTYPE_FILES = {"output": "genotypes.vcf.gz", "family_table": "families.tsv"}
BEFORE_RATIOS = ("control", "regions", "exclude", "targets", "gc", "mappability", "snps", "bin_size")
# Those of one sample, in the order in which they run.
STAGES = {command.name: command for command in (COUNT, NORMALIZE, SEGMENT, CALL, PLOT)}
COMMANDS = STAGES | {command.name: command for command in (PANEL, GENOTYPE)}


def run_name(stage: str, spec: Option) -> str | None:
    """What `run` calls a stage's option, or None if it sets that option itself."""
    if spec.role in ("main", "output") or spec.name in CHAINED:
        return None
    return f"{stage}_method" if spec.name == "method" else spec.name


def stage_options() -> type[Settings]:
    fields: dict[str, Any] = {}
    types: dict[str, Any] = {}
    for stage, command in COMMANDS.items():
        declared = {field.name: field for field in dataclasses.fields(command.settings)}  # type: ignore[arg-type]
        for spec in command.settings.options():
            name = run_name(stage, spec)
            if name and name not in fields:
                fields[name] = dataclasses.field(default=spec.default, metadata=declared[spec.name].metadata)
                types[name] = declared[spec.name].type
    return type("StageOptions", (Settings,), {"__annotations__": types, **fields})


class RunOptions(Settings):
    stage = "run"

    inputs: tuple[Path, ...] = main_input(
        "",
        "Samples",
        "Alignments, counts or ratios, one file for each sample. The chain starts where each needs it to.",
        (),
    )
    samplesheet: Path | None = file_in(
        "table",
        "Samplesheet",
        "In place of the inputs: a CSV file with a row for each sample, and its control, role and sex.",
    )
    outdir: Path = file_out("folder", "Results", "The folder for the results.", REQUIRED)
    also: tuple[str, ...] = option(
        (),
        "Further outputs",
        "Also write these.",
        choices={
            name.replace("_", "-"): f"S.{ending}, as a stage's --{name.replace('_', '-')}"
            for name, ending in EXTRAS.items()
        },
    )
    no_plots: bool = option(False, "No plots", "Write the tables only.")


class RunSettings(stage_options(), RunOptions):  # type: ignore[misc]
    @property
    def recounts(self) -> bool:
        return bool(self.recipe) and RECIPES[self.recipe].recount_at_breakpoints

    def for_call(self) -> Any:
        return self.for_stage("call", segments="", ratios="", output="")

    def assay_tables(self) -> dict[str, str]:
        assay = self.for_call().assay
        return {name: end for name, end in TUMOR_TABLES.items() if assay in TABLE_ASSAYS[name]}

    def tumor_tables(self) -> dict[str, str]:
        return TUMOR_TABLES if self.for_call().assay == "tumor" else {}

    def for_stage(self, stage: str, **files: Any) -> Any:
        """A stage's settings. `files` are its main input and its outputs, and override the user's."""
        kind = COMMANDS[stage].settings
        chosen = {
            spec.name: self.given[name]
            for spec in kind.options()
            if (name := run_name(stage, spec)) in self.given
        }
        return kind.of(**chosen | files)
