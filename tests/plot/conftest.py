"""Chromium. Playwright cannot drive Debian's Firefox, so test_firefox.py takes the main paths there."""

import os
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from helpers import program


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"), chromium_sandbox=os.getuid() != 0
        )


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if it logs an error, opens a dialog or asks for any other file."""
    problems, contexts = [], []

    def open_page(path, ready="body.interactive", fragment="", **options):
        options.setdefault("viewport", {"width": 1280, "height": 1000})
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("console", lambda line: line.type in ("error", "warning") and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url != path.as_uri() and problems.append(request.url))
        page.goto(path.as_uri() + fragment)
        page.wait_for_selector(ready)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture(scope="session")
def serious_faults():
    """What axe-core, which `make test` installs, finds serious or critical in a page as it now stands."""
    axe = Path(sys.prefix, "node_modules/axe-core/axe.min.js").read_text()

    def faults_of(page):
        page.evaluate(f"() => {{ {axe} }}")
        return [
            (fault["id"], [node["html"][:200] for node in fault["nodes"][:3]])
            for fault in page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
            if fault["impact"] in ("serious", "critical")
        ]

    return faults_of
