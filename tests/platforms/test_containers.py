"""Each image as a cluster runs it: offline, read-only, under a stranger's uid and with no home."""

import re
import shutil

import pytest

from helpers import header, rows
from platforms.support import (
    AWKWARD_NAME,
    CASE,
    DATA,
    PLANTED,
    ROOT,
    assert_alike,
    direct,
    engine,
    execute,
    image,
)

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("containers")]
STAGES = ("count", "normalize", "segment", "call", "plot")
KERNELS = {"numba", "llvmlite"}
OWN_PACKAGES = dict.fromkeys(STAGES, KERNELS) | {
    "count": KERNELS | {"pysam"},
    "call": KERNELS | {"scipy"},
    "plot": {"matplotlib"},
}
LARGEST_IMAGE = 500_000_000  # bytes, unpacked and with the base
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
        "--pdf-report=sheet",
        "--genes=genes.gtf",
        "--gene-matrix=matrix",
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
    (tmp_path / "genes.gtf").write_text('chr1\t.\texon\t1\t150000\t.\t+\t.\tgene_id "WIDE1";\n')
    for stage, arguments in CHAIN.items():
        naming = [f"--sample={AWKWARD_NAME}"] * (stage == "count")
        said = confined(stage, tmp_path, f"copystep-{stage}", *arguments, *naming).splitlines()
        # The log has a line for each kernel, found or not.
        assert [line for line in said if not line.startswith("[cache] data loaded")] == []
        assert said or stage in ("normalize", "plot")
    expected = direct(tmp_path / "direct", CASE, sample=AWKWARD_NAME) / f"{AWKWARD_NAME}.calls.bed"
    assert_alike((tmp_path / "calls").read_bytes(), expected.read_bytes())
    assert header(tmp_path / "calls")["sample"] == AWKWARD_NAME
    assert list(rows(tmp_path / "calls")[["chrom", "type"]].itertuples(index=False)) == PLANTED
    assert (tmp_path / "figure").read_bytes().startswith(b"\x89PNG")
    assert all("WIDE1" in (tmp_path / name).read_text() for name in ("page", "matrix"))
    assert (tmp_path / "sheet").read_bytes().startswith(b"%PDF")


def test_building_compiled_every_kernel(tmp_path):
    listed = confined("call", tmp_path, "cat", "/opt/copystep/uncompiled.txt")
    assert listed == "", "containers/warm.py must run these kernels"


@pytest.mark.parametrize("stage", STAGES)
def test_an_image_holds_its_own_stage_and_what_nextflow_needs(stage, tmp_path):
    script = "hash ps awk sed grep && ls /opt/copystep/bin /opt/copystep/lib/*/site-packages"
    held = set(confined(stage, tmp_path, "bash", "-c", script).split())
    assert held & {"pip", "pysam", "scipy", "matplotlib", "numba", "llvmlite"} == OWN_PACKAGES[stage]
    assert held & {f"copystep-{name}" for name in STAGES} == {f"copystep-{stage}"}
    assert ("copystep-genotype" in held) == (stage == "call")
    assert f"usage: copystep {stage}" in confined(stage, tmp_path)


@pytest.mark.parametrize("stage", ["segment", "plot"])
def test_an_image_starts_from_bytecode(stage, tmp_path):
    command = [f"copystep-{stage}", "/in/case.ratios.tsv.gz", "-o", "result"]
    said = confined(stage, tmp_path, "env", "PYTHONVERBOSE=1", *command)
    assert "pandas/__pycache__" in said
    assert re.findall(r"code object from (/.*\.py)$", said, re.MULTILINE) == []


@pytest.mark.parametrize("stage", STAGES)
def test_an_image_is_small(stage):
    assert int(execute("podman", "image", "inspect", "--format={{.Size}}", image(stage))) <= LARGEST_IMAGE


def test_converted_images_run_under_apptainer_alone_and_from_nextflow(tmp_path):
    library, ratios = tmp_path / "images", DATA / "case.ratios.tsv.gz"
    uncompressed = {"MKSQUASHFS_ARGS": "-noI -noD -noF", "ENGINE": "podman"}
    execute(ROOT / "containers/convert.sh", library, "segment", "call", **uncompressed)
    expected = direct(tmp_path / "direct", ratios)

    limits = [
        "--no-privs",
        "--containall",
        "--net",
        "--network=none",
        f"--bind={DATA}:/in:ro,{tmp_path}:/data",
    ]
    command = ["copystep-segment", f"/in/{ratios.name}", "-o", "/data/segments"]
    execute("apptainer", "exec", *limits, *library.glob("*-segment-*.img"), *command)
    assert_alike((tmp_path / "segments").read_bytes(), (expected / "case.segments.tsv").read_bytes())

    (tmp_path / "sheet.csv").write_text(f"sample,ratios\ncase,{ratios}\n")
    (tmp_path / "root.config").write_text("apptainer.runOptions = '--no-privs'\n")  # or it fails as root
    words = [
        "run",
        ROOT,
        "-profile",
        "test,apptainer",
        "-c",
        "root.config",
        "--input",
        "sheet.csv",
        "--no-plots",
    ]
    execute(engine("nextflow/nextflow"), *words, cwd=tmp_path, NXF_APPTAINER_LIBRARYDIR=str(library))
    calls = tmp_path / "results/samples/case/case.calls.bed"
    assert_alike(calls.read_bytes(), (expected / calls.name).read_bytes())
    assert all("apptainer exec" in script.read_text() for script in tmp_path.glob("work/*/*/.command.run"))
    shutil.rmtree(library)
