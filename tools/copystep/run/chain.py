"""One sample's way through the stages."""

import filecmp
import itertools
import shutil
from pathlib import Path
from typing import Any

from copystep.core.errors import DataError
from copystep.core.foreign.bin_tables import peek_foreign
from copystep.core.io.delimited import first_entries
from copystep.core.io.formats import is_alignments
from copystep.core.io.inputs import read_start, sample_name
from copystep.core.io.outputs import writing
from copystep.core.options.command import load_quickly
from copystep.core.options.recipes import RECIPES
from copystep.core.tables.writer import InMemory
from copystep.run.settings import EXTRAS, STAGES, TUMOR_TABLES, RunSettings

BEFORE_RATIOS = ("control", "regions", "exclude", "targets", "gc", "mappability", "snps", "bin_size")
EVIDENCE = ("junctions", "alleles", "control_alleles")
COUNTED, RATIOS = tuple(f"{name}.tsv.gz" for name in ("counts", *EVIDENCE)), "ratios.tsv.gz"
DERIVED = (
    *("posteriors.tsv.gz", "report.html", "genome.png", "genome.svg", "genome.pdf"),
    *(EXTRAS | TUMOR_TABLES).values(),
)


def run_stage(settings: RunSettings, stage: str, *more: Any, **files: Any) -> Any:
    return load_quickly(STAGES[stage].function)(settings.for_stage(stage, **files), *more)


def peek(path: Path) -> tuple[str, str | None]:
    """Whether a file is alignments, our counts, ratios or another tool's counts, and the sample it names."""
    if is_alignments(path):
        return "alignments", None
    if "kind" in (header := first_entries(read_start(path))):
        return "ratios" if header["kind"] == "ratios" else "counts", header.get("sample")
    has_ratios, sample = peek_foreign(path)
    return "ratios" if has_ratios else "other", sample


