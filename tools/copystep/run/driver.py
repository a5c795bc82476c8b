"""Runs the chain for each sample on this machine."""

import contextlib
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from copystep.core.errors import CopystepError, DataError, UsageError, describe_error
from copystep.core.io.formats import is_alignments
from copystep.core.io.outputs import Outputs, require_files, writing
from copystep.core.kinds import read_summary
from copystep.core.options.command import load_quickly
from copystep.core.options.recipes import RECIPES
from copystep.core.runtime.log import say
from copystep.core.runtime.scratch import UNINTERRUPTED, scratch_folder
from copystep.count.cli import COMPOSITION
from copystep.run.chain import Chain, run_stage
from copystep.run.settings import RunSettings

COHORT_FILES = (
    *("heatmap.png", "heatmap.svg", "heatmap.pdf", "report.html", "report.pdf"),
    *("quality.tsv", "segments.seg", "genes.tsv"),
)


def run(settings: RunSettings) -> None:
    check_together(settings)
    require_files(settings.files("input"))
    with contextlib.ExitStack() as stack:
        with writing(settings.outdir):
            settings.outdir.mkdir(parents=True, exist_ok=True)
            job = "\n".join(str(path.absolute()) for path in settings.inputs)
            scratch = stack.enter_context(scratch_folder(settings.outdir, job))
        batch = Batch(with_composition(with_pipes_saved(settings, scratch), scratch), scratch)
        batch.run()
    if batch.failed:
        others = "; the others are complete" if batch.good() else ""
        raise CopystepError(f"{len(batch.failed)} of {len(settings.inputs)} samples failed{others}")


def check_together(settings: RunSettings) -> None:
    for name in ("sample", "junctions", "alleles", "breakpoints"):
        if getattr(settings, name) is not None and len(settings.inputs) > 1:
            raise UsageError(f"--{name} describes one sample; give one input with it")
    if settings.control_alleles and not (settings.alleles or settings.snps):
        raise UsageError("--control-alleles needs the sample's own; give --alleles or --snps")
    recipe = RECIPES.get(settings.recipe or "")
    if settings.control and recipe and recipe.recount_at_breakpoints:
        raise UsageError(f"--recipe {settings.recipe} cuts each sample's own bins, so it takes no --control")


def with_pipes_saved(settings: RunSettings, scratch: Path) -> RunSettings:
    """Several stages and samples may read a BED or a track, and a pipe can be read only once."""

    def saved(name: str, path: Path) -> Path:
        if not path.is_fifo():
            return path
        kept = scratch / f"--{name.replace('_', '-')}={path.name}"
        with UNINTERRUPTED:
            file = kept.open("wb")
        with writing(settings.outdir), file, path.open("rb") as pipe:
            shutil.copyfileobj(pipe, file)
        return kept

    for spec in settings.options():
        if spec.role == "input" and spec.name != "control" and (given := getattr(settings, spec.name)):
            files = tuple(saved(spec.name, path) for path in given) if spec.many else saved(spec.name, given)
            settings = settings.with_files(**{spec.name: files})
    return settings


def with_composition(settings: RunSettings, scratch: Path) -> RunSettings:
    """The reference's GC is measured once, if several samples need it."""
    files = [path for path in (*settings.inputs, settings.control) if path and path.is_file()]
    if not settings.reference or settings.composition or sum(map(is_alignments, files)) < 2:
        return settings
    given = {name: getattr(settings, name) for name in ("reference", "targets", "regions")}
    load_quickly(COMPOSITION.function)(COMPOSITION.settings.of(**given, output=scratch / "composition"))
    return settings.with_files(composition=scratch / "composition")


