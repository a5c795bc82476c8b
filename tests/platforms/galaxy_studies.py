"""The workflows' planemo tests, and what the command line makes of the same files."""

import re

import yaml

from copystep.core.options.recipes import RECIPES
from helpers import copystep
from platforms.support import ROOT, assert_alike

FOLDER = ROOT / "galaxy/workflows"
WORKFLOWS = sorted(path.name.removesuffix(".gxwf.yml") for path in FOLDER.glob("*.gxwf.yml"))
SETTINGS = {
    **{name: {"assay": "tumor"} for name in ("tumor-normal", "tumor-normal-snps")},
    **{name: {"panel_from_batch": True} for name in ("sequencing-run", "sequencing-run-families")},
    **{f"recipe-{name}": {"recipe": name} for name in RECIPES},
    "nipt": {"assay": "nipt"},
    "joint-cohort": {"segment_method": "joint-slm", "bin_size": 1000},
}
OPTIONS = {"Reference genome": "reference", "Capture targets": "targets", "SNP sites": "snps"}
OPTIONS |= {"Genes": "genes", "Genes to watch": "watch", "Pedigree": "pedigree"}
OF_SAMPLES = {"Segments": "segments.tsv", "Calls": "calls.bed", "Calls as VCF": "calls.vcf.gz"}
OF_SAMPLES |= {"Chromosome table": "chromosomes.tsv", "Copy number table": "copy_number.tsv"}
OF_SAMPLES |= {"Exon table": "exons.tsv", "Gene table": "genes.tsv"}
OF_COHORT = {"Genotypes": "genotypes.vcf.gz", "Family table": "families.tsv"}
PLOTTED = {"Summary": "summary.json", "Figure": "genome.png", "Interactive report": "report.html"}
PLOTTED |= {"Report as PDF": "report.pdf"}


def inputs_of(workflow):
    """By label: a path, or for a collection a dictionary."""

    def files(entry):
        if "path" in entry:
            return (FOLDER / entry["path"]).resolve()
        return {element["identifier"]: files(element) for element in entry["elements"]}

    (test,) = yaml.safe_load((FOLDER / f"{workflow}.gxwf-tests.yml").read_text())
    return {label: files(entry) for label, entry in test["job"].items()}


def name_of(identifier):
    return re.sub(r"[^\w.-]", "_", identifier)


def run_directly(workflow, folder):
    """The results of `copystep run`, with plots where the test has a watch list."""
    given = inputs_of(workflow)
    rows = [(name_of(name), path, "", "") for name, path in given.get("Samples", {}).items()]
    rows += [(name, path, "", "control") for name, path in given.get("Controls", {}).items()]
    for name, pair in given.get("Tumor and normal pairs", {}).items():
        rows += [(name, pair["tumor"], "normal", ""), ("normal", pair["normal"], "", "")]
    lines = ["sample,alignments,counts,control,role"]
    for name, path, control, role in rows:
        source = f"{path}," if path.suffix == ".bam" else f",{path}"
        lines.append(f"{name},{source},{control},{role}")
    (folder / "sheet.csv").write_text("\n".join(lines) + "\n")
    options = {option: given[label] for label, option in OPTIONS.items() if label in given}
    options |= {"also": "pdf-report"} if "watch" in options else {"no_plots": True}
    results = folder / "direct"
    copystep("run", samplesheet=folder / "sheet.csv", outdir=results, **options, **SETTINGS.get(workflow, {}))
    return results


def families_page(results, page):
    """As `copystep run` makes it, but for the links between pages, which Galaxy cannot have."""
    given = inputs_of("sequencing-run-families")
    endings = {"segments": "segments.tsv", "calls": "calls.bed", "summary": "summary.json"}
    names = given["Samples"]
    words = [results / f"{name}.ratios.tsv.gz" for name in names]
    words += [f"--{option}={results}/{name}.{end}" for option, end in endings.items() for name in names]
    options = {OPTIONS[label]: given[label] for label in ("Genes", "Genes to watch", "Pedigree")}
    table = results / "cohort/families.tsv"
    copystep("plot", *words, **options, family_table=table, view="heatmap", report=page)
    return page.read_bytes()


def assert_same_results(user, invocation, workflow, results, in_containers=False):
    """Every table that both make, and with a watch list the samples' figures and reports too."""
    given = inputs_of(workflow)
    endings = OF_SAMPLES | (PLOTTED if "Genes to watch" in given else {})
    files = {
        (label, sample): results / f"{name_of(sample)}.{ending}"
        for label, ending in endings.items()
        for sample in given.get("Samples") or given["Tumor and normal pairs"]
        if label in invocation["output_collections"] and (label != "Gene table" or "Genes" in given)
    }
    files |= {
        (label, None): results / "cohort" / name
        for label, name in OF_COHORT.items()
        if label in invocation["outputs"] and len(given["Samples"]) > 1  # run genotypes no lone sample
    }
    assert ("Calls as VCF", "case") in files
    for (label, sample), path in files.items():
        if label == "Copy number table" and workflow == "single-samples":
            continue  # it is for tumors, and this test is of germline samples
        found = user.output(invocation, label, sample)
        if in_containers:
            assert_alike(found, path.read_bytes())
        else:
            assert found == path.read_bytes(), (label, sample)
