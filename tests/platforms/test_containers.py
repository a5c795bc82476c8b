"""Each image as a cluster runs it: offline, read-only, under a stranger's uid and with no home."""

import pytest

from helpers import header, rows
from platforms.support import AWKWARD_NAME, CASE, DATA, PLANTED, REFERENCE, ROOT, direct, execute, image

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("containers")]
STAGES = ("count", "normalize", "segment", "call", "plot")
CHAIN = {
    "count": ["/in/case.bam", "--reference=/in/reference.fa.gz", "--junctions=junctions", "-o", "counts"],
    "normalize": ["counts", "-o", "ratios"],
    "segment": ["ratios", "--junctions=junctions", "-o", "segments"],
    "call": ["segments", "--ratios=ratios", "--junctions=junctions", "--summary=summary", "-o", "calls"],
    "plot": [
        "ratios",
        "--segments=segments",
        "--calls=calls",
        "--summary=summary",
        "--report=page",
        "-o",
        "figure",
    ],
}


def confined(stage, folder, *command):
    folder.chmod(0o777)
    limits = ["--network=none", "--read-only", "--cap-drop=all", "--security-opt=no-new-privileges"]
    stranger = [
        "--user=54321:54321",
        "--passwd=false",
        "--env=HOME=/nonexistent",
        "--env=NUMBA_DEBUG_CACHE=1",
    ]
    mounts = [f"--volume={DATA}:/in:ro", f"--volume={folder}:/data"]
    return execute("podman", "run", "--rm", *limits, *stranger, *mounts, image(stage), *command)


def test_the_chain_gives_the_same_calls_and_compiles_nothing(tmp_path):
    for stage, arguments in CHAIN.items():
        naming = [f"--sample={AWKWARD_NAME}"] * (stage == "count")
        said = confined(stage, tmp_path, f"copystep-{stage}", *arguments, *naming).splitlines()
        assert [line for line in said if not line.startswith("[cache]")] == []
        # Numba logs an index for each kernel that it looks up, and data for each that it finds.
        assert sum("index loaded" in line for line in said) == sum("data loaded" in line for line in said)
        assert said or stage in ("normalize", "plot")
    expected = direct(tmp_path / "direct", CASE, sample=AWKWARD_NAME) / f"{AWKWARD_NAME}.calls.bed"
    assert (tmp_path / "calls").read_bytes() == expected.read_bytes()
    assert header(tmp_path / "calls")["sample"] == AWKWARD_NAME
    assert list(rows(tmp_path / "calls")[["chrom", "type"]].itertuples(index=False)) == PLANTED
    assert (tmp_path / "figure").read_bytes().startswith(b"\x89PNG")


def test_building_compiled_every_kernel(tmp_path):
    listed = confined("call", tmp_path, "cat", "/opt/copystep/uncompiled.txt")
    assert listed == "", "containers/warm.py must run these kernels"


@pytest.mark.parametrize("stage", STAGES)
def test_an_image_holds_its_own_stage_and_what_nextflow_needs(stage, tmp_path):
    script = "hash ps awk sed grep && ls /opt/copystep/bin /opt/copystep/lib/*/site-packages"
    held = set(confined(stage, tmp_path, "bash", "-c", script).split())
    assert ("pysam" in held, "matplotlib" in held) == (stage == "count", stage == "plot")
    assert held & {f"copystep-{name}" for name in STAGES} == {f"copystep-{stage}"}
    assert f"usage: copystep {stage}" in confined(stage, tmp_path)


def test_apptainer_runs_a_converted_image(tmp_path):
    execute(
        ROOT / "containers/convert.sh", tmp_path, "count", MKSQUASHFS_ARGS="-noI -noD -noF", ENGINE="podman"
    )
    (converted,) = tmp_path.glob("*.img")
    limits = [
        "--no-privs",
        "--containall",
        "--net",
        "--network=none",
        f"--bind={DATA}:/in:ro,{tmp_path}:/data",
    ]
    execute(
        "apptainer",
        "exec",
        *limits,
        "--pwd=/data",
        converted,
        "copystep-count",
        *CHAIN["count"][:-1],
        "counts.gz",
    )
    converted.unlink()
    expected = direct(tmp_path / "direct", CASE, reference=REFERENCE) / "case.counts.tsv.gz"
    assert (tmp_path / "counts.gz").read_bytes() == expected.read_bytes()
