"""A sequencing run with no controls: `copystep run --panel-from-batch`, and the files of a cohort."""

import gzip
import json

import pytest

from cases.kit import HG38, MB, captured, exons, targets
from copystep.core.annotation import features
from copystep.core.panels import file as panel_file
from copystep.run.driver import run
from copystep.run.settings import RunSettings
from helpers import attempt, contents, copystep, refusal, rows, text_of
from platforms.support import DATA

GENES = [(f"chr{1 + gene // 2}", (30 + gene) * MB, 15) for gene in range(20)]
BINS = targets([*GENES, ("chrX", 31 * MB, 40)])
LOSS = exons(BINS, "chr2", 3, 9, 1)
NAMES = ["child", "father", "mother", *(f"other{number}" for number in range(7))]
PEDIGREE = "F child father mother 2 2\nF father 0 0 1 1\nF mother 0 0 2 1\n"
BATCH = {"panel_from_batch": True, "genome": HG38[1], "no_plots": True}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Each sample's counts. The child has its mother's deletion."""
    folder = tmp_path_factory.mktemp("run")
    (folder / "family.ped").write_text(PEDIGREE)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for number, name in enumerate(NAMES):
            captured(f"{name}.tsv", BINS, [LOSS] * (name in ("child", "mother")), ["XX", "XY"][number % 2])
    return {name: folder / f"{name}.tsv" for name in NAMES} | {"pedigree": folder / "family.ped"}


def counts_of(library):
    return [library[name] for name in NAMES]


def genotyped(path):
    return next(line for line in text_of(path).splitlines() if line.startswith("#CHROM")).split("\t")[9:]


def test_a_batch_gives_the_bytes_of_its_stages_and_a_bad_library_costs_nothing(library, tmp_path):
    out, pedigree = tmp_path / "out", library["pedigree"]
    (cut := tmp_path / "cut.tsv.gz").write_bytes(gzip.compress(b"##kind=counts\n" * 10_000)[:-20])
    result = attempt("run", cut, *counts_of(library)[::-1], pedigree=pedigree, outdir=out, threads=2, **BATCH)
    assert result.returncode == 1 and "1 of 11 samples failed; the others are complete" in result.stderr
    assert list(rows(out / "child.calls.bed")[["chrom", "type"]].itertuples(index=False)) == [("chr2", "DEL")]
    assert len(rows(out / "child.exons.tsv")) == len(BINS)

    cohort = tmp_path / "cohort"
    cohort.mkdir()
    each = {
        end: [out / f"{name}.{end}" for name in NAMES]
        for end in ("counts.tsv.gz", "ratios.tsv.gz", "calls.vcf.gz")
    }
    shared, panel = {"pedigree": pedigree, "genome": HG38[1]}, cohort / "panel.npz"
    copystep(
        "panel",
        *each["counts.tsv.gz"],
        panel_from_batch=True,
        output=panel,
        audit=cohort / "audit.tsv",
        **shared,
    )
    tables = {"output": cohort / "genotypes.vcf.gz", "family_table": cohort / "families.tsv"}
    copystep("genotype", *each["ratios.tsv.gz"], calls=each["calls.vcf.gz"], **tables, **shared)
    assert contents(out / "cohort") == contents(cohort)
    copystep("run", library["mother"], panel=panel, outdir=tmp_path / "alone", no_plots=True, **shared)
    assert contents(tmp_path / "alone").items() <= contents(out).items()


def test_a_sheets_controls_join_the_batch_and_its_sexes_are_checked(library, tmp_path):
    cases = {"child": "F", "father": "F"}
    lines = [
        f"{name},{library[name]},{cases.get(name, '')},{'' if name in cases else 'control'}" for name in NAMES
    ]
    (sheet := tmp_path / "sheet.csv").write_text("\n".join(["sample,counts,sex,role", *lines]))
    copystep("run", samplesheet=sheet, outdir=tmp_path, **BATCH)
    assert sorted(rows(tmp_path / "cohort/audit.tsv")["sample"]) == NAMES
    assert sorted(path.name for path in tmp_path.glob("*.calls.bed")) == [
        "child.calls.bed",
        "father.calls.bed",
    ]
    assert genotyped(tmp_path / "cohort/genotypes.vcf.gz") == ["child", "father"]
    (reason,) = json.loads((tmp_path / "father.summary.json").read_text())["quality_control"]["reasons"]
    assert "stated to be female" in reason
    assert "has father as male" in refusal(
        "run", samplesheet=sheet, pedigree=library["pedigree"], outdir=tmp_path, **BATCH
    )


def test_ratios_are_genotyped_under_the_sheets_names(tmp_path):
    ratios = DATA / "case.ratios.tsv.gz"
    (tmp_path / "plain.csv").write_text(rows(ratios)[["chrom", "start", "end", "log2"]].to_csv(index=False))
    (sheet := tmp_path / "sheet.csv").write_text(f"sample,ratios\nours,{ratios}\narray,plain.csv\n")
    copystep("run", samplesheet=sheet, outdir=tmp_path, no_plots=True)
    assert genotyped(tmp_path / "cohort/genotypes.vcf.gz") == ["array", "ours"]


def test_samples_of_two_genomes_are_called_but_not_genotyped(library, tmp_path):
    inputs = (DATA / "case.counts.tsv.gz", tmp_path / "human.tsv")
    copystep("count", library["child"], genome=HG38[1], output=inputs[1])
    assert "not genotyped together" in copystep("run", *inputs, outdir=tmp_path, no_plots=True).stderr
    assert len(list(tmp_path.glob("*.calls.bed"))) == 2 and not list(tmp_path.glob("cohort/*"))


def test_side_files_are_read_once(library, tmp_path, monkeypatch):
    (genes := tmp_path / "genes.bed").write_text(f"chr2\t{LOSS.start}\t{LOSS.end}\tLOST\n")
    copystep("panel", *counts_of(library)[3:], genome=HG38[1], output=(panel := tmp_path / "panel.npz"))
    reads = []
    for module, name in ((features, "read_genes"), (panel_file, "StoredArrays")):
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda path, *more, real=real: reads.append(path) or real(path, *more)
        )
    options = {"panel": panel, "genes": genes, "genome": HG38[1], "no_plots": True}
    run(RunSettings.of(inputs=counts_of(library)[:3], outdir=tmp_path, **options))
    assert sorted(reads) == [genes, panel]
    assert "LOST" in text_of(tmp_path / "mother.calls.bed")


def test_a_rerun_leaves_no_stale_exons_or_genotypes(library, tmp_path):
    (sites := tmp_path / "sites.bed").write_text(f"chr2\t{LOSS.start}\t{LOSS.end}\n")
    options = {"outdir": tmp_path / "out", "no_plots": True, "genome": HG38[1]}
    copystep("run", library["child"], genotype=sites, **options)
    made = [tmp_path / "out/child.exons.tsv", tmp_path / "out/cohort/genotypes.vcf.gz"]
    assert genotyped(made[1]) == ["child"]
    windows = "".join(f"chr1\t{at}\t{at + 1000}\t{100 + at % 7}\n" for at in range(0, 200_000, 1000))
    (genome := tmp_path / "genome.tsv").write_text("chrom\tstart\tend\treads\n" + windows)
    copystep("run", genome, **options)
    assert all(path.exists() for path in made)
    copystep("run", genome, sample="child", **options)
    assert not any(path.exists() for path in made)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"panel": __file__}, "and --panel each give"),
        ({"control": __file__}, "and --control each give"),
        ({"assay": "tumor"}, "tumors share"),
        ({"recipe": "wisecondorx"}, "default panel method"),
        ({"recipe": "cnv-pcc"}, "own bins"),
        ({"assay": "nipt", "genotype": __file__}, "--genotype needs"),
        ({"purity": 0.5}, "--purity needs"),
    ],
)
def test_options_that_contradict_a_batch(options, cause, library, tmp_path):
    assert cause in refusal("run", *counts_of(library), outdir=tmp_path, **BATCH, **options)
    assert not contents(tmp_path)


def test_inputs_that_cannot_make_a_batch_are_refused_before_counting(library, tmp_path):
    given = {"outdir": tmp_path / "out", **BATCH}
    assert "at least" in refusal("run", library["child"], library["other1"], **given)
    assert "3 families" in refusal("run", *counts_of(library)[:4], pedigree=library["pedigree"], **given)
    (ratios := tmp_path / "ratios.tsv").write_text("chrom\tstart\tend\tlog2\nchr1\t0\t100\t0.1\n")
    assert f"{ratios} holds ratios" in refusal("run", *counts_of(library), ratios, **given)
    for text, cause in {
        PEDIGREE.replace("0 0 1", "0 0 2"): "line 1: the father",
        "F a 0 0 1 1": "none of the",
    }.items():
        (pedigree := tmp_path / "family.ped").write_text(text)
        assert cause in refusal("run", *counts_of(library), pedigree=pedigree, **given)
    assert not contents(tmp_path / "out")