class Chain:
    """Files are made in `folder`, named for what they hold, until `publish` gives them the sample's name."""

    def __init__(self, source: Path, folder: Path, settings: RunSettings) -> None:
        folder.mkdir()
        self.source, self.folder, self.settings = source, folder, settings
        self.sample = ""
        self.tables: dict[str, Any] = {"ratios": source} | {
            name: getattr(settings, name) for name in EVIDENCE
        }

    def keep(self, paths: dict[str, Any], **made: Any) -> None:
        """Later stages get the tables from memory, under the names of their files."""
        self.tables |= {
            name: InMemory.of(paths[name], table) for name, table in made.items() if name in paths
        }

    def forget_tables(self) -> None:
        """So that a batch holds one sample at a time."""
        self.tables = {name: path and Path(path) for name, path in self.tables.items()}

    def count(self, is_control: bool = False) -> Path:
        settings, kind, counts = self.settings, peek(self.source)[0], self.folder / "counts.tsv.gz"
        files: dict[str, Any] = {"alignments": self.source, "output": counts}
        if is_control:
            has_alleles = kind == "alignments" and not settings.control_alleles
            files |= {"snps": settings.snps if has_alleles else None, "sample": "control"}
        wanted = settings.for_stage("count", **files)
        # Count merges our own counts into wider bins, and explains why it cannot give them alleles.
        if kind == "counts" and not (wanted.bin_size or wanted.snps):
            return self.source
        names = ["junctions"] * (not is_control) + ["alleles"] * bool(wanted.snps)
        evidence = {name: self.folder / f"{name}.tsv.gz" for name in names if kind == "alignments"}
        made = run_stage(settings, "count", **files, **evidence)
        self.keep(evidence, junctions=made.junctions, alleles=made.alleles)
        recipe = RECIPES.get(settings.recipe or "")
        if evidence and recipe and recipe.recount_at_breakpoints:
            made = run_stage(settings, "count", **files, breakpoints=self.tables["junctions"], snps=None)
        return InMemory.of(counts, made.counts)

    def take_alleles_of(self, control: Chain) -> None:
        """If they were counted here, each sample gets a copy, for a later refit."""
        if (counted := control.folder / "alleles.tsv.gz").exists():
            with writing(self.settings.outdir):
                shutil.copyfile(counted, self.folder / "control_alleles.tsv.gz")
            self.tables["control_alleles"] = control.tables["alleles"]

    def make_ratios(self, control: Path | None) -> None:
        kind, sample = peek(self.source)
        if kind == "ratios":
            for name in BEFORE_RATIOS:
                if getattr(self.settings, name):
                    remedy = f"give counts or alignments, or leave out --{name.replace('_', '-')}"
                    raise DataError(self.source, "it is already normalized", remedy)
        else:
            path = self.folder / RATIOS
            ratios = run_stage(self.settings, "normalize", counts=self.count(), control=control, output=path)
            self.tables["ratios"], sample = InMemory.of(path, ratios), ratios.sample
        self.sample = sample_name(self.source, self.settings.sample, sample)

    def make_results(self, cohort: tuple[Path, ...], shared: dict[str, Any]) -> None:
        settings, folder = self.settings, self.folder
        paths = {
            "segments": folder / "segments.tsv",
            "calls": folder / "calls.bed",
            "summary": folder / "summary.json",
        }
        if settings.for_stage("segment", ratios="", output="").method == "rjmcmc":
            paths["posteriors"] = folder / "posteriors.tsv.gz"
        results = {"output": paths["segments"], "posteriors": paths.get("posteriors")}
        made = run_stage(
            settings, "segment", shared, **self.given("ratios", "junctions"), cohort=cohort, **results
        )
        self.keep(paths, segments=made.segments, posteriors=made.posteriors)
        results = {"vcf": folder / "calls.vcf.gz", "seg": folder / "seg", "summary": paths["summary"]}
        results |= (tumor_tables := {name: folder / end for name, end in settings.tumor_tables().items()})
        inputs = self.given("ratios", *EVIDENCE, "segments", "posteriors")
        made = run_stage(settings, "call", **inputs, output=paths["calls"], **results | self.extras("call"))
        self.keep(paths, calls=made.calls, summary=made.summary)
        del made
        if not settings.no_plots:
            figure = folder / f"genome.{settings.figure_format or 'png'}"
            views = {"output": figure, "report": folder / "report.html", **self.extras("plot")}
            inputs = self.given("ratios", *EVIDENCE, "segments", "calls", "summary")
            run_stage(settings, "plot", **inputs, **tumor_tables, **views)

    def given(self, *names: str) -> dict[str, Path | None]:
        return {name: self.tables.get(name) for name in names}

    def extras(self, stage: str) -> dict[str, Path]:
        """The stage's further outputs that were asked for."""
        specs = STAGES[stage].settings.options()
        return {
            spec.name: self.folder / EXTRAS[spec.name]
            for spec in specs
            if spec.flag[2:] in self.settings.also
        }

    def outdated(self) -> list[Path]:
        """An earlier run's files of the sample, unless they are what this run's inputs were counted with."""
        outdir, inputs = (
            self.settings.outdir,
            [self.source, *(getattr(self.settings, name) for name in EVIDENCE)],
        )
        earlier = {ending: outdir / f"{self.sample}.{ending}" for ending in (*COUNTED, RATIOS, *DERIVED)}
        pairs = itertools.product(filter(None, inputs), (earlier[ending] for ending in (*COUNTED, RATIOS)))
        goes_on = any(new.is_file() and old.is_file() and filecmp.cmp(new, old, False) for new, old in pairs)
        goes_on |= self.tables["ratios"] == self.source and self.source.parent.samefile(outdir)
        endings = DERIVED if goes_on else earlier
        return [earlier[ending] for ending in endings if not (self.folder / ending).exists()]

    def results(self) -> dict[Path, Path]:
        """Each finished file, and where it belongs."""
        return {
            file: self.settings.outdir / f"{self.sample}.{file.name}"
            for file in sorted(self.folder.iterdir())
        }
