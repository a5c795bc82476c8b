"""The sheets that `copystep run` is tested on, all read in one start of the real engine."""

import json
import shutil

import pytest

from platforms.support import ROOT, engine, execute
from sheets import CLEAN, ROWS, SHEETS, Sheet, write_sheets

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("samplesheet")]
READER = """
include { planFor } from './modules/plan'
include { readSamplesheet } from './modules/samplesheet'

def causeOf(refusal) {
    return refusal.cause ? causeOf(refusal.cause) : refusal.message
}

def outcome(given) {
    try {
        return readSamplesheet(given, planFor(given)).collect { row ->
            def tables = row.tables.collectEntries { kind, path -> [kind, path.name] }
            [row.id, row.role, row.control, row.settings - [sample: row.id], tables]
        }
    }
    catch (refusal) {
        def lines = causeOf(refusal).replace(launchDir.toString(), '@').readLines()
        return lines.size() > 1 ? lines.drop(1)*.trim() : [lines.first().split('.sheet: ').last()]
    }
}

workflow {
    def runs = new groovy.json.JsonSlurper().parseText(file('runs.json').text)
    def outcomes = runs.collectEntries { name, given -> [name, outcome(given)] }
    file('outcomes.json').text = groovy.json.JsonOutput.toJson(outcomes)
}
"""


def test_nextflow_gives_each_sheet_its_verdict(tmp_path):
    (tmp_path / "cut.gz").write_bytes(b"\x1f\x8b\x08")
    # Damaged counts are left to their own task.
    rows = [ROWS[0], [*ROWS[1][:-1], {"alignments": "cut.gz"}]]
    write_sheets(tmp_path, sheets := SHEETS | {"damaged": Sheet(CLEAN.replace("own.tsv", "cut.gz"), rows)})
    runs = {
        name: {"input": f"{name}.sheet"} | {key.replace("_", "-"): on for key, on in sheet.options.items()}
        for name, sheet in sheets.items()
    }
    (tmp_path / "runs.json").write_text(json.dumps(runs))
    for name in ("modules", "assets"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "main.nf").write_text(READER)
    execute(engine("nextflow/nextflow"), "run", "main.nf", cwd=tmp_path)
    outcomes = json.loads((tmp_path / "outcomes.json").read_text())
    assert outcomes == {name: sheet.verdict for name, sheet in sheets.items()}
