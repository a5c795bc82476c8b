"""Galaxy workflows: the same chain of tools, wired by the names of their tables, for each kind of study."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml
from scripts.frontends import steps
from scripts.frontends.galaxy_forms import (
    EMPTY_WITHOUT,
    INPUT_FORMATS,
    TABLES,
    UNSET,
    branches_of,
    is_checkbox,
    is_ticked,
    variable,
)
from scripts.frontends.steps import STEP, Step

from copystep import __version__
from copystep.cli import COMMANDS
from copystep.core.options.declaration import Option
from copystep.core.options.recipes import RECIPES
from copystep.run.settings import TABLE_ASSAYS

OPERATION_VERSIONS = {"__EXTRACT_DATASET__": "1.0.2", "__FILTER_FAILED_DATASETS__": "1.1.0"}


@dataclass(frozen=True)
class Study:
    """`settings` are by option name, or by STAGE_method. `compare` is empty, "pairs", "panel" or "batch"."""

    label: str
    doc: str
    settings: dict[str, Any] = field(default_factory=dict)
    compare: str = ""
    targets: bool = False
    snps: bool = False
    genotypes: bool = False
    families: bool = False
    asks_assay: bool = False

    def may_have(self, output: str) -> bool:
        assay = self.settings.get("assay") or STEP["call"].default_of("assay", self.settings.get("recipe"))
        return self.asks_assay or assay in TABLE_ASSAYS.get(output, [assay])


STUDIES = {
    "single-samples": Study(
        "single samples", "Calls each sample on its own, with no control.", asks_assay=True
    ),
    "tumor-normal": Study(
        "tumor and normal pairs", "Calls each tumor against its matched normal.", {"assay": "tumor"}, "pairs"
    ),
    # Galaxy stops at a link from an output that was not made, so the sites cannot be an optional input.
    "tumor-normal-snps": Study(
        "tumor and normal pairs, with alleles",
        "Calls each tumor against its matched normal, with both samples' alleles at SNP sites.",
        {"assay": "tumor"},
        "pairs",
        snps=True,
    ),
    "nipt": Study(
        "prenatal test",
        "Tests cell-free DNA against a panel of healthy pregnancies.",
        {"assay": "nipt"},
        "panel",
    ),
    "exome": Study(
        "exomes",
        "Calls exomes or gene panels against a panel of normals.",
        compare="panel",
        targets=True,
        genotypes=True,
    ),
    "sequencing-run": Study(
        "a sequencing run, with no controls",
        "Calls each exome, gene panel or genome of a run against the others, and genotypes them together.",
        {"panel_from_batch": True},
        "batch",
        targets=True,
        genotypes=True,
    ),
    # Nor can the pedigree be optional where its family table is passed on.
    "sequencing-run-families": Study(
        "a sequencing run, with families",
        "Calls each sample of a run against the other families, and reports what each child inherited.",
        {"panel_from_batch": True},
        "batch",
        targets=True,
        genotypes=True,
        families=True,
    ),
    "joint-cohort": Study(
        "cohort with shared breakpoints",
        "Segments the samples together by joint-slm, in bins of 1 kb, then calls each.",
        {"segment_method": "joint-slm", "bin_size": 1000},
        genotypes=True,
    ),
    **{
        f"recipe-{name}": Study(
            f"recipe {name}", f"{recipe.summary}.", {"recipe": name}, "panel" * ("panel" in recipe.stages)
        )
        for name, recipe in RECIPES.items()
    },
}


def tool_version() -> str:
    suffix = re.findall(r'"@VERSION_SUFFIX@">(\d+)<', (steps.ROOT / "galaxy/macros.xml").read_text())[0]
    return f"{__version__}+galaxy{suffix}"


def put(state: dict[str, Any], path: str, value: Any) -> None:
    *parents, name = path.split(".")
    for parent in parents:
        state = state.setdefault(parent, {})
    state[name] = value


def blank_form(step: Step, method: str) -> dict[str, Any]:
    """Galaxy warns of each field that a workflow leaves out."""
    state: dict[str, Any] = {}
    for spec in step.options("main", "input", "setting"):
        if spec.name == "sample" and step.name == "count":
            put(state, "naming.source", "dataset")
        elif spec.name == "reference":
            put(state, "reference.source", "none")
        elif spec.holds == "genome":
            put(state, f"{variable(spec)}.build", UNSET)
        elif spec.role != "setting" or not spec.methods or method in branches_of(step, spec):
            blank = UNSET if spec.choices and not spec.many else False if spec.type is bool else None
            put(state, variable(spec), blank)
    return state


def title_of(step: Step, output: Option) -> str:
    """Outputs need distinct titles, and a batch has a figure and a report as its samples do."""
    if step.batch and not output.label.lower().startswith(step.name):
        return f"{step.name.capitalize()} {output.label[0].lower()}{output.label[1:]}"
    return output.label


class Workflow:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.inputs: dict[str, Any] = {}
        self.steps: dict[str, Any] = {}
        self.outputs: dict[str, Any] = {}
        self.shared: dict[str, str] = {}  # option name -> the workflow input that every step takes

    def ask(self, label: str, doc: str, **details: Any) -> str:
        self.inputs[label] = {**details, "doc": doc}
        return label

    def ask_samples(self, label: str, doc: str, shape: str = "list") -> str:
        return self.ask(label, doc, type="collection", collection_type=shape)

    def add(
        self,
        label: str,
        step: Step,
        tables: dict[str, str],
        shown: bool = True,
        only: dict[str, str] | None = None,
    ) -> dict[str, str]:
        """Add a tool that is fed `tables`, and return them with its own. `only` picks and titles those."""
        chosen = self.study.settings
        method = chosen.get(f"{step.stage}_method") or step.method_of(chosen.get("recipe"))
        state = blank_form(step, chosen.get(f"{step.stage}_method", UNSET))
        links = {}
        for spec in step.options("main", "input", "setting"):
            source = (tables | self.shared).get(spec.name)
            key = f"{step.stage}_method" if spec.name == "method" else spec.name
            if source and spec.name == "reference":
                state["reference"], links["reference|fasta"] = {"source": "history"}, source
            elif source and (not spec.methods or method in spec.methods):
                links[variable(spec).replace(".", "|")] = source
            elif key in chosen:
                put(state, variable(spec), chosen[key])
        outputs = [
            spec
            for spec in step.options("output")
            if (is_ticked(spec) or spec.name in EMPTY_WITHOUT)
            and (not only or spec.name in only)
            and self.study.may_have(spec.name)
            and (self.study.targets or spec.name != "exons")
            and (
                spec.name not in steps.NEEDS.keys() - EMPTY_WITHOUT
                or {"alleles": self.study.snps, "family_table": self.study.families}.get(spec.name)
            )
            and (not spec.methods or method in spec.methods)
        ]
        if wanted := [spec.name for spec in outputs if is_checkbox(spec)]:
            state["wanted"] = wanted
        titles = only or {spec.name: title_of(step, spec) for spec in outputs}
        self.steps[label] = {
            "doc": COMMANDS[step.stage].summary,
            "tool_id": f"copystep_{step.name}",
            "tool_version": tool_version(),
            "position": self.next_position(),
            "state": state,
            "in": links,
            "out": {name: {"rename": title} if shown else {"hide": True} for name, title in titles.items()},
        }
        if shown:
            self.outputs |= {title: {"outputSource": f"{label}/{name}"} for name, title in titles.items()}
        return tables | {steps.table_of(spec): f"{label}/{spec.name}" for spec in outputs}

    def rearrange(self, label: str, doc: str, tool: str, collection: str, **state: Any) -> str:
        """Add one of Galaxy's own operations on collections."""
        self.steps[label] = {
            "doc": doc,
            "tool_id": tool,
            "tool_version": OPERATION_VERSIONS[tool],
            "position": self.next_position(),
            "state": state,
            "in": {"input": collection},
        }
        return f"{label}/output"

    def check_pedigree(self, pedigree: str, samples: str) -> None:
        """Counting waits for the composition, and that for this check."""
        self.steps["check pedigree"] = {
            "doc": COMMANDS["pedigree"].summary,
            "tool_id": "copystep_pedigree",
            "tool_version": tool_version(),
            "position": self.next_position(),
            "state": {"panel_from_batch": self.study.compare == "batch"},
            "in": {"pedigree": pedigree, "samples": samples},
            "out": {"output": {"hide": True}},
        }
        self.steps["composition"]["in"]["$step"] = "check pedigree"

    def next_position(self) -> dict[str, int]:
        return {"left": 320 * (len(self.steps) + 1), "top": 60 * len(self.steps)}

    def count(self, label: str, alignments: str, shown: bool = True) -> dict[str, str]:
        tables = {"alignments": alignments}
        recipe = RECIPES.get(self.study.settings.get("recipe", ""))
        if recipe and recipe.recount_at_breakpoints:
            tables["breakpoints"] = self.add(f"{label}, first pass", STEP["count"], tables, False)[
                "junctions"
            ]
        return self.add(label, STEP["count"], tables, shown)


