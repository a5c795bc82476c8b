"""The main paths through both pages, in Firefox."""

import contextlib
import subprocess
import time

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from browsing import make_report
from helpers import copystep, program
from plot import cohorts


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [program("firefox-esr"), "--headless", "--offline", "--marionette", "--profile", profile]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process, contextlib.ExitStack() as stack:
        stack.callback(process.terminate)
        while not ((port := profile / "MarionetteActivePort").exists() and port.read_text()):
            assert process.poll() is None
            time.sleep(0.1)
        browser = Marionette(port=int(port.read_text()))
        browser.start_session()
        stack.callback(browser.delete_session)
        browser.timeout.implicit = 60
        browser.set_window_rect(width=1280, height=1000)
        yield browser


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """A cohort's page and one sample's, where `run` puts them."""
    folder = tmp_path_factory.mktemp("results")
    files, options = cohorts.germline(folder)
    (folder / "cohort").mkdir()
    cohorts.report(folder / "cohort", files, **options, link_reports="run")
    own = files["kid"] | {name: options[name] for name in ("genes", "cytobands")}
    table, calls = folder / "kid.genes.tsv", folder / "unused.bed"
    copystep(
        "call", own["segments"], ratios=own["ratios"], genes=own["genes"], gene_table=table, output=calls
    )
    lists = {name: [own[name]] for name in cohorts.KINDS}
    make_report(folder, own | lists, gene_table=table).rename(folder / "kid.report.html")
    return folder


def find(firefox, selector):
    return firefox.find_element(By.CSS_SELECTOR, f"body.interactive {selector}")


def shows(firefox, selector, words):
    return Wait(firefox, 30).until(lambda _: words in find(firefox, selector).text, message=words)


def test_a_gene_a_filter_the_keys_and_back(firefox, results):
    firefox.navigate((results / "kid.report.html").as_uri())
    find(firefox, "#rows a").send_keys(Keys.ENTER)
    assert shows(firefox, "#step", "1 of 2") and find(firefox, "[data-track=depth] path").is_displayed()
    find(firefox, "#locus").send_keys("tbx1", Keys.ENTER)
    assert shows(firefox, "#message", "1 copy") and not find(firefox, "#evidence").is_displayed()

    find(firefox, "option[value=DEL]").click()
    firefox.navigate("about:blank")
    firefox.go_back()
    assert shows(firefox, "#rows tbody", "chr22") and "chr21" not in find(firefox, "#rows tbody").text
    assert find(firefox, "[name=type]").get_property("value") == "DEL"
    find(firefox, "#plots").send_keys("n")
    firefox.refresh()
    assert shows(firefox, "#step", "1 of 1") and shows(firefox, "#place", "chr22:")


def test_from_the_cohort_to_a_sample_and_back(firefox, results):
    firefox.navigate((results / "cohort/report.html").as_uri())
    find(firefox, "#at").send_keys("TBX1", Keys.ENTER)
    assert shows(firefox, "#sentence", "TBX1: of 6 samples, lost in 1")
    find(firefox, "[data-group=changed] a").click()
    assert shows(firefox, "h1", "kid") and shows(firefox, "#place", "chr22:")
    find(firefox, "a[href^='cohort/']").click()
    assert shows(firefox, "#sentence", "TBX1: of 6 samples, lost in 1")