class Batch:
    """One bad sample is reported, and costs the others nothing."""

    def __init__(self, settings: RunSettings, scratch: Path) -> None:
        self.settings, self.scratch = settings, scratch
        self.chains = [Chain(path, scratch / str(i), settings) for i, path in enumerate(settings.inputs)]
        self.failed: list[Chain] = []
        self.joint = settings.for_stage("segment", ratios="", output="").method == "joint-slm"

    def run(self) -> None:
        path = self.settings.control
        control = Chain(path, self.scratch / "control", self.settings) if path else None
        control_counts = control.count(is_control=True) if control else None
        for chain in self.chains:
            with self.guard(chain):
                chain.make_ratios(control_counts)
                if control:
                    chain.take_alleles_of(control)
                self.check_name(chain)
                if not self.joint:
                    chain.make_results((), {})
                    self.publish(chain)
            chain.forget_tables()
        if self.joint:
            cohort, shared = tuple(chain.tables["ratios"] for chain in self.good()), dict[str, Any]()
            for chain in self.good():
                with self.guard(chain):
                    chain.make_results(cohort, shared)
                chain.forget_tables()
            for chain in self.good():
                with self.guard(chain):
                    self.publish(chain)
        if len(self.good()) > 1:
            self.plot_cohort()

    def good(self) -> list[Chain]:
        return [chain for chain in self.chains if chain not in self.failed]

    def check_name(self, chain: Chain) -> None:
        for other in self.good():
            # Some file systems do not tell upper from lower case.
            if other is not chain and other.sample.casefold() == chain.sample.casefold():
                cause = f"its sample is named {chain.sample}, as is that of {other.source}"
                raise DataError(chain.source, cause, "run it apart, with another --sample")

    def publish(self, chain: Chain) -> None:
        # The calls go first, since a mark of an unfinished replacement is named for the first file.
        results = sorted(chain.results().items(), key=lambda result: result[0].name != "calls.bed")
        try:
            with Outputs(self.settings, check_inputs=False) as outputs:
                outputs.remove(chain.outdated())
                for file, path in results:
                    with writing(path):
                        shutil.move(file, outputs.draft(path))
        except UsageError as error:  # it concerns this sample's names alone
            raise CopystepError(str(error)) from error
        if sys.stderr and sys.stderr.isatty():
            stem = self.settings.outdir / chain.sample
            calls = read_summary(Path(f"{stem}.summary.json"))["calls"]["passed"]
            shown = "calls.bed" if self.settings.no_plots else "report.html"
            say(f"{chain.sample}: {calls} call{'s' * (calls != 1)}; see {stem}.{shown}")

    def plot_cohort(self) -> None:
        settings = self.settings
        endings = {"segments": "segments.tsv", "calls": "calls.bed", "summary": "summary.json"}
        endings |= {name: end for name, end in settings.tumor_tables().items() if name == "copy_number"}
        tables = {
            name: [settings.outdir / f"{chain.sample}.{ending}" for chain in self.good()]
            for name, ending in endings.items()
        }
        folder = settings.outdir / "cohort"
        outputs = {
            "output": folder / f"heatmap.{settings.figure_format or 'png'}",
            "report": folder / "report.html",
            "pdf_report": folder / "report.pdf" if "pdf-report" in settings.also else None,
            "quality_table": folder / "quality.tsv",
            "cohort_seg": folder / "segments.seg",
            "gene_matrix": folder / "genes.tsv" if settings.genes else None,
        }
        if not settings.no_plots:
            folder.mkdir(exist_ok=True)
            run_stage(settings, "plot", **tables, **outputs, view=None)
        earlier = {folder / name for name in COHORT_FILES} - set(
            () if settings.no_plots else outputs.values()
        )
        with Outputs(settings, check_inputs=False) as stale:
            stale.remove(sorted(earlier))

    @contextlib.contextmanager
    def guard(self, chain: Chain) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except Exception as error:
            foreseen = isinstance(error, CopystepError | OSError)
            if len(self.chains) == 1 and not foreseen:
                raise
            message = self.in_users_terms(describe_error(error))
            if len(self.chains) == 1:
                raise CopystepError(message) from error
            named = message if str(chain.source) in message else f"{chain.source}: {message}"
            say(f"copystep run: error: {named}")
            self.failed.append(chain)
            if not chain.sample or not self.joint:  # else the others still read its ratios
                shutil.rmtree(chain.folder, ignore_errors=True)

    def in_users_terms(self, message: str) -> str:
        """Name the user's files, not the unfinished tables made from them."""

        def source(match: re.Match[str]) -> str:
            if match[2]:
                return f"{self.settings.outdir}{match[2]}"
            return str(self.settings.control if match[1] == "control" else self.chains[int(match[1])].source)

        message = message.replace(f"{self.scratch}/--", "--")
        return re.sub(
            re.escape(str(self.scratch)) + r"/(\d+|control)/[\w.]*\w(: cannot write)?", source, message
        )
