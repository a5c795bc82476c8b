"""The pipeline's parameters, and the table that tells it which step takes each of them."""

import json
from pathlib import Path
from typing import Any

from scripts.frontends import steps
from scripts.frontends.nextflow_modules import MODULES, WIRED, Module
from scripts.frontends.steps import STEP, STEPS, Step

from copystep import __version__
from copystep.cli import COMMANDS
from copystep.core.options.declaration import Option
from copystep.core.options.recipes import RECIPES
from copystep.run.samples import FEWEST_IN_BATCH
from copystep.run.settings import EXTRAS, TABLE_ASSAYS

JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", Path: "string"}
# Nextflow would read a bare number as bytes or milliseconds.
SIZE = r"^\d+(\.\d*)? ?[MGT]B$"
DURATION = r"^(\d+(\.\d*)? ?[smhd] ?)+$"
GROUPS = {
    "pipeline": "Samples and results",
    "inputs": "Further inputs",
    "settings": "Settings",
    "advanced": "Advanced settings",
    "site": "Where tasks run",
}


def text(description: str, **details: Any) -> dict[str, Any]:
    return {"type": "string", "description": description, **details}


def flag(description: str) -> dict[str, Any]:
    return {"type": "boolean", "description": description}


def amount(description: str, pattern: str, example: str) -> dict[str, Any]:
    return text(f"{description}, such as {example}.", pattern=pattern, examples=[example])


def extras() -> list[str]:
    outputs = [spec for step in STEPS for spec in step.options("output") if not steps.is_usual(spec)]
    return list(
        dict.fromkeys([*(spec.flag[2:] for spec in outputs), *(name.replace("_", "-") for name in EXTRAS)])
    )


def own_parameters() -> dict[str, dict[str, Any]]:
    naming = steps.image_naming()
    return {
        "pipeline": {
            "input": text(
                "The samplesheet: a CSV file with one row for each sample.",
                format="file-path",
                schema="assets/schema_input.json",
            ),
            "outdir": text("The folder of results.", format="directory-path", default="results"),
            "also": text(f"Further files to write, separated by commas: {', '.join(extras())}."),
            "no-plots": flag("Write tables only: no figures or reports."),
            "piece-gigabytes": {
                "type": "number",
                "description": "Count a larger BAM or CRAM in parallel pieces of about this size.",
                "minimum": 0.000001,
            },
            "help": flag("Show the usual parameters."),
            "help-all": flag("Show the advanced parameters too."),
        },
        "site": {
            "image-prefix": text("A stage's image is PREFIX-STAGE:TAG.", default=naming["PREFIX"]),
            "image-tag": text("The tag of the images.", default=naming["TAG"]),
            "queue": text("The Slurm partition, AWS Batch queue or Azure Batch pool."),
            "max-cpus": {"type": "integer", "description": "The most cores for a task.", "minimum": 1},
            "max-memory": amount("The most memory for a task", SIZE, "32.GB"),
            "max-time": amount("The most time for a task", DURATION, "12.h"),
            "max-disk": amount("The most disk for a task on a cloud", SIZE, "200.GB"),
            "cloud-region": text("The AWS region, or the Google Cloud or Azure location."),
            "cloud-project": text("The Google Cloud project."),
            "aws-cli": text("The path of the aws program on the AWS Batch machines."),
            "spot": flag("Use spot machines on Google Batch."),
        },
    }


def parameter_of(step: Step, spec: Option) -> str | None:
    """Named as in `copystep run`. None if the workflow, not the user, gives the value."""
    fed = spec.name in (WIRED | step.tables_before) - {"panel", "composition"}
    in_sheet = spec.name in ("sample", "samples", "females", "males", "fetal_fraction")
    if spec.role in ("main", "output", "resource") or in_sheet or (spec.role == "input" and fed):
        return None
    return f"{step.stage}-method" if spec.name == "method" else spec.flag[2:]


