"""`copystep run`: prepares what the samples share, and runs them on this machine."""

import contextlib
import os
import shutil
from pathlib import Path

from copystep.core.errors import CopystepError
from copystep.core.io.formats import is_alignments
from copystep.core.io.outputs import require_files, writing
from copystep.core.options.command import load_quickly
from copystep.core.runtime.reuse import reusing_reads
from copystep.core.runtime.scratch import UNINTERRUPTED, scratch_folder
from copystep.count.cli import COMPOSITION
from copystep.run.batch import Batch
from copystep.run.cohort import write_cohort
from copystep.run.samples import Sample, check_together, samples_of
from copystep.run.settings import RunSettings


def run(settings: RunSettings) -> None:
    check_together(settings)
    require_files(settings.files("input"))
    with contextlib.ExitStack() as stack:
        with writing(settings.outdir):
            settings.outdir.mkdir(parents=True, exist_ok=True)
            job = "\n".join(str(path.absolute()) for path in settings.inputs or settings.files("input"))
            scratch = stack.enter_context(scratch_folder(settings.outdir, job))
        samples = samples_of(settings := with_pipes_saved(settings, scratch))
        # As inputs, a sheet's files are never overwritten or removed.
        settings = with_composition(settings.but(inputs=files_of(samples)), samples, scratch)
        if len(samples) > 1:
            stack.enter_context(reusing_reads())
        batch = Batch(samples, settings, scratch)
        batch.run()
        write_cohort(settings, batch.cases())
    if batch.failed:
        others = "; the others are complete" if batch.good() else ""
        raise CopystepError(f"{len(batch.failed)} of {len(samples)} samples failed{others}")


def files_of(samples: list[Sample]) -> list[Path]:
    named = (file for sample in samples for file in (sample.source, *sample.changes.values()))
    return [file for file in named if isinstance(file, Path)]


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
        is_read_once = spec.name in ("control", "samplesheet")
        if spec.role == "input" and not is_read_once and (given := getattr(settings, spec.name)):
            files = tuple(saved(spec.name, path) for path in given) if spec.many else saved(spec.name, given)
            settings = settings.but(**{spec.name: files})
    return settings


def with_composition(settings: RunSettings, samples: list[Sample], scratch: Path) -> RunSettings:
    """The reference's GC is measured once, if several samples need it."""
    sources = (*(sample.source for sample in samples), settings.control)
    files = [path for path in sources if path and path.is_file() and os.access(path, os.R_OK)]
    if not settings.reference or settings.composition or sum(map(is_alignments, files)) < 2:
        return settings
    given = {name: getattr(settings, name) for name in ("reference", "targets", "regions")}
    load_quickly(COMPOSITION.function)(COMPOSITION.settings.of(**given, output=scratch / "composition"))
    return settings.but(composition=scratch / "composition")
