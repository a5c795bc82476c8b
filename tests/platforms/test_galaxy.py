"""The wrappers and workflows on a real Galaxy server."""

import contextlib
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import bioblend
import pytest
import yaml
from bioblend.util import attach_file
from playwright.sync_api import sync_playwright

from copystep.core.recipes import RECIPES
from platforms.galaxy_server import running_galaxy
from platforms.studies import STUDIES
from platforms.support import AWKWARD_NAME, CASE, NORMAL, REFERENCE, ROOT, direct, engine, execute

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("galaxy")]
WRAPPERS = sorted(ROOT.glob("galaxy/copystep_*.xml"))
DATATYPES = {".bam": "bam", ".fa": "fasta.gz", ".bed": "bed", ".tsv": "tabular"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_galaxy(tmp_path_factory.mktemp("galaxy")) as running:
        yield running


class User:
    def __init__(self, api):
        self.api, self.uploads = api, {}
        self.history = api.histories.create_history("uploads")["id"]

    def dataset(self, path):
        if path not in self.uploads:
            target = {
                "src": "files",
                "name": path.name,
                "ext": DATATYPES[path.suffixes[0]],
                "auto_decompress": False,
            }
            request = {
                "history_id": self.history,
                "targets": [{"destination": {"type": "hdas"}, "elements": [target]}],
            }
            file = attach_file(str(path))
            with contextlib.closing(file):
                request["files_0|file_data"] = file
                answer = self.api.make_post_request(
                    f"{self.api.url}/tools/fetch", request, files_attached=True
                )
            self.uploads[path] = answer["outputs"][0]["id"]
            self.api.datasets.wait_for_dataset(self.uploads[path], interval=0.5)
        return {"src": "hda", "id": self.uploads[path]}

    def element(self, name, files):
        if not isinstance(files, tuple):
            return {"name": name, **self.dataset(files)}
        pair = [self.element(*entry) for entry in zip(("forward", "reverse"), files, strict=True)]
        return {
            "name": name,
            "src": "new_collection",
            "collection_type": "paired",
            "element_identifiers": pair,
        }

    def collection(self, files):
        shape = "list:paired" if isinstance(next(iter(files.values())), tuple) else "list"
        elements = [self.element(*entry) for entry in files.items()]
        description = {"name": "samples", "collection_type": shape, "element_identifiers": elements}
        return {
            "src": "hdca",
            "id": self.api.histories.create_dataset_collection(self.history, description)["id"],
        }

    def invoke(self, workflow, inputs):
        text = (ROOT / f"galaxy/workflows/{workflow}.gxwf.yml").read_text()
        imported = self.api.workflows.import_workflow_dict(yaml.safe_load(text))
        given = {
            label: self.collection(files) if isinstance(files, dict) else self.dataset(files)
            for label, files in ({"Reference genome": REFERENCE} | inputs).items()
        }
        return self.api.workflows.invoke_workflow(
            imported["id"], given, history_name=workflow, inputs_by="name"
        )

    def finish(self, invocation):
        """The finished invocation and its jobs, all of which must have succeeded."""
        for _ in range(450):
            shown = self.api.invocations.show_invocation(invocation["id"])
            jobs = self.api.jobs.get_jobs(history_id=shown["history_id"])
            states = {job["state"] for job in jobs}
            if "error" in states or (shown["state"] not in ("new", "ready") and states <= {"ok"}):
                break
            time.sleep(2)
        jobs = [self.api.jobs.show_job(job["id"], full_details=True) for job in jobs]
        assert [(job["tool_id"], job["stderr"]) for job in jobs if job["state"] == "error"] == []
        assert states == {"ok"} and shown["state"] in ("scheduled", "completed"), shown["messages"]
        return shown

    def output(self, invocation, label, sample=None):
        if sample is None:
            return self.api.datasets.download_dataset(invocation["outputs"][label]["id"])
        collection = self.api.dataset_collections.show_dataset_collection(
            invocation["output_collections"][label]["id"]
        )
        (element,) = (entry for entry in collection["elements"] if entry["element_identifier"] == sample)
        return self.api.datasets.download_dataset(element["object"]["id"])


@pytest.fixture(scope="module")
def on_path(server):
    return User(server.add_user("tester"))


@pytest.fixture(scope="module")
def in_containers(server):
    return User(server.add_user("podman"))


def assert_same(user, invocation, sample, expected):
    for label, ending in {
        "Segments": "segments.tsv",
        "Calls": "calls.bed",
        "Calls as VCF": "calls.vcf.gz",
    }.items():
        assert user.output(invocation, label, sample) == (expected / f"{sample}.{ending}").read_bytes()


def planemo(folder, *words):
    return execute(engine("planemo/bin/planemo"), "--directory", folder, *words, cwd=folder)


def test_planemo_lint_is_clean(tmp_path):
    planemo(tmp_path, "lint", "--fail_level=warn", *WRAPPERS)
    planemo(tmp_path, "workflow_lint", "--fail_level=warn", "--skip=tests", ROOT / "galaxy/workflows")


def test_every_tool_test_passes(server, on_path, tmp_path):
    program = [engine("planemo/bin/galaxy-tool-test"), "-u", server.url, "--with-reference-data"]
    program += ["--key", on_path.api.key, "--admin-key", on_path.api.key]

    def outcomes(wrapper):
        report = tmp_path / f"{wrapper.stem}.json"
        execute(*program, "-t", wrapper.stem, "--output-json", report, cwd=tmp_path)
        return [test["data"]["status"] for test in json.loads(report.read_text())["tests"]]

    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(outcomes, WRAPPERS))
    assert found == [["success"] * wrapper.read_text().count("<test ") for wrapper in WRAPPERS]