def counted_samples(flow: Workflow) -> dict[str, str]:
    if flow.study.compare == "pairs":
        doc = "A nested list: for each patient, two BAM or CRAM files, named tumor and normal."
        pairs = flow.ask_samples("Tumor and normal pairs", doc, "list:list")
        # Two flat lists would be paired by their order, and a slip would compare two people unnoticed.
        tumors, normals = (
            flow.rearrange(
                f"{name}s",
                f"Take each patient's {name}.",
                "__EXTRACT_DATASET__",
                pairs,
                which={"which_dataset": "by_identifier", "identifier": name},
            )
            for name in ("tumor", "normal")
        )
        control = flow.count("count normals", normals, False)
        tables = flow.count("count", tumors) | {"control": control["counts"]}
        return tables | ({"control_alleles": control["alleles"]} if flow.study.snps else {})
    files = "BAM or CRAM files" + ", or of counts" * (not flow.study.targets)
    samples = flow.ask_samples("Samples", f"A list of {files}. Each takes its name from the list.")
    tables = flow.count("count", samples)
    if flow.study.compare == "panel":
        controls = flow.ask_samples(
            "Controls", "A list of healthy samples, prepared and sequenced like the others."
        )
        panel = flow.add("panel", STEP["panel"], flow.count("count controls", controls, False))
        flow.add("audit", STEP["audit"], panel)
        tables["panel"] = panel["panel"]
    if flow.study.genotypes:
        doc = "A PED file, with the samples under their names in the list."
        details: dict[str, Any] = {"type": "data", "format": TABLES.split(",")}
        details |= {} if flow.study.families else {"optional": True}
        tables["pedigree"] = flow.ask("Pedigree", doc, **details)
        flow.check_pedigree(tables["pedigree"], samples)
    if flow.study.compare == "batch":
        for name in ("counts", "junctions"):
            doc = "Go on without the libraries that could not be counted."
            tables[name] = flow.rearrange(
                f"good {name}", doc, "__FILTER_FAILED_DATASETS__", tables[name], replacement=None
            )
        tables["panel"] = flow.add("panel", STEP["panel"], tables)["panel"]
    return tables


