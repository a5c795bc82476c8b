"""The wrappers and workflows on a real Galaxy server."""

import io
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import bioblend
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from platforms.galaxy_server import running_galaxy
from platforms.galaxy_studies import (
    WORKFLOWS,
    assert_same_results,
    families_page,
    inputs_of,
    run_directly,
)
from platforms.galaxy_user import User
from platforms.support import AWKWARD_NAME, CASE, DATA, ROOT, direct, engine, execute

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("galaxy")]
WRAPPERS = sorted(ROOT.glob("galaxy/copystep_*.xml"))
IN_CONTAINERS = ("single-samples", "tumor-normal", "exome", "nipt", "recipe-wisecondorx")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_galaxy(tmp_path_factory.mktemp("galaxy")) as running:
        yield running


@pytest.fixture(scope="module")
def on_path(server):
    return User(server.add_user("tester"))


@pytest.fixture(scope="module")
def in_containers(server):
    return User(server.add_user("podman"))


def planemo(folder, *words):
    return execute(engine("planemo/bin/planemo"), "--directory", folder, *words, cwd=folder)


def test_planemo_lints_are_clean_but_for_what_a_publisher_supplies(tmp_path):
    planemo(tmp_path, "workflow_lint", "--fail_level=warn", ROOT / "galaxy/workflows")
    suite = shutil.copytree(ROOT / "galaxy", tmp_path / "tools/copystep")
    address = "https://example.org/tools/copystep"
    with (suite / ".shed.yml").open("a") as file:
        file.write(f"owner: publisher\nhomepage_url: {address}\nremote_repository_url: {address}\n")
    # version_bumped asks the public Tool Shed.
    options = ("--tools", "--ensure_metadata", "--skip=version_bumped")
    report = planemo(tmp_path, "shed_lint", *options, "--fail_level=warn", "--report_level=warn", suite)
    assert report.count("+Linting tool") == len(WRAPPERS)


def test_edam_terms_are_the_ontologys():
    (ontology,) = engine("galaxy").glob("lib/*/site-packages/edam_ontology/EDAM.tsv")
    terms = pd.read_csv(ontology, sep="\t", usecols=["Class ID", "Preferred Label", "Obsolete"])
    current = {(address.rpartition("/")[2], label) for address, label, old in terms.to_numpy() if not old}
    for path in (*WRAPPERS, ROOT / "galaxy/macros.xml"):
        used = re.findall(r">((?:topic|operation)_\d+)</\w+>(?:<!-- (.*) -->)?", path.read_text())
        assert used and set(used) <= current, path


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


@pytest.mark.parametrize("workflow", [name for name in WORKFLOWS if name != "sequencing-run"])
def test_a_workflow_passes_and_equals_copystep_run(workflow, server, on_path, in_containers, tmp_path):
    user = in_containers if workflow in IN_CONTAINERS else on_path
    options = [
        "--engine=external_galaxy",
        "--no_shed_install",
        "--simultaneous_uploads",
        "--polling_backoff=1",
        f"--galaxy_url={server.url}",
    ]
    options += [f"--galaxy_admin_key={on_path.api.key}", f"--galaxy_user_key={user.api.key}"]
    suite = shutil.copytree(ROOT / "galaxy", tmp_path / "galaxy")  # planemo writes beside the workflow
    planemo(tmp_path, "test", *options, suite / f"workflows/{workflow}.gxwf.yml")
    (test,) = json.loads((tmp_path / "tool_test_output.json").read_text())["tests"]
    done = user.finish({"id": test["data"]["invocation_details"]["details"]["invocation_id"]})
    results = run_directly(workflow, tmp_path)
    assert_same_results(user, done, workflow, results, in_containers=user is in_containers)
    if workflow == "sequencing-run-families":
        page = families_page(results, tmp_path / "families.html")
        assert user.output(done, "Families' interactive report") == page


def test_a_sequencing_run_goes_on_without_a_library_that_cannot_be_counted(on_path, tmp_path):
    """The inputs are those of its planemo test, which could not allow a job to fail."""
    inputs = inputs_of("sequencing-run")
    inputs["Samples"]["no reads"] = DATA / "genes.bed"
    done = on_path.finish(on_path.invoke("sequencing-run", inputs), failures=1)
    assert_same_results(on_path, done, "sequencing-run", run_directly("sequencing-run", tmp_path))


def test_a_faulty_pedigree_stops_a_workflow_before_counting(on_path, tmp_path):
    (tmp_path / "others.ped").write_text("F\tchild\t0\t0\t2\t2\n")
    inputs = inputs_of("joint-cohort") | {"Pedigree": tmp_path / "others.ped"}
    invocation = on_path.invoke("joint-cohort", inputs)
    ended = on_path.api.invocations.wait_for_invocation(invocation["id"], 300, interval=1, check=False)
    assert ended["state"] == "failed"
    (job,) = on_path.api.jobs.get_jobs(history_id=invocation["history_id"])
    assert "it names none of the samples" in on_path.api.jobs.show_job(job["id"], full_details=True)["stderr"]


