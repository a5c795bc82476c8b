"""What pip, conda and the code say of the libraries must agree. `make test-conda` builds the recipe."""

import os
import subprocess
import tomllib

import jinja2
import pytest
import yaml
from packaging.requirements import Requirement

import copystep
from copystep.core.runtime.internals import SERIES
from helpers import refusal
from platforms.support import CASE, ROOT, engine, execute

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
CONDA_NAMES = {"isal": "python-isal", "matplotlib": "matplotlib-base"}


def ranges(requirements):
    return {wanted.name: wanted.specifier for wanted in map(Requirement, requirements)}


def test_the_recipe_agrees_with_the_project():
    template = jinja2.Template((ROOT / "conda/meta.yaml").read_text())
    recipe = yaml.safe_load(template.render(PYTHON="python", pin_subpackage=lambda name, **_: name))
    assert recipe["package"] == {"name": PROJECT["name"], "version": copystep.__version__}
    assert recipe["build"]["entry_points"] == [" = ".join(script) for script in PROJECT["scripts"].items()]
    by_pip = ranges([*PROJECT["dependencies"], f"python{PROJECT['requires-python']}"])
    by_conda = ranges(line for line in recipe["requirements"]["run"] if line != "__linux")
    del by_pip["deflate"], by_conda["libdeflate"]
    assert by_conda == {CONDA_NAMES.get(name, name): allowed for name, allowed in by_pip.items()}


def test_the_recipes_patch_applies():
    subprocess.run(["git", "apply", "--check", "conda/libdeflate.patch"], cwd=ROOT, check=True)


def test_the_images_pins_are_allowed():
    lines = [line for path in ROOT.glob("containers/requirements/*") for line in path.read_text().split("\n")]
    pins = dict(line.split("==") for line in lines if "==" in line)
    allowed = ranges(PROJECT["dependencies"])
    assert allowed.keys() - pins.keys() == {"threadpoolctl"}  # only the Python API uses it
    assert [name for name in allowed.keys() & pins.keys() if pins[name] not in allowed[name]] == []


@pytest.mark.parametrize(("name", "series"), SERIES.items())
def test_another_series_of_a_library_is_refused_by_pip_and_at_load(name, series, tmp_path, monkeypatch):
    major, minor = map(int, series[-1].split("."))
    later = f"{major}.{minor + 1}"
    assert ranges(PROJECT["dependencies"])[name] == f">={series[0]},<{later}"

    # It has none of the internals, so they must not be touched before the check.
    (tmp_path / f"{name}.py").write_text(f"__version__ = '{later}.0'")
    (sam := tmp_path / "reads.sam").write_text("@SQ\tSN:chr1\tLN:100000\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    said = refusal("count", sam if name == "pysam" else CASE, output=tmp_path / "counts.tsv")
    assert f"{name} {later}.0 is installed" in said and f"install '{name}=={series[-1]}.*'" in said


@pytest.mark.platform
def test_the_release_workflow_passes_its_lint():
    programs = engine("actionlint/bin")
    linter = [programs / "actionlint", f"-shellcheck={programs / 'shellcheck'}"]
    assert execute(*linter, ".github/workflows/release.yml", cwd=ROOT) == ""
