"""The front ends against the command line. These tests need no engine."""

import ast
import json
import re
import shutil
import subprocess
import sys
import tomllib
from xml.etree import ElementTree

import jsonschema
import pytest

import copystep
from copystep.cli import COMMANDS
from copystep.run.settings import STAGES, RunSettings
from platforms.support import NAMING, ROOT

GENERATED = ("galaxy", "assets", "conf", "docs", "modules", "nextflow_schema.json")
NEW_OPTIONS = """
    wobble: float = option(0.25, "Wobble", "A new setting.", minimum=0, maximum=2)
    hints: Path | None = option(None, "Hints", "A new input.", role="input", holds="bed")
    scores: Path | None = option(None, "Scores", "A new output.", role="output", holds="scores")
"""


def generate(root, *arguments):
    command = [sys.executable, "-m", "scripts.frontends", *arguments]
    return subprocess.run(
        command, cwd=root, env={"PYTHONPATH": str(root / "tools")}, capture_output=True, text=True
    )


def schema_properties(root=ROOT):
    schema = json.loads((root / "nextflow_schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return {name: rules for group in schema["$defs"].values() for name, rules in group["properties"].items()}


def test_generated_files_are_current():
    result = generate(ROOT, "--check")
    assert result.returncode == 0, result.stderr


def test_new_options_are_noticed_and_need_only_regenerating(tmp_path):
    for name in ("tools", "scripts", "containers", *GENERATED):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", "test-data")
            )
        else:
            shutil.copy(ROOT / name, tmp_path)
    settings = tmp_path / "tools/copystep/segment/settings.py"
    settings.write_text(
        settings.read_text().replace('stage = "segment"\n', 'stage = "segment"\n' + NEW_OPTIONS)
    )
    stale = generate(tmp_path, "--check")
    assert stale.returncode == 1
    for name in (
        "galaxy/generated/segment.xml",
        "nextflow_schema.json",
        "assets/steps.json",
        "modules/copystep/segment/main.nf",
        "docs/commands.md",
    ):
        assert name in stale.stderr
    assert generate(tmp_path).returncode == 0
    form = ElementTree.parse(tmp_path / "galaxy/generated/segment.xml")
    assert form.find(".//param[@argument='--wobble']").get("max") == "2"
    assert form.find(".//param[@argument='--hints']").get("type") == "data"
    assert form.find(".//data[@name='scores']") is not None
    module = (tmp_path / "modules/copystep/segment/main.nf").read_text()
    assert "path(hints, " in module and "emit: scores, optional: true" in module
    properties = schema_properties(tmp_path)
    assert properties["wobble"]["maximum"] == 2
    assert properties["hints"]["format"] == "file-path"
    assert "scores" in properties["also"]["description"]


@pytest.mark.parametrize("stage", [*STAGES, "panel", "genotype"])
def test_galaxy_passes_every_flag_of_the_executable(stage):
    macros = (ROOT / "galaxy/macros.xml").read_text()
    forms = [path.read_text() for path in ROOT.glob("galaxy/generated/*.xml")]
    text = macros + "".join(form for form in forms if f"copystep-{stage} @" in form)
    flags = set(
        re.findall(r"^  (?:-o \w+, |-o, )?(--[\w-]+)", COMMANDS[stage].parser().format_help(), re.MULTILINE)
    )
    assert "--output" in flags
    # Galaxy cannot spread one job over machines, and gives count more cores instead. Its files have no links.
    assert flags - set(re.findall(r"--[a-z][\w-]+", text)) - {"--piece", "--link-reports"} == {
        "--debug",
        "--version",
    }


def test_nextflow_names_parameters_as_run_does():
    properties = schema_properties()
    per_sample = {"inputs", "sample", "control", "junctions", "alleles", "breakpoints", "threads"}
    per_sample |= {"control_alleles", "fetal_fraction", "samplesheet"}  # which is --input
    for spec in RunSettings.options():
        if spec.name not in per_sample:
            rules = properties[spec.flag.removeprefix("--")]
            assert spec.many or rules.get("enum") == (list(spec.choices) if spec.choices else None)


def test_no_front_end_fills_in_a_default_that_would_override_a_recipe():
    assert {name for name, rules in schema_properties().items() if "default" in rules} == {
        *("outdir", "image-prefix", "image-tag")
    }
    for path in ROOT.glob("galaxy/generated/*.xml"):
        for field in ElementTree.parse(path).iterfind(".//param[@argument]"):
            assert "value" not in field.attrib and field.get("checked") != "true"
            assert [option.get("value") for option in field.iterfind("option[@selected]")] in ([], ["unset"])


def pinned(name):
    return set(
        re.findall(r"^([\w-]+)==", (ROOT / f"containers/requirements/{name}.txt").read_text(), re.MULTILINE)
    )


def imported(*packages):
    sources = [path for package in packages for path in (ROOT / "tools/copystep" / package).glob("**/*.py")]
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_text()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.split(".")[0] for name in names} - {"copystep", *sys.stdlib_module_names}


@pytest.mark.parametrize("stage", ["count", "normalize", "segment", "call", "plot"])
def test_an_image_pins_what_its_stage_imports_and_no_other_library(stage):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    libraries = {re.split(r"[<>=~ ]", requirement)[0] for requirement in project["dependencies"]}
    used = imported("core", stage, *{"normalize": ["panel"], "call": ["segment"]}.get(stage, []))
    used |= {"deflate"}  # loaded by its name
    layers = {"count": ["kernels", "count"], "call": ["kernels", "call"], "plot": ["plot"]}
    held = pinned("core").union(*map(pinned, layers.get(stage, ["kernels"])))
    # The import rules keep plot from the part of core that needs numba.
    assert held & libraries == used - ({"numba"} if stage == "plot" else set())
    assert used <= libraries


def test_the_image_tag_names_this_release():
    assert NAMING["TAG"].startswith(copystep.__version__)