def test_single_samples_in_containers(in_containers, tmp_path):
    user = in_containers
    done = user.finish(user.invoke("single-samples", {"Samples": {"case": CASE, AWKWARD_NAME: NORMAL}}))
    assert_same(user, done, "case", direct(tmp_path, CASE))
    assert b"it_s_a__test_____x__-1" in user.output(done, "Cohort quality table")
    assert user.output(done, "Figure", "case").startswith(b"\x89PNG")


def test_pairs_in_containers(in_containers, tmp_path):
    user = in_containers
    done = user.finish(user.invoke("tumor-normal", {"Tumor and normal pairs": {"T": (CASE, NORMAL)}}))
    assert_same(user, done, "T", direct(tmp_path, CASE, control=NORMAL, assay="tumor", sample="T"))


@pytest.mark.parametrize("recipe", [name for name in RECIPES if f"recipe-{name}" not in STUDIES])
def test_a_recipe_gives_the_calls_of_copystep_run(recipe, on_path, tmp_path):
    done = on_path.finish(on_path.invoke(f"recipe-{recipe}", {"Samples": {"case": CASE}}))
    assert_same(on_path, done, "case", direct(tmp_path, CASE, recipe=recipe))


@pytest.mark.parametrize("workflow", STUDIES)
def test_a_panel_is_built_from_the_controls(workflow, in_containers, tmp_path):
    user, study = in_containers, STUDIES[workflow](tmp_path)
    inputs = {
        "Samples": {"case": study.case},
        "Controls": study.controls,
        "Reference genome": study.reference,
    }
    if "targets" in study.options:
        inputs["Capture targets"] = study.options["targets"]
    done = user.finish(user.invoke(workflow, inputs))
    assert_same(user, done, "case", study.expected(tmp_path / "direct"))
    assert all(name.encode() in user.output(done, "Calls in controls") for name in study.controls)


def test_a_cohort_shares_breakpoints(on_path, tmp_path):
    done = on_path.finish(on_path.invoke("joint-cohort", {"Samples": {"normal": NORMAL, "case": CASE}}))
    assert_same(
        on_path, done, "case", direct(tmp_path, CASE, NORMAL, segment_method="joint-slm", bin_size=1000)
    )


def test_a_typed_name_with_an_apostrophe_is_refused(on_path):
    fields = {"alignments": on_path.dataset(CASE), "naming|source": "typed", "naming|sample": AWKWARD_NAME}
    with pytest.raises(bioblend.ConnectionError, match="no apostrophe"):
        on_path.api.tools.run_tool(on_path.history, "copystep_count", fields)


def test_every_form_opens_in_a_browser(server):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**/citations", lambda route: route.abort())  # the server would look the DOIs up
        for wrapper in WRAPPERS:
            page.goto(f"{server.url}/?tool_id={wrapper.stem}", timeout=120_000)
            page.wait_for_selector("#execute", timeout=120_000)
            assert page.get_by_text("Advanced options").first.is_visible()
