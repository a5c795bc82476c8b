"""The pipeline under the real engine."""

import csv
import re
import shutil
from collections import Counter

import numpy as np
import pysam
import pytest

from copystep.core.options.recipes import RECIPES
from helpers import copystep, followed_links, header, rows, text_of
from platforms.studies import STUDIES, SequencingRun
from platforms.support import (
    AWKWARD_NAME,
    CASE,
    DATA,
    NORMAL,
    PLANTED,
    REFERENCE,
    ROOT,
    assert_alike,
    direct,
    engine,
    execute,
)

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("nextflow")]
# The second variable leaves parameters as text, as later releases do.
STRICT = {"NXF_SYNTAX_PARSER": "v2", "NXF_DISABLE_PARAMS_TYPE_DETECTION": "true"}


def nextflow(folder, *words, **details):
    return execute(engine("nextflow/nextflow"), *words, cwd=folder, **details)


def pipeline(folder, *words, sheet=None, profile="test,podman", **details):
    if sheet:
        (folder / "sheet.csv").write_text(sheet, newline="")
        words += ("--input", "sheet.csv")
    return nextflow(folder, "run", ROOT, "-ansi-log", "false", "-profile", profile, *words, **details)


def trace(folder):
    with (folder / "results/pipeline_info/trace.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def tasks(folder, status="COMPLETED"):
    return Counter(row["name"].split()[0].split(":")[-1] for row in trace(folder) if row["status"] == status)


def result(folder, sample, ending="calls.bed"):
    return folder / f"results/samples/{sample}/{sample}.{ending}"


def assert_same(folder, sample, expected):
    for ending in ("segments.tsv", "calls.bed", "calls.vcf.gz", "summary.json"):
        assert_alike(
            result(folder, sample, ending).read_bytes(), (expected / f"{sample}.{ending}").read_bytes()
        )


def assert_same_panel(found, expected):
    with np.load(found) as one, np.load(expected) as other:
        assert one.files == other.files
        assert_alike(one["panel.json"], other["panel.json"])
        for name in one.files[1:]:
            here, there = (arrays[name].astype(float) for arrays in (one, other))
            if name.endswith(("patterns", "components")):  # an eigenvector has no sign of its own
                here *= np.where((here * there).sum(axis=1, keepdims=True) < 0, -1, 1)
            if name.endswith("neighbours"):  # bins that are almost equally near may trade places
                assert (np.sort(here) != np.sort(there)).any(axis=1).mean() < 0.01
            else:
                precision = 1e-3 if one[name].dtype == np.float16 else 1e-4
                scale = np.nanmax(np.abs(there), initial=0)
                np.testing.assert_allclose(here, there, rtol=0, atol=precision * scale, err_msg=name)


def test_lint_finds_nothing(tmp_path):
    said = nextflow(
        tmp_path, "lint", *(ROOT / name for name in ("main.nf", "nextflow.config", "modules", "conf"))
    )
    assert "had no errors" in said and "Warn" not in said


def test_the_test_profile_gives_the_calls_of_copystep_run(tmp_path):
    assert "WARN" not in pipeline(tmp_path)
    assert_same(tmp_path, "single", direct(tmp_path / "direct", CASE, sample="single"))
    assert_same(tmp_path, "paired", direct(tmp_path / "direct", CASE, sample="paired", control=NORMAL))
    assert list(rows(result(tmp_path, "paired"))[["chrom", "type"]].itertuples(index=False)) == PLANTED
    assert result(tmp_path, "single", "genome.png").read_bytes().startswith(b"\x89PNG")
    assert not result(tmp_path, "single", "copy_number.tsv").exists()
    table = result(tmp_path, "single", "chromosomes.tsv")
    assert_alike(table.read_bytes(), (tmp_path / "direct" / table.name).read_bytes())
    assert "paired" in (tmp_path / "results/cohort/quality.tsv").read_text()
    assert "\tpaired\tsingle\n" in text_of(tmp_path / "results/cohort/genotypes.vcf.gz")
    assert "call: copystep " in (tmp_path / "results/pipeline_info/versions.yml").read_text()


def test_tumors_get_their_tables(tmp_path):
    options = {"assay": "tumor", "purity": 1, "ploidy": 2}
    pipeline(tmp_path, *(f"--{name}={value}" for name, value in options.items()))
    expected = direct(tmp_path / "direct", CASE, sample="single", **options)
    for ending in ("copy_number.tsv", "chromosomes.tsv"):
        assert_alike(
            result(tmp_path, "single", ending).read_bytes(), (expected / f"single.{ending}").read_bytes()
        )
    assert "Copies in the tumor" in result(tmp_path, "single", "report.html").read_text()
    assert "its own ploidy" in (tmp_path / "results/cohort/report.html").read_text()


def test_a_spreadsheets_sheet_with_a_shared_control_runs_and_resumes_under_the_strict_parser(tmp_path):
    (tmp_path / "my reads").mkdir()
    shutil.copy(CASE, tmp_path / "my reads/a.bam")
    (tmp_path / "cut.bam").write_bytes(CASE.read_bytes()[:200_000])
    (tmp_path / "plain.csv").write_text(
        rows(DATA / "case.counts.tsv.gz")[["chrom", "start", "end", "reads"]].to_csv(index=False)
    )
    sheet = "\ufeffBatch 7;;;;\r\nSample;Alignments;Counts;Control;Sex\r\n"
    sheet += f'007;"my reads/a.bam";;N;F\r\n;;;;\r\nB;;{DATA}/case.counts.tsv.gz;N;\r\n'
    sheet += f"C;;plain.csv;;\r\nD;cut.bam;;;\r\nN;{NORMAL};;;\r\n"
    options = ["--no-plots", "--keep-duplicates", "false", "--snps", DATA / "snps.vcf"]
    said = pipeline(tmp_path, *options, sheet=sheet, status=1, **STRICT)
    assert "COUNT (D) failed with status 1: copystep count: error: alignments/cut.bam: " in said
    assert tasks(tmp_path) == {
        "COMPOSITION": 1,
        "COUNT": 3,
        "NORMALIZE": 3,
        "SEGMENT": 3,
        "CALL": 3,
        "GENOTYPE": 1,
    }
    expected = direct(
        tmp_path / "direct", CASE, sample="007", control=NORMAL, sex="female", snps=DATA / "snps.vcf"
    )
    assert_same(tmp_path, "007", expected)
    changed = ["-resume", "--min-quality", "0", "--also", "bedgraph,multiqc"]
    pipeline(
        tmp_path,
        *options,
        *changed,
        sheet=sheet.replace("D;cut.bam;;;\r\n", ""),
        **STRICT,
    )
    assert tasks(tmp_path) == {"CALL": 3, "GENOTYPE": 1}
    assert header(result(tmp_path, "B"))["call.min_quality"] == "0.0"
    assert result(tmp_path, "B", "copystep_mqc.json").exists()


@pytest.mark.parametrize("recipe", [name for name in RECIPES if f"recipe-{name}" not in STUDIES])
def test_a_recipe_gives_the_calls_of_copystep_run(recipe, tmp_path):
    pipeline(tmp_path, "--recipe", recipe, "--no-plots", sheet=f"sample,alignments\ncase,{CASE}\n")
    assert_same(tmp_path, "case", direct(tmp_path / "direct", CASE, recipe=recipe))


@pytest.mark.parametrize("name", STUDIES)
def test_a_panel_is_built_from_the_rows_marked_as_controls(name, tmp_path):
    study = STUDIES[name](tmp_path)
    sheet = f"sample,{'alignments' if study.case == CASE else 'counts'},role\ncase,{study.case},\n"
    sheet += "".join(f"{control},{path},control\n" for control, path in study.controls.items())
    options = [word for key, value in study.options.items() for word in (f"--{key}", value)]
    pipeline(tmp_path, "--no-plots", "--reference", study.reference, *options, sheet=sheet)
    expected = study.expected(tmp_path / "direct")
    assert_same_panel(tmp_path / "results/panel/panel.npz", expected / "panel.npz")
    assert_same(tmp_path, "case", expected)
    assert study.finding in rows(result(tmp_path, "case"))[["chrom", "type"]].itertuples(index=False)
    assert all(name in (tmp_path / "results/panel/false_calls.tsv").read_text() for name in study.controls)


def files_in(folder, *patterns):
    return {path.name: path.read_bytes() for pattern in patterns for path in folder.glob(pattern)}


def test_a_sequencing_run_goes_from_bams_to_the_files_of_copystep_run(tmp_path):
    study = SequencingRun(tmp_path)
    (tmp_path / "cut.bam").write_bytes(CASE.read_bytes()[:200_000])
    options = [
        "--no-plots",
        "--panel-from-batch",
        *(f"--{name}={path}" for name, path in study.options.items()),
    ]
    said = pipeline(
        tmp_path, *options, sheet=study.sheet + "cut,cut.bam\n", profile="test", status=1, **STRICT
    )
    assert "COUNT (cut) failed" in said
    assert files_in(tmp_path / "results", "samples/*/*", "cohort/*") == files_in(
        study.expected, "*.*", "cohort/*"
    )
    assert {"case.exons.tsv", "genotypes.vcf.gz", "panel.npz"} <= files_in(
        study.expected, "*.*", "cohort/*"
    ).keys()
    assert PLANTED[0] in rows(result(tmp_path, "case"))[["chrom", "type"]].itertuples(index=False)


def test_a_sheet_of_counts_gives_the_files_of_copystep_run(tmp_path):
    names = {"b": "control1", "a": "control2", "control3": "control3"}
    sheet = f"sample,counts,role,sex\npatient,{DATA}/case.counts.tsv.gz,,\n"
    for (name, file), sex in zip(names.items(), ["M", "female", ""], strict=True):
        sheet += f"{name},{DATA}/{file}.counts.tsv.gz,control,{sex}\n"
    pipeline(tmp_path, "--no-plots", "--genotype", DATA / "genes.bed", sheet=sheet, profile="test")
    expected = direct(tmp_path / "direct", samplesheet=tmp_path / "sheet.csv", genotype=DATA / "genes.bed")
    shared = ("panel/*", "cohort/*")
    assert files_in(tmp_path / "results", "samples/*/*", *shared) == files_in(expected, "*.*", *shared)
    # This genome has no X, so only the command shows the sexes.
    scripts = [path.read_text() for path in tmp_path.glob("work/*/*/.command.sh")]
    (building,) = (script for script in scripts if "--males" in script)
    assert re.findall(r"--(males|females)\W+(\w+)", building) == [("females", "a"), ("males", "b")]


@pytest.mark.parametrize("genotyping_fails", [False, True])
def test_the_cohorts_page_has_its_family_and_leads_to_the_reports(genotyping_fails, tmp_path):
    names = {"kid": "case", "mum.1": "control1"}
    sheet = "sample,counts\n" + "".join(
        f"{name},{DATA}/{file}.counts.tsv.gz\n" for name, file in names.items()
    )
    (tmp_path / "run.ped").write_text("F\tkid\t0\tmum.1\t0\t2\n")
    (tmp_path / "sites.bed").write_text("chr1\t9\t5\n")
    (tmp_path / "watch.txt").write_text("chr1:1-90000\n")
    known = [tmp_path / "a/known.bed", tmp_path / "b/known.bed"]
    for path, place in zip(known, ("chr1\t0\t150000", "chr2\t0\t100000"), strict=True):
        path.parent.mkdir()
        path.write_text(f"{place}\tregion_{path.parent.name}\n")
    given = {"pedigree": tmp_path / "run.ped", "genes": DATA / "genes.bed", "watch": tmp_path / "watch.txt"}
    options = [f"--{name}={path}" for name, path in given.items()]
    options += ["--known-regions=a/known.bed,b/known.bed", *["--genotype=sites.bed"] * genotyping_fails]
    pipeline(tmp_path, *options, sheet=sheet, profile="test", status=int(genotyping_fails), **STRICT)
    page = tmp_path / "results/cohort/report.html"
    assert followed_links(page) == {result(tmp_path, name, "report.html") for name in names}
    text = page.read_text()
    assert "mum.1 (mother)" in text and ("Inheritance was not determined" in text) == genotyping_fails
    if not genotyping_fails:
        expected = tmp_path / "direct"
        given |= {"samplesheet": tmp_path / "sheet.csv", "reference": REFERENCE}
        copystep("run", "--known-regions", *known, outdir=expected, **given)
        # The cohort's pages differ in where their links lead.
        found, wanted = (
            files_in(folder, samples, "cohort/*") | {"report.html": None}
            for folder, samples in ((tmp_path / "results", "samples/*/*"), (expected, "*.*"))
        )
        assert found == wanted and {"kid.report.html", "kid.genes.tsv", "families.tsv"} <= found.keys()


def test_a_large_file_is_counted_in_pieces_to_the_same_bytes(tmp_path):
    pysam.index(shutil.copy(CASE, str(tmp_path / "deep.bam")))
    options = ["--piece-gigabytes", CASE.stat().st_size / 2.5e9, "--snps", DATA / "snps.vcf", "--no-plots"]
    said = pipeline(tmp_path, *options, sheet="sample,alignments\ncase,deep.bam\n", profile="test")
    assert "WARN" not in said
    assert tasks(tmp_path) == {"COUNT_PIECE": 3, "MERGE": 1, "NORMALIZE": 1, "SEGMENT": 1, "CALL": 1}
    expected = direct(tmp_path / "direct", CASE, snps=DATA / "snps.vcf")
    assert files_in(tmp_path / "results", "samples/*/*") == files_in(expected, "*")


def test_a_ready_panel_goes_to_normalize_and_call(tmp_path):
    counts, panel = DATA / "case.counts.tsv.gz", DATA / "panel.npz"
    pipeline(
        tmp_path, "--no-plots", "--panel", panel, sheet=f"sample,counts\ncase,{counts}\n", profile="test"
    )
    assert_same(tmp_path, "case", direct(tmp_path / "direct", counts, panel=panel))


def test_joint_segmentation_waits_for_the_whole_cohort(tmp_path):
    sheet = f"sample,counts\nnormal,{DATA}/normal.counts.tsv.gz\ncase,{DATA}/case.counts.tsv.gz\n"
    pipeline(tmp_path, "--segment-method", "joint-slm", "--no-plots", sheet=sheet, profile="test")
    inputs = [DATA / "normal.counts.tsv.gz", DATA / "case.counts.tsv.gz"]
    assert_same(tmp_path, "case", direct(tmp_path / "direct", *inputs, segment_method="joint-slm"))


def test_a_sites_arguments_add_to_the_runs(tmp_path):
    (tmp_path / "site.config").write_text(
        "process.ext = [site: 'ours']\nprocess { withName: CALL { ext.args = '--ploidy 3' } }\n"
    )
    sheet = f"sample,ratios\ncase,{DATA}/case.ratios.tsv.gz\n"
    pipeline(tmp_path, "-c", "site.config", "--no-plots", "--min-quality=3", sheet=sheet, profile="standard")
    recorded = header(result(tmp_path, "case"))
    assert (recorded["call.min_quality"], recorded["call.ploidy"]) == ("3.0", "3.0")


def test_the_manuals_other_pipeline_includes_two_modules_and_gets_the_commands_bytes(tmp_path):
    manual = (ROOT / "docs/nextflow.md").read_text().partition("## Modules")[2]
    script, config = re.findall(r"```groovy\n(.*?)```", manual, re.DOTALL)[:2]
    for name in ("count", "normalize"):
        shutil.copytree(ROOT / "modules/copystep" / name, tmp_path / "modules/copystep" / name)
    # No samplesheet stands between this name and the command.
    (tmp_path / "main.nf").write_text(script.replace("'S1'", "env('SAMPLE')"))
    (tmp_path / "nextflow.config").write_text(config)
    for path, name in ((CASE, "s1.bam"), (REFERENCE, "genome.fa")):
        shutil.copy(path, tmp_path / name)
    nextflow(tmp_path, "run", "main.nf", SAMPLE=AWKWARD_NAME)
    counts, ratios = tmp_path / "counts.tsv.gz", tmp_path / "ratios.tsv.gz"
    copystep("count", CASE, sample=AWKWARD_NAME, reference=REFERENCE, bin_size=1000, output=counts)
    copystep("normalize", counts, reference=REFERENCE, output=ratios)
    assert files_in(tmp_path, "results/*") == {
        f"{AWKWARD_NAME}.ratios.tsv.gz": ratios.read_bytes(),
    }
    assert [path.read_bytes() for path in tmp_path.glob("work/*/*/raw.counts.tsv.gz")] == [
        counts.read_bytes()
    ]


def test_stubs_make_every_output_and_a_resumed_run_repeats_no_task(tmp_path):
    for again in ([], ["-resume"]):
        pipeline(tmp_path, "-stub", "--figure-format", "svg", *again, profile="test")
    assert not tasks(tmp_path) and {"COMPOSITION", "GENOTYPE", "COHORT"} <= tasks(tmp_path, "CACHED").keys()
    assert result(tmp_path, "single", "genome.svg").stat().st_size == 0
    assert (tmp_path / "results/cohort/heatmap.svg").exists()


def test_a_bad_sheet_is_refused_by_row_before_any_task(tmp_path):
    shutil.copy(CASE, tmp_path / "$HOME.bam")
    faults = {
        f"{AWKWARD_NAME},{CASE},,,": f"the sample name '{AWKWARD_NAME}' cannot be used",
        f"GOOD,{CASE},,,": "the sample GOOD is already in row 2",
        "lost,lost.bam,,,": f"{tmp_path}/lost.bam is not a file",
        "dollar,$HOME.bam,,,": "the path",
        f"both,{CASE},{CASE},,": "fill in exactly one",
        f"orphan,{CASE},,nobody,": "the control 'nobody' must be",
        f"self,{CASE},,self,": "the control 'self' must be",
        f"sexed,{CASE},,,other": "sex cannot be 'other'",
        f"long,{CASE},,,,extra": "'extra' is in a column with no name",
    }
    sheet = "\n".join(["sample,alignments,counts,control,sex", f"good,{CASE},,,", *faults])
    said = pipeline(tmp_path, sheet=sheet, status=1)
    for row, message in enumerate(faults.values(), 3):
        assert f"row {row}: {message}" in said
    assert "row 2:" not in said and "Submitted" not in said


def test_a_faulty_pedigree_is_refused_before_any_sample_is_counted(tmp_path):
    (tmp_path / "run.ped").write_text("F kid 0 0 1 2\n")
    sheet = f"sample,alignments,sex\nkid,{CASE},female\n"
    said = pipeline(tmp_path, "--pedigree", "run.ped", sheet=sheet, profile="test", status=1)
    assert "it has kid as male" in said
    assert not tasks(tmp_path) and tasks(tmp_path, "FAILED") == {"CHECK_PEDIGREE": 1}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--max-memory", "32"], "--max-memory cannot be '32'; write it like 32.GB"),
        (["--purity", "60"], "--purity must be at most 1"),
    ],
)
def test_a_bad_parameter_is_refused(words, message, tmp_path):
    assert message in pipeline(tmp_path, *words, status=1)


def test_help_lists_the_parameters(tmp_path):
    said = nextflow(tmp_path, "run", ROOT, "--help")
    assert "--segment-method multiscale|cbs" in said and "--cbs-alpha" not in said


@pytest.mark.parametrize(
    ("profile", "expected"),
    [
        ("conda", ["conda.enabled = true"]),
        ("awsbatch,docker", ["process.executor = 'awsbatch'", "aws.batch.maxSpotAttempts = 5"]),
        ("google-batch", ["process.executor = 'google-batch'", "google.batch.maxSpotAttempts = 5"]),
        ("azurebatch", ["process.executor = 'azurebatch'", "azure.batch.autoPoolMode = true"]),
    ],
)
def test_cluster_and_cloud_profiles_resolve(profile, expected, tmp_path):
    """Only printed, never run: a cloud executor would look for credentials on the network."""
    settings = nextflow(tmp_path, "config", ROOT, "-flat", "-profile", profile, **STRICT).splitlines()
    assert set(expected) <= set(settings)
    assert any(line.startswith("process.disk") for line in settings) == ("batch" in profile)
