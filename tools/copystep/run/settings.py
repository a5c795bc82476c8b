"""The options of `copystep run`: its own, and every option of the stages that it does not fill in itself."""

import dataclasses
from pathlib import Path
from typing import Any

from copystep.call.cli import COMMAND as CALL
from copystep.core.options.declaration import REQUIRED, Option, Settings, file_out, main_input, option
from copystep.count.cli import COMMAND as COUNT
from copystep.normalize.cli import COMMAND as NORMALIZE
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
    "piece",
    "copy_number",
    "chromosomes",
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
# In the order in which they run.
STAGES = {command.name: command for command in (COUNT, NORMALIZE, SEGMENT, CALL, PLOT)}


def run_name(stage: str, spec: Option) -> str | None:
    """What `run` calls a stage's option, or None if it sets that option itself."""
    if spec.role in ("main", "output") or spec.name in CHAINED:
        return None
    return f"{stage}_method" if spec.name == "method" else spec.name


def stage_options() -> type[Settings]:
    fields: dict[str, Any] = {}
    types: dict[str, Any] = {}
    for stage, command in STAGES.items():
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
    def with_files(self, **files: Path | tuple[Path, ...]) -> RunSettings:
        return RunSettings(**self.given | files)

    def tumor_tables(self) -> dict[str, str]:
        is_tumor = self.for_stage("call", segments="", ratios="", output="").assay == "tumor"
        return TUMOR_TABLES if is_tumor else {}

    def for_stage(self, stage: str, **files: Any) -> Any:
        """A stage's settings. `files` are its main input and its outputs, and override the user's."""
        kind = STAGES[stage].settings
        chosen = {
            spec.name: self.given[name]
            for spec in kind.options()
            if (name := run_name(stage, spec)) in self.given
        }
        return kind.of(**chosen | files)
