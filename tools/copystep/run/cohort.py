"""What is made of all the samples together."""

from pathlib import Path
from typing import Any

from copystep.core.errors import DataError, describe_error
from copystep.core.io.outputs import Outputs, writing
from copystep.core.runtime.log import note
from copystep.run.chain import RATIOS, Chain, run_stage
from copystep.run.settings import GENOTYPE_FILES, PANEL_FILES, RunSettings

PLOTTED = (
    *("heatmap.png", "heatmap.svg", "heatmap.pdf", "report.html", "report.pdf"),
    *("quality.tsv", "segments.seg", "genes.tsv"),
)


def write_cohort(settings: RunSettings, cases: list[Chain]) -> None:
    folder, is_batch = settings.outdir / "cohort", len(cases) > 1
    genotypes = settings.for_call().assay == "germline" and (is_batch or (cases and settings.genotype))
    # A sample that joins an earlier run's folder makes nothing there wrong.
    if is_batch or genotypes or any(chain.is_rerun for chain in cases):
        earlier = [*PLOTTED, *GENOTYPE_FILES.values()]
        if is_batch and not settings.panel_from_batch and not is_panel_in(folder, settings):
            earlier += PANEL_FILES.values()
        with Outputs(settings, check_inputs=False) as outputs:
            outputs.remove(folder / name for name in earlier)
    if genotypes or (is_batch and not settings.no_plots):
        with writing(folder):
            folder.mkdir(exist_ok=True)
    cases, failure = sorted(cases, key=lambda chain: chain.sample), None
    try:
        if genotypes:
            genotype(settings, cases, folder)
    except Exception as error:  # it must not cost the cohort's page
        failure = error
    if is_batch and not settings.no_plots:
        plot(settings, cases, folder)
    is_wanted = settings.genotype or settings.pedigree or settings.panel_from_batch
    if isinstance(failure, DataError) and not is_wanted:
        # Samples that only share a command may well be of different genomes.
        note(f"the samples were not genotyped together: {describe_error(failure)}")
    elif failure:
        raise failure


def is_panel_in(folder: Path, settings: RunSettings) -> bool:
    return bool(settings.panel) and settings.panel.resolve().parent == folder.resolve()


def ratios_of(cases: list[Chain]) -> dict[str, list[Any]]:
    return {
        "ratios": [chain.source if chain.is_normalized else chain.result(RATIOS) for chain in cases],
        "samples": [chain.sample for chain in cases],
    }


def genotype(settings: RunSettings, cases: list[Chain], folder: Path) -> None:
    outputs = {name: folder / file for name, file in GENOTYPE_FILES.items()}
    run_stage(
        settings,
        "genotype",
        **ratios_of(cases),
        calls=[chain.result("calls.vcf.gz") for chain in cases],
        **outputs if settings.pedigree else {"output": outputs["output"]},
    )


def plot(settings: RunSettings, cases: list[Chain], folder: Path) -> None:
    endings = {"segments": "segments.tsv", "calls": "calls.bed", "summary": "summary.json"}
    endings |= {name: end for name, end in settings.tumor_tables().items() if name == "copy_number"}
    tables = {name: [chain.result(ending) for chain in cases] for name, ending in endings.items()}
    outputs = {
        "output": folder / f"heatmap.{settings.figure_format or 'png'}",
        "report": folder / "report.html",
        "pdf_report": folder / "report.pdf" if "pdf-report" in settings.also else None,
        "quality_table": folder / "quality.tsv",
        "cohort_seg": folder / "segments.seg",
        "gene_matrix": folder / "genes.tsv" if settings.genes else None,
    }
    families = folder / GENOTYPE_FILES["family_table"]
    tables |= ratios_of(cases)
    run_stage(
        settings,
        "plot",
        **tables,
        **outputs,
        family_table=families if families.exists() else None,
        link_reports="run",
        view=None,
    )
