"""Each Galaxy workflow's planemo test: simulated samples, and the planted change that must be called."""

from typing import Any

import yaml
from scripts.frontends import steps
from scripts.frontends.galaxy_workflows import STUDIES, Study, workflow

DATATYPES = {".bam": "bam", ".fa.gz": "fasta.gz", ".tsv.gz": "tabular.gz", ".bed": "bed", ".vcf": "vcf"}
DATATYPES |= {".ped": "tabular", ".txt": "txt"}
EXOMES = {f"exome{number}": f"exome{number}.bam" for number in (1, 2, 3, 4)}
PAIR = {"case": "case.bam", "normal": "normal.bam"}
LOSS, GAIN = r"chr1\t40000\t60000\tDEL\t.*", r"chr2\t30000\t50000\tDUP\t.*"
TRISOMY = r"chr21\t0\t1000000\tDUP\t.*"


def is_prenatal(study: Study) -> bool:
    return study.compare == "panel" and not study.targets


def job(study: Study) -> dict[str, Any]:
    """By the workflow's inputs: a file's name, or for a collection a dictionary."""
    if is_prenatal(study):
        controls = {f"pregnancy{number}": f"pregnancy{number}.tsv.gz" for number in range(1, 6)}
        return {
            "Samples": {"case": "trisomy.tsv.gz"},
            "Controls": controls,
            "Reference genome": "miniature.fa.gz",
        }
    given: dict[str, Any] = {"Samples": {"case": "case.bam"}}
    if study.compare == "pairs":  # the normal comes first, since names must decide and not the order
        given = {"Tumor and normal pairs": {"case": {"normal": "normal.bam", "tumor": "case.bam"}}}
    elif study.compare == "panel":
        given["Controls"] = dict(list(EXOMES.items())[1:])
    elif study.families:
        given = {"Samples": dict(sorted((PAIR | EXOMES).items())), "Pedigree": "family.ped"}
    elif study.compare == "batch":
        given["Samples"] |= dict(list(EXOMES.items())[1:])
    elif study.genotypes:
        given = {"Samples": PAIR, "Pedigree": "family.ped"}
    elif study.asks_assay:
        given["Samples"]["""it's a "test"; $(x) -1"""] = "normal.bam"
    if study.targets:
        given["Capture targets"] = "targets.bed"
    if study.snps:
        given["SNP sites"] = "snps.vcf"
    if study.snps or study.families:
        given |= {"Genes": "genes.bed", "Genes to watch": "watch.txt"}
    return given | {"Reference genome": "reference.fa.gz"}


def staged(given: str | dict[str, Any]) -> dict[str, Any]:
    if isinstance(given, str):
        datatype = next(kind for end, kind in DATATYPES.items() if given.endswith(end))
        return {"class": "File", "path": f"../test-data/{given}", "filetype": datatype}
    elements = [{"identifier": name, **staged(element)} for name, element in given.items()]
    shape = "list:list" if "elements" in elements[0] else "list"
    return {"class": "Collection", "collection_type": shape, "elements": elements}


def has_line(pattern: str) -> dict[str, Any]:
    return {"asserts": {"has_line_matching": {"expression": pattern}}}


def case(study: Study) -> dict[str, Any]:
    # Some published methods miss the loss, which is the weaker change.
    planted = TRISOMY if is_prenatal(study) else GAIN if "recipe" in study.settings else LOSS
    outputs = {
        "Calls": {"element_tests": {"case": has_line(planted)}},
        "Cohort quality table": has_line(r"case\t.*"),
        "Calls in controls": has_line(r"(pregnancy|exome)4\t.*"),
        "Family table": has_line(r".*\bchr1\t.*\bDEL\t.*\tde_novo\t.*"),
    }
    return {
        "doc": "The planted change is called and reported.",
        "job": {label: staged(given) for label, given in job(study).items()},
        "outputs": {label: test for label, test in outputs.items() if label in workflow(study)["outputs"]},
    }


def files() -> dict[str, str]:
    return {
        f"galaxy/workflows/{name}.gxwf-tests.yml": f"# {steps.NOTICE}\n"
        + yaml.safe_dump([case(study)], sort_keys=False, default_flow_style=None, width=130)
        for name, study in STUDIES.items()
    }
