"""The steps that Galaxy and Nextflow offer, and the tables that pass between them."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from copystep.cli import COMMANDS
from copystep.core.genome.builds import BUILDS
from copystep.core.options.declaration import Option
from copystep.core.options.recipes import RECIPES
from copystep.run.settings import EXONS, EXTRAS, GENOTYPE_FILES, PANEL_FILES, TUMOR_TABLES

ROOT = Path(__file__).parents[2]
NOTICE = "Written by `make generate` from the stages' options. Do not edit."
BUILD_NAMES = list(BUILDS)

# Outputs that are written unasked, by table, with the end of their file's name. Others are opt-in.
USUAL_OUTPUTS = {
    "composition": "composition",
    "counts": "counts.tsv.gz",
    "junctions": "junctions.tsv.gz",
    "alleles": "alleles.tsv.gz",
    "panel": PANEL_FILES["output"],
    "audit": PANEL_FILES["audit"],
    "ratios": "ratios.tsv.gz",
    "segments": "segments.tsv",
    "posteriors": "posteriors.tsv.gz",
    "calls": "calls.bed",
    "vcf": "calls.vcf.gz",
    "seg": "seg",
    "summary": "summary.json",
    "exons": EXONS,
    "gene_table": EXTRAS["gene_table"],
    **TUMOR_TABLES,
    "genotypes": GENOTYPE_FILES["output"],
    "family_table": GENOTYPE_FILES["family_table"],
    "figure": "genome.png",
    "report": "report.html",
    "quality_table": "quality.tsv",
    "cohort_seg": "segments.seg",
    "gene_matrix": "genes.tsv",
}
# Outputs that are written exactly when this input is given.
NEEDS = {"alleles": "snps", "gene_matrix": "genes", "gene_table": "genes", "family_table": "pedigree"}
EXTENSIONS = {"bed": "bed", "bedgraph": "bedgraph", "figure": "png", "json": "json", "report": "html"}


@dataclass(frozen=True)
class Step:
    """A stage as one Galaxy tool or Nextflow process: of one sample or, with `batch`, of many at once."""

    name: str
    stage: str
    image: str
    batch: bool = False
    without: tuple[str, ...] = ()
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    main_suffix: str = ""

    @property
    def executable(self) -> str:
        """Only the stages have executables of their own."""
        return (
            f"copystep {self.stage}" if self.stage in ("audit", "composition") else f"copystep-{self.stage}"
        )

    def suffix_of(self, output: Option) -> str:
        if output.name == "output" and self.main_suffix:
            return self.main_suffix
        fallback = f"{output.name}.{EXTENSIONS.get(output.holds, 'tsv')}"
        return (USUAL_OUTPUTS | EXTRAS).get(table_of(output), fallback)

    def options(self, *roles: str) -> list[Option]:
        return [spec for spec in self.offered if spec.role in roles]

    @cached_property
    def offered(self) -> list[Option]:
        specs = []
        for spec in COMMANDS[self.stage].settings.options():
            if spec.name in self.without:
                continue
            if spec.choices and spec.name in self.choices:
                spec = dataclasses.replace(
                    spec, choices={v: spec.choices[v] for v in self.choices[spec.name]}
                )
            if not self.batch and (spec.role == "main" or spec.name in self.tables_before):
                spec = dataclasses.replace(spec, many=False)
            specs.append(spec)
        return specs

    @cached_property
    def tables_before(self) -> set[str]:
        """An input that bears the name of an earlier stage's table is fed that table."""
        earlier = dict.fromkeys(step.stage for step in STEPS[: STEPS.index(self)] if step.stage != self.stage)
        specs = [spec for stage in earlier for spec in COMMANDS[stage].settings.options()]
        return {table_of(spec) for spec in specs if spec.role == "output"}

    def default_of(self, name: str, recipe: str | None) -> str | None:
        """A setting's value when the user chooses none."""
        default = next((spec.default for spec in self.options("setting") if spec.name == name), None)
        return RECIPES[recipe].stages.get(self.stage, {}).get(name, default) if recipe else default

    def method_of(self, recipe: str | None) -> str | None:
        return self.default_of("method", recipe)


STEPS = [
    Step("composition", "composition", "count"),
    Step("count", "count", "count"),
    Step("panel", "panel", "normalize", batch=True),
    Step("audit", "audit", "call", main_suffix="false_calls.tsv"),
    Step("normalize", "normalize", "normalize"),
    Step("segment", "segment", "segment"),
    Step("call", "call", "call"),
    Step("genotype", "genotype", "call", batch=True),
    Step(
        "plot",
        "plot",
        "plot",
        without=(
            *("cohort_seg", "gene_matrix", "gene_values", "quality_table", "seg_without_chr"),
            *("family_table", "link_reports", "pedigree", "samples"),
        ),
        choices={"view": ("profile", "polar")},
    ),
    Step(
        "cohort",
        "plot",
        "plot",
        batch=True,
        without=(
            *("alleles", "control_alleles", "chromosomes", "exons", "gene_table"),
            *("junctions", "link_reports", "sample"),
        ),
        choices={"view": ("heatmap", "frequency")},
        main_suffix="heatmap.png",
    ),
]
STEP = {step.name: step for step in STEPS}


def table_of(output: Option) -> str:
    return output.holds if output.name == "output" else output.name


def is_usual(output: Option) -> bool:
    return output.required or table_of(output) in USUAL_OUTPUTS


def shown_default(spec: Option) -> str | None:
    """A default is shown in words and never filled in, or it would override a recipe."""
    if spec.required or spec.default in (None, ()) or spec.type is bool:
        return None
    return " ".join(map(shown, spec.default)) if spec.many else shown(spec.default)


def shown(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def image_naming() -> dict[str, str]:
    lines = (ROOT / "containers/images.env").read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if line and not line.startswith("#"))