def property_of(spec: Option) -> dict[str, Any]:
    parts = [f"For {', '.join(spec.methods)}."] * bool(spec.methods) + [f"{spec.label}.", spec.help]
    parts += ["Separate several with commas."] * spec.many
    parts += [f"Default: {default}."] if (default := steps.shown_default(spec)) else []
    details = {
        "type": "string" if spec.many else JSON_TYPES[spec.type],
        "description": " ".join(parts),
        "help_text": " ".join(f"{value}: {meaning}." for value, meaning in (spec.choices or {}).items())
        or None,
    }
    limits = {
        "format": "file-path" if spec.type is Path else None,
        "enum": list(spec.choices) if spec.choices else None,
        "minimum": spec.minimum,
        "maximum": spec.maximum,
    }
    return {
        key: value for key, value in (details | ({} if spec.many else limits)).items() if value is not None
    }


def schema() -> dict[str, Any]:
    groups: dict[str, dict[str, Any]] = {name: {} for name in GROUPS} | own_parameters()
    taken = {name for group in own_parameters().values() for name in group}
    for step in STEPS:
        whole = {spec.name: spec for spec in COMMANDS[step.stage].settings.options()}
        for spec in step.options("input", "setting"):
            if (name := parameter_of(step, spec)) in taken:
                raise ValueError(f"--{name} of {step.stage} is also a parameter of the pipeline itself")
            if name and not any(name in group for group in groups.values()):
                group = "advanced" if spec.advanced else f"{spec.role}s"
                groups[group][name] = property_of(whole[spec.name])
    definitions = {
        name: {"title": GROUPS[name], "type": "object", "properties": groups[name]} for name in GROUPS
    }
    definitions["pipeline"]["required"] = ["input"]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": steps.NOTICE,
        "title": "copystep",
        "description": "Find copy number variants from sequencing read depth.",
        "type": "object",
        "$defs": definitions,
        "allOf": [{"$ref": f"#/$defs/{name}"} for name in GROUPS],
    }


def route_of(module: Module) -> dict[str, Any]:
    """The order of a module's files, the settings that it takes, and when it writes each output."""
    rest = [group for group in module.shared if group[0].name not in ("reference", "composition")]
    outputs = {
        output.name: {
            "suffix": output.asked and output.suffix,
            "needs": output.needs,
            "methods": output.spec.methods,
            "assays": TABLE_ASSAYS.get(output.name),
            "extra": not steps.is_usual(output.spec),
        }
        for output in module.outputs
    }
    step = STEP.get(module.name)
    return {
        "tables": [spec.name for spec in module.own],
        "files": [spec.name for group in rest for spec in group],
        "settings": [spec.name for spec in module.settings if spec.name != "sample"],
        "choices": step.choices if step else {},
        "methods": {
            name or "": method for name in (None, *RECIPES) if step and (method := step.method_of(name))
        },
        "outputs": {
            name: {key: rule for key, rule in rules.items() if rule} for name, rules in outputs.items()
        },
    }


def routes() -> dict[str, Any]:
    return {
        "$comment": steps.NOTICE,
        "extras": extras(),
        "builds": steps.BUILD_NAMES,
        "lists": sorted(
            {spec.name for module in MODULES for spec in module.inputs + module.settings if spec.many}
        ),
        "fewest_in_batch": FEWEST_IN_BATCH,
        "recounting_recipes": [name for name, recipe in RECIPES.items() if recipe.recount_at_breakpoints],
        "tumor_recipes": [name for name in RECIPES if STEP["call"].default_of("assay", name) == "tumor"],
        "rebinning_recipes": [
            name for name, recipe in RECIPES.items() if "bin_size" in recipe.stages.get("count", {})
        ],
        "steps": {module.name: route_of(module) for module in MODULES},
    }


def shallow_json(value: Any, depth: int, indent: str = "") -> str:
    """What lies deeper than `depth` stays on one line."""
    if not (depth and isinstance(value, dict)):
        return json.dumps(value)
    inner = indent + "  "
    lines = [
        f"{inner}{json.dumps(key)}: {shallow_json(part, depth - 1, inner)}" for key, part in value.items()
    ]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def release_config() -> str:
    naming = steps.image_naming()
    return (
        f"// {steps.NOTICE}\n"
        f"manifest.version = '{__version__}'\n"
        f"params.imagePrefix = '{naming['PREFIX']}'\n"
        f"params.imageTag = '{naming['TAG']}'\n"
    )


def files() -> dict[str, str]:
    return {
        "nextflow_schema.json": json.dumps(schema(), indent=2) + "\n",
        "assets/steps.json": shallow_json(routes(), 3) + "\n",
        "conf/release.config": release_config(),
    }
