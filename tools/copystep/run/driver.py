"""Runs the chain for each sample on this machine."""

import contextlib
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from copystep.core.errors import CopystepError, DataError, UsageError, describe_os_error
from copystep.core.outputs import Outputs
from copystep.core.recipes import RECIPES
from copystep.run.chain import Chain, run_stage
from copystep.run.settings import RunSettings


def run(settings: RunSettings) -> None:
    check_together(settings)
    if missing := [path for path in settings.files("input") if not path.exists()]:
        raise DataError(missing[0], "no such file", "check the path")
    settings.outdir.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".copystep-", dir=settings.outdir) as name:
        batch = Batch(settings, Path(name))
        batch.run()
    if batch.failed:
        raise CopystepError(
            f"{len(batch.failed)} of {len(settings.inputs)} samples failed; the others are complete"
        )


def check_together(settings: RunSettings) -> None:
    for name in ("sample", "junctions", "alleles", "breakpoints"):
        if getattr(settings, name) is not None and len(settings.inputs) > 1:
            raise UsageError(f"--{name} describes one sample; give one input with it")
    recipe = RECIPES.get(settings.recipe or "")
    if settings.control and recipe and recipe.recount_at_breakpoints:
        raise UsageError(f"--recipe {settings.recipe} cuts each sample's own bins, so it takes no --control")


class Batch:
    """One bad sample is reported, and costs the others nothing."""

    def __init__(self, settings: RunSettings, scratch: Path) -> None:
        self.settings, self.scratch = settings, scratch
        self.chains = [Chain(path, scratch / str(i), settings) for i, path in enumerate(settings.inputs)]
        self.failed: list[Chain] = []

    def run(self) -> None:
        settings = self.settings
        control = self.count_control()
        joint = settings.for_stage("segment", ratios="", output="").method == "joint-slm"
        for chain in self.chains:
            with self.guard(chain):
                chain.make_ratios(control)
                self.check_name(chain)
                if not joint:
                    chain.make_results(())
                    self.publish(chain)
        if joint:
            cohort = self.good()
            for chain in cohort:
                with self.guard(chain):
                    chain.make_results(tuple(other.ratios for other in cohort))
            for chain in self.good():
                with self.guard(chain):
                    self.publish(chain)
        if len(self.good()) > 1 and not settings.no_plots:
            self.plot_cohort()

    def good(self) -> list[Chain]:
        return [chain for chain in self.chains if chain not in self.failed]

    def count_control(self) -> Path | None:
        if self.settings.control is None:
            return None
        return Chain(self.settings.control, self.scratch / "control", self.settings).count(
            with_evidence=False
        )

    def check_name(self, chain: Chain) -> None:
        for other in self.good():
            # Some file systems do not tell upper from lower case.
            if other is not chain and other.sample.casefold() == chain.sample.casefold():
                cause = f"its sample is named {chain.sample}, as is that of {other.source}"
                raise DataError(chain.source, cause, "run it apart, with another --sample")

    def publish(self, chain: Chain) -> None:
        results, outdated = chain.results(), chain.outdated()
        with Outputs(self.settings, check_inputs=False) as outputs:
            outputs.check(outdated)
            for file, path in results.items():
                file.replace(outputs.draft(path))
        for path in outdated:
            path.unlink(missing_ok=True)

    def plot_cohort(self) -> None:
        settings = self.settings
        endings = {"segments": "segments.tsv", "calls": "calls.bed", "summary": "summary.json"}
        tables = {
            name: [settings.outdir / f"{chain.sample}.{ending}" for chain in self.good()]
            for name, ending in endings.items()
        }
        folder = settings.outdir / "cohort"
        folder.mkdir(exist_ok=True)
        outputs = {
            "output": folder / f"heatmap.{settings.figure_format or 'png'}",
            "report": folder / "report.html",
            "quality_table": folder / "quality.tsv",
            "cohort_seg": folder / "segments.seg",
            "gene_matrix": folder / "genes.tsv" if settings.genes else None,
        }
        run_stage(settings, "plot", **tables, **outputs, view=None)

    @contextlib.contextmanager
    def guard(self, chain: Chain) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except (CopystepError, OSError) as error:
            message = self.in_users_terms(error)
            if len(self.chains) == 1:
                raise CopystepError(message) from error
            print(f"copystep run: error: {message}", file=sys.stderr)
            self.failed.append(chain)

    def in_users_terms(self, error: CopystepError | OSError) -> str:
        """Name the user's files, not the unfinished tables made from them."""

        def source(match: re.Match[str]) -> str:
            return str(self.settings.control if match[1] == "control" else self.chains[int(match[1])].source)

        message = describe_os_error(error) if isinstance(error, OSError) else str(error)
        return re.sub(re.escape(str(self.scratch)) + r"/(\d+|control)/[\w.]*\w", source, message)