def workflow(study: Study) -> dict[str, Any]:
    flow = Workflow(study)
    doc = "The FASTA file that the reads were aligned to."
    flow.shared["reference"] = flow.ask("Reference genome", doc, type="data", format=["fasta", "fasta.gz"])
    details: dict[str, Any] = {"type": "data", "format": INPUT_FORMATS["genes"].split(","), "optional": True}
    flow.shared["genes"] = flow.ask("Genes", "To name the genes in each call: GTF, GFF3 or BED.", **details)
    details = {"type": "data", "format": INPUT_FORMATS["bed"].split(","), "optional": True}
    doc = "Genes and regions that the report puts first, one on each line."
    flow.shared["watch"] = flow.ask("Genes to watch", doc, **details)
    if study.targets:
        doc, formats = "The kit's BED file or interval list.", ["bed", "picard_interval_list"]
        details = {"type": "data", "format": formats} | (
            {"optional": True} if study.compare == "batch" else {}
        )
        flow.shared["targets"] = flow.ask("Capture targets", doc, **details)
    if study.snps:
        doc, formats = "Common SNPs, at which to count each allele's reads.", INPUT_FORMATS["vcf"].split(",")
        flow.shared["snps"] = flow.ask("SNP sites", doc, type="data", format=formats)
    if study.asks_assay:
        details = {"type": "text", "default": "germline", "restrictOnConnections": True}
        flow.shared["assay"] = flow.ask("Kind of sample", "What was sequenced.", **details)
    flow.shared |= flow.add("composition", STEP["composition"], {}, shown=False)
    tables = flow.add("normalize", STEP["normalize"], counted_samples(flow))
    tables |= {"cohort": tables["ratios"]}
    for name in ("segment", "call"):
        tables = flow.add(name, STEP[name], tables)
    if study.genotypes:
        doc = "Where to give every sample's copy number, as BED or VCF. Default: at the calls."
        sites = flow.ask(
            "Sites to genotype", doc, type="data", format=["bed", "vcf", "vcf_bgzip"], optional=True
        )
        genotyped = flow.add(
            "genotype", STEP["genotype"], tables | {"calls": tables["vcf"], "genotype": sites}
        )
    for name in ("plot", "cohort"):
        flow.add(name, STEP[name], tables)
    if study.families:  # a step of its own, since a failed genotyping holds up all that waits for it
        titles = {"report": "Families' interactive report", "pdf_report": "Families' report as PDF"}
        flow.add(
            "families", STEP["cohort"], tables | {"family_table": genotyped["family_table"]}, only=titles
        )
    collections_first = sorted(flow.inputs.items(), key=lambda entry: entry[1]["type"] != "collection")
    return {
        "class": "GalaxyWorkflow",
        "label": f"copystep: {study.label}",
        "doc": study.doc,
        "license": "MIT",
        "release": __version__,
        "creator": [{"class": "Organization", "name": "copystep"}],
        "inputs": {
            label: {**details, "position": {"left": 0, "top": 120 * row}}
            for row, (label, details) in enumerate(collections_first)
        },
        "outputs": flow.outputs,
        "steps": flow.steps,
    }


def files() -> dict[str, str]:
    return {
        f"galaxy/workflows/{name}.gxwf.yml": f"# {steps.NOTICE}\n"
        + yaml.safe_dump(workflow(study), sort_keys=False, default_flow_style=None, width=110)
        for name, study in STUDIES.items()
    }
