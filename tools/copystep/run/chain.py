"""One sample's way through the stages."""

import shutil
from pathlib import Path
from typing import Any

from copystep.core.errors import DataError
from copystep.core.io.delimited import first_entries
from copystep.core.io.inputs import read_start, sample_name
from copystep.core.io.outputs import writing
from copystep.core.kinds import read_counts
from copystep.core.options.command import load_quickly
from copystep.core.tables.writer import InMemory
from copystep.run.samples import Sample, peek
from copystep.run.settings import BEFORE_RATIOS, COMMANDS, EXONS, EXTRAS, STAGES, RunSettings

EVIDENCE = ("junctions", "alleles", "control_alleles")
REPORTED = ("copy_number", "chromosomes", "gene_table", "exons")
COUNTED, RATIOS = tuple(f"{name}.tsv.gz" for name in ("counts", *EVIDENCE)), "ratios.tsv.gz"


def run_stage(settings: RunSettings, stage: str, *more: Any, **files: Any) -> Any:
    return load_quickly(COMMANDS[stage].function)(settings.for_stage(stage, **files), *more)


class Chain:
    """Files are made in `folder`, named for what they hold, until they are published as the sample's."""

    def __init__(self, given: Sample, folder: Path, settings: RunSettings) -> None:
        folder.mkdir()
        self.given, self.source, self.folder = given, given.source, folder
        self.settings = settings.but(**given.changes)
        self.sample, self.is_normalized, self.is_rerun, self.uses_panel = "", False, False, False
        self.counts: Path | None = None  # if others need them too
        self.tables: dict[str, Any] = {"ratios": self.source} | {
            name: getattr(settings, name) for name in EVIDENCE
        }

    def result(self, ending: str) -> Path:
        return self.settings.outdir / f"{self.sample}.{ending}"

    def keep(self, paths: dict[str, Any], **made: Any) -> None:
        """Later stages get the tables from memory, under the names of their files."""
        self.tables |= {
            name: InMemory.of(paths[name], table) for name, table in made.items() if name in paths
        }

    def forget_tables(self) -> None:
        """So that a batch holds one sample at a time."""
        self.tables = {name: path and Path(path) for name, path in self.tables.items()}

    def progress(self) -> dict[str, Any]:
        """What work on the chain may change."""
        return {name: value for name, value in vars(self).items() if name not in ("given", "settings")}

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
        if evidence and settings.recounts:
            made = run_stage(settings, "count", **files, breakpoints=self.tables["junctions"], snps=None)
        return InMemory.of(counts, made.counts)

    def count_ahead(self, is_member: bool) -> None:
        """A panel must get whole counts, under the name by which the pedigree and its audit know them."""
        counts, name = self.count(), self.settings.sample
        table = (
            counts.content
            if isinstance(counts, InMemory)
            else read_counts(counts, genome=self.settings.genome)
        )
        if is_member and name and name != table.sample:
            counts, counter = self.folder / ".counts.tsv.gz", STAGES["count"]
            load_quickly(counter.function)(
                counter.settings.of(alignments=self.source, sample=name, output=counts)
            )
        self.counts, self.sample = Path(counts), name or table.sample

    def take_alleles_of(self, control: Chain) -> None:
        """Those of --control have no file of their own, so each sample gets a copy, for a later refit."""
        if not (counted := control.folder / "alleles.tsv.gz").exists() or not self.tables["alleles"]:
            return
        self.tables["control_alleles"] = control.tables["alleles"]
        if self.settings.control:
            with writing(self.settings.outdir):
                shutil.copyfile(counted, self.folder / "control_alleles.tsv.gz")

    def make_ratios(self, control: Chain | None, panel: Path | None) -> None:
        kind, sample = peek(self.source)
        self.is_normalized = kind == "ratios"
        self.uses_panel = bool(self.settings.panel) or not (control or self.is_normalized)
        if self.is_normalized:
            for name in BEFORE_RATIOS:
                if getattr(self.settings, name):
                    remedy = f"give counts or alignments, or leave out --{name.replace('_', '-')}"
                    raise DataError(self.source, "it is already normalized", remedy)
        else:
            path, panel = self.folder / RATIOS, panel if self.uses_panel else None
            inputs = {"counts": self.counts or self.count(), "control": control and control.counts}
            ratios = run_stage(self.settings, "normalize", **inputs, panel=panel, output=path)
            self.tables["ratios"], sample = InMemory.of(path, ratios), ratios.sample
        if control:
            self.take_alleles_of(control)
        self.sample = sample_name(self.source, self.settings.sample, sample)

    def make_results(self, panel: Path | None, cohort: tuple[Path, ...], shared: dict[str, Any]) -> None:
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
            settings, "segment", shared, **self.held("ratios", "junctions"), cohort=cohort, **results
        )
        self.keep(paths, segments=made.segments, posteriors=made.posteriors)
        results = {"vcf": folder / "calls.vcf.gz", "seg": folder / "seg", "summary": paths["summary"]}
        results |= {name: folder / end for name, end in settings.assay_tables().items()}
        inputs = self.held("ratios", *EVIDENCE, "segments", "posteriors")
        inputs["panel"] = panel if self.uses_panel else None
        results["exons"] = exons = folder / EXONS
        results |= {"gene_table": folder / EXTRAS["gene_table"]} if settings.genes else {}
        made = run_stage(settings, "call", **inputs, output=paths["calls"], **results | self.extras("call"))
        self.keep(paths, calls=made.calls, summary=made.summary)
        del made
        if first_entries(read_start(exons))["rows"] == "0":  # it is not on targets
            exons.unlink()
            del results["exons"]
        if not settings.no_plots:
            figure = folder / f"genome.{settings.figure_format or 'png'}"
            views = {"output": figure, "report": folder / "report.html", **self.extras("plot")}
            inputs = self.held("ratios", *EVIDENCE, "segments", "calls", "summary")
            tables = {name: results[name] for name in REPORTED if name in results}
            run_stage(settings, "plot", **inputs, **tables, **views)

    def held(self, *names: str) -> dict[str, Path | None]:
        return {name: self.tables.get(name) for name in names}

    def extras(self, stage: str) -> dict[str, Path]:
        """The stage's further outputs that were asked for."""
        specs = STAGES[stage].settings.options()
        return {
            spec.name: self.folder / EXTRAS[spec.name]
            for spec in specs
            if spec.role == "output" and spec.flag[2:] in self.settings.also
        }