def form(user, tool, fields):
    """What the browser gets when these fields are filled in."""
    return user.api.tools.build(f"copystep_{tool}", fields, history_id=user.history)


def test_a_field_refuses_our_other_tables_and_takes_other_programs(on_path):
    counts, ratios, segments, foreign = (
        on_path.dataset(DATA / name)
        for name in ("case.counts.tsv.gz", "case.ratios.tsv.gz", "case.segments.tsv", "trisomy.tsv.gz")
    )
    for tool, fields, wrong in (
        ("normalize", {"counts": ratios, "control": counts}, {"counts"}),
        ("normalize", {"counts": foreign, "control": counts, "regions": segments}, set()),
        ("segment", {"ratios": counts, "junctions": ratios}, {"ratios", "junctions"}),
        ("call", {"segments": segments, "ratios": ratios, "alleles": counts}, {"alleles"}),
        ("panel", {"counts": {"values": [counts, ratios]}}, {"counts"}),
    ):
        errors = form(on_path, tool, fields)["errors"]
        assert errors.keys() == wrong, (tool, fields)
        assert all("first line names its kind" in str(error) for error in errors.values())
    with pytest.raises(bioblend.ConnectionError, match="400"):  # Galaxy 26.1's API loses the message
        on_path.run("copystep_segment", {"ratios": counts})


@pytest.mark.parametrize(("tool", "main"), [("count", "alignments"), ("normalize", "counts")])
def test_installed_genomes_are_those_of_the_datas_dbkey(tool, main, on_path):
    user = User(on_path.api)
    reads = user.dataset(CASE if tool == "count" else DATA / "case.counts.tsv.gz")
    for dbkey, genomes in {"?": ["other", "simulated"], "simulated": ["simulated"], "hg38": []}.items():
        user.api.histories.update_dataset(user.history, reads["id"], genome_build=dbkey)
        fields = form(user, tool, {main: reads, "reference|source": "cached"})["inputs"]
        (reference,) = (field for field in fields if field["name"] == "reference")
        (installed,) = next(case["inputs"] for case in reference["cases"] if case["value"] == "cached")
        assert sorted(value for _, value, _ in installed["options"]) == genomes, dbkey


def test_a_typed_name_with_an_apostrophe_is_refused(on_path):
    fields = {"alignments": on_path.dataset(CASE), "naming|source": "typed", "naming|sample": AWKWARD_NAME}
    with pytest.raises(bioblend.ConnectionError, match="no apostrophe"):
        on_path.api.tools.run_tool(on_path.history, "copystep_count", fields)


@pytest.fixture
def page(server):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=server.url, viewport={"width": 1500, "height": 950})
        page.set_default_timeout(120_000)
        page.route("**/citations", lambda route: route.abort())  # the server would look the DOIs up
        yield page


def test_every_form_opens_in_a_browser(page):
    for wrapper in WRAPPERS:
        page.goto(f"/?tool_id={wrapper.stem}")
        page.wait_for_selector("#execute")
        assert "Tool Parameters" in page.inner_text("#center")


def test_a_click_shows_the_pdf_report_and_once_allowed_the_page(server, on_path, page, tmp_path):
    user, results = User(on_path.api), direct(tmp_path, CASE)
    endings = {"ratios": "ratios.tsv.gz", "calls": "calls.bed", "summary": "summary.json"}
    user.run("copystep_plot", {name: user.dataset(results / f"case.{end}") for name, end in endings.items()})
    page.goto("/login/start")
    page.fill("input[name=login]", "tester")
    page.fill("input[name=password]", server.password)
    with page.expect_navigation():
        page.click("button[name=login]")
    page.goto(f"/history/set_as_current?id={user.history}")

    def click_on(title):
        page.goto("/")
        with page.expect_response(
            lambda got: got.request.resource_type == "document" and "/display" in got.url
        ) as shown:
            page.locator(".content-item", has_text=title).locator(".display-btn").click()
        return shown.value

    with page.expect_event("framenavigated", lambda frame: frame.url.startswith("chrome-extension:")):
        response = click_on("Report as PDF")  # and the browser's viewer opens in Galaxy's pane
    pages = PdfReader(io.BytesIO(page.request.get(response.url).body())).pages
    text = " ".join(sheet.extract_text() for sheet in pages)
    assert all(
        words in text
        for words in ("Quality control", "Passed", "1 loss and 1 gain", "chr1:40,001", "Methods")
    )
    assert len(pages[0].images) >= 1

    assert click_on("Interactive report").headers["content-type"].startswith("text/plain")
    user.api.make_put_request(f"{server.url}/api/sanitize_allow?tool_id=copystep_plot")
    click_on("Interactive report").frame.wait_for_selector("body.interactive")
