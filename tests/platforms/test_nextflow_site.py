"""The pipeline under a facility's configuration, and on its scheduler."""

import pytest

from platforms.slurm import running_slurm
from platforms.support import CASE, DATA, ROOT, direct
from platforms.test_nextflow import STRICT, assert_same, pipeline, tasks, trace

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("nextflow-site")]
GIGABYTE = 2**30
SITE = """
params {
    config_profile_description = 'A cluster'
    config_profile_contact = 'The admins'
    max_memory = 128.GB
    igenomes_base = '/genomes'
    schema_ignore_params = 'project'
    project = null
    scratch_path = '/scratch'

    outdir = 'elsewhere'
    queue = 'long'
    maxMemory = 1.5.GB
}
trace.enabled = false
process.queue = 'short'
process.resourceLimits = [cpus: 1, memory: 128.GB]
process.beforeScript = {
    "echo ${task.queue} ${task.cpus} ${task.memory.mega} ${task.time.minutes} ${task.disk.bytes} > asked"
}
"""


def with_config(folder, text, *words, profile="standard", **details):
    (folder / "site.config").write_text(text)
    return pipeline(folder, "-c", "site.config", "--no-plots", *words, profile=profile, **details)


def test_a_sites_config_takes_effect_and_failures_are_explained_with_no_trace(tmp_path):
    with (tmp_path / "large.bam").open("wb") as sparse:
        sparse.truncate(3 * GIGABYTE)
    ratios = DATA / "case.ratios.tsv.gz"
    sheet = f"sample,alignments,ratios\nbroken,large.bam,\ncase,,{ratios}\n"
    options = ["-c", ROOT / "conf/disk.config", "--project", "P1", "--max-time", "90m"]
    said = with_config(tmp_path, SITE, *options, sheet=sheet, status=1, **STRICT)
    assert "does not use these parameters of the configuration: scratch_path\n" in said
    ending = said.rpartition("Submitted process")[2]
    assert "COUNT (broken) failed with status 1: copystep count: error: " in ending
    assert "1 task failed" in ending
    assert (tmp_path / "elsewhere/samples/case/case.calls.bed").exists()
    assert not (tmp_path / "results").exists() and not list(tmp_path.rglob("trace*"))
    asked = [path.read_text().split() for path in tmp_path.glob("work/*/*/asked")]
    assert [words[:-1] for words in asked] == [["long", "1", "1536", "90"]] * 3
    segment, call, count = sorted(int(words[-1]) - 21 * GIGABYTE for words in asked)
    assert (segment, count) == (ratios.stat().st_size, 3 * GIGABYTE) and segment < call


def test_a_parameter_that_comes_too_late_stops_the_run(tmp_path):
    late = "outdir = 'out'; cloudRegion = 'r'; cloudProject = 'p'; awsCli = '/aws'; spot = true; queue = 'q'"
    config = f"params {{ {late} }}\nazure.batch.autoPoolMode = true\ngoogle.project = 'p'\n"
    said = with_config(tmp_path, config, profile="test", status=1)
    for name in ("outdir", "cloud-region", "aws-cli", "spot", "queue"):
        assert f"--{name} cannot take effect: give it on the command line" in said
    assert "--cloud-project" not in said and "Submitted" not in said


def test_a_mistyped_parameter_stops_the_run_wherever_it_is_given(tmp_path):
    (tmp_path / "run.yml").write_text("bed: targets.bed\n")
    words = ["-params-file", "run.yml", "--fasta", "x", "--max_memory", "8.GB", "--refrence", "x"]
    config = "params { bin_size = 500; pedigre = 'x'; partition = 'long' }\n"
    said = with_config(tmp_path, config, *words, profile="test", status=1)
    for fault in (
        "--bed is not a parameter; see --help-all",
        "--fasta is not a parameter; see --help-all",
        "--max_memory is not a parameter; write --max-memory",
        "--refrence is not a parameter; write --reference",
        "params.bin_size is not a parameter; write params.binSize",
        "params.pedigre is not a parameter; write params.pedigree",
    ):
        assert fault in said
    assert "partition" not in said


TROUBLE = """
params.queue = 'genomics'
executor.pollInterval = '1s'
process {
    withName: SEGMENT {
        beforeScript = { task.attempt == 1 ? 'scancel $SLURM_JOB_ID; sleep 60' : '' }
    }
    withName: CALL {
        memory = 64.GB
    }
}
"""


def test_slurm_retries_a_killed_job_explains_a_refused_one_and_resumes(tmp_path):
    with running_slurm() as cluster:
        details = {"sheet": f"sample,alignments\ncase,{CASE}\n", "profile": "slurm"} | cluster.environment
        said = with_config(tmp_path, TROUBLE, status=1, **details)
        assert "CALL (case)" in said and "Memory specification can not be satisfied" in said
        attempts = [(row["status"], row["memory"]) for row in trace(tmp_path) if "SEGMENT" in row["name"]]
        assert attempts == [("FAILED", "3 GB"), ("COMPLETED", "6 GB")]
        with_config(tmp_path, TROUBLE, "-resume", "--max-memory", "4.GB", **details)
        jobs = cluster.finished_jobs()
    assert tasks(tmp_path) == {"CALL": 1}
    assert {job["Partition"] for job in jobs} == {"genomics"}
    assert [job["JobState"] for job in jobs if "SEGMENT" in job["Name"]] == ["CANCELLED", "COMPLETED"]
    assert_same(tmp_path, "case", direct(tmp_path / "direct", CASE, reference=None))
