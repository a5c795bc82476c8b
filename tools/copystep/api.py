"""The stages on tables in memory, for scripts and notebooks. docs/python.md is the guide.

An input is a path, a DataFrame, or what an earlier stage returned. Options have the command line's names,
with underscores, and its defaults and errors. Nothing is written unless you call `save`.
"""

import functools
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from threadpoolctl import threadpool_limits

from copystep.call.calls import Called
from copystep.call.settings import CallInputs
from copystep.core.errors import UsageError
from copystep.core.io.outputs import Outputs, require_files
from copystep.core.options.command import describe
from copystep.core.options.declaration import Option, Settings
from copystep.core.panels.file import Panel, write_panel
from copystep.core.tables.table import Table
from copystep.core.tables.writer import InMemory, write_table
from copystep.count.counter import Counted
from copystep.count.settings import CountInputs
from copystep.genotype.settings import GenotypeInputs
from copystep.normalize.settings import NormalizeInputs
from copystep.panel.build import Built
from copystep.panel.settings import PanelInputs
from copystep.plot.settings import PlotInputs
from copystep.segment.segments import Segmented
from copystep.segment.settings import SegmentInputs

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from copystep.genotype.result import Genotyped

Result = Counted | Built | Segmented | Called
type Input = str | PathLike[str] | pd.DataFrame | Table | Panel | Result
type Inputs = Sequence[Input] | Mapping[str, pd.DataFrame]


def stage[Function: Callable[..., Any]](kind: type[Settings]) -> Callable[[Function], Function]:
    """Lists the stage's options in the function's signature and help."""

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def run(*inputs: Any, **options: Any) -> Any:
            # Threaded BLAS sums in an order that depends on the thread count.
            with threadpool_limits(1, "blas"):
                return function(*inputs, **options)

        signature = inspect.signature(function)
        *named, _ = signature.parameters.values()
        others = [spec for spec in kind.options() if spec.name not in signature.parameters]
        keyword = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
        named += [keyword(spec.name, default=spec.default) for spec in others]
        vars(run)["__signature__"] = signature.replace(parameters=named)
        run.__doc__ = "\n".join(
            [f"{function.__doc__}\n", *(f"{spec.name}: {describe(spec)}" for spec in others)]
        )
        return typing.cast(Function, run)

    return decorate


@stage(CountInputs)
def count(alignments: Input, **options: Any) -> Counted:
    """Count a BAM, CRAM or SAM file, or take another tool's counts. Gives counts, junctions and alleles."""
    from copystep.count.stage import counted

    return counted(settings_of(CountInputs, alignments=alignments, **options))


@stage(PanelInputs)
def panel(counts: Inputs, **options: Any) -> Built:
    """Build a panel of normals, and audit its controls. A dictionary gives DataFrames their names."""
    from copystep.panel.stage import built

    return built(settings_of(PanelInputs, counts=counts, **options))


@stage(NormalizeInputs)
def normalize(counts: Input, **options: Any) -> Table:
    """Turn counts into ratios."""
    from copystep.normalize.stage import normalized

    return normalized(settings_of(NormalizeInputs, counts=counts, **options))


@stage(SegmentInputs)
def segment(ratios: Input, **options: Any) -> Segmented:
    """Cut ratios into segments."""
    from copystep.segment.stage import segmented

    return segmented(settings_of(SegmentInputs, ratios=ratios, **options))


@stage(CallInputs)
def call(segments: Input, ratios: Input, **options: Any) -> Called:
    """Call gains and losses, and summarize the sample."""
    from copystep.call.stage import called

    return called(settings_of(CallInputs, segments=segments, ratios=ratios, **options))


@stage(GenotypeInputs)
def genotype(ratios: Input | Inputs, **options: Any) -> "Genotyped":  # noqa: UP037 (stage reads it)
    """Give every sample's copy number at the batch's sites, and with a pedigree what each child inherited."""
    from copystep.genotype.stage import genotyped

    return genotyped(settings_of(GenotypeInputs, ratios=ratios, **options))


@stage(PlotInputs)
def plot(ratios: Input | Inputs = (), **options: Any) -> "Figure":  # noqa: UP037 (stage reads it)
    """Draw one sample or, given a list for each kind of table, a cohort."""
    from copystep.plot.figures.style import house_style, picture
    from copystep.plot.inputs import read_sample
    from copystep.plot.inputs_of_cohort import read_cohort
    from copystep.plot.stage import is_cohort
    from copystep.plot.views import cohort_figure, sample_figure

    settings = settings_of(PlotInputs, ratios=ratios, **options)
    how = settings.view, settings.locus, settings.figure_width
    with house_style():
        if is_cohort(settings):
            figure = cohort_figure(read_cohort(settings), *how)
        else:
            figure = sample_figure(read_sample(settings), *how)
        figure.set_dpi(settings.dpi)
        figure.draw_without_rendering()  # ticks are made on first use, and must get the style too
    # A notebook then shows it, whether or not pyplot is in use.
    vars(figure)["_repr_png_"] = partial(house_style()(picture), figure, "png", settings.dpi)
    return figure


def save(content: Table | Panel, path: str | PathLike[str]) -> None:
    """Write a table or a panel as the executables do."""
    with Outputs(Nothing()) as outputs:
        if isinstance(content, Panel):
            write_panel(outputs, Path(path), content)
        else:
            write_table(outputs, Path(path), content)


class Nothing(Settings):
    pass


def settings_of[Kind: Settings](kind: type[Kind], **given: Any) -> Kind:
    for spec in kind.options():
        if spec.role not in ("main", "input") or (value := given.get(spec.name)) is None:
            continue
        name = "sample" if spec.role == "main" else spec.name
        if spec.many and isinstance(value, Mapping) and "schema_version" not in value:
            given[spec.name] = [as_file(item, key, spec) for key, item in value.items()]
        elif spec.many and isinstance(value, list | tuple) and not isinstance(value, Result):
            given[spec.name] = [as_file(item, f"sample{n}", spec) for n, item in enumerate(value, 1)]
        else:
            given[spec.name] = as_file(value, name, spec)
    settings = kind(**given)
    require_files(settings.files("main", "input"))
    return settings


def as_file(value: Any, name: str, spec: Option) -> Any:
    """What the stage's readers take. A DataFrame is read by the very rules for a user's file."""
    if isinstance(value, Result):
        wanted = {"alignments": "counts", "vcf": "all_calls"}.get(spec.holds, spec.holds)
        wanted = {"gene_table": "genes", "exons": "exons"}.get(spec.name, wanted)
        if not hasattr(value, wanted):
            raise UsageError(f"{spec.name} needs {wanted}, which a {type(value).__name__} does not hold")
        value = getattr(value, wanted)
    if isinstance(value, pd.DataFrame):
        frame = value.reset_index(drop=not any(value.index.names))
        columns = [
            pa.array(column.astype("str") if column.dtype == object else column)
            for _, column in frame.items()
        ]
        pyarrow.csv.write_csv(pa.table(columns, list(map(str, frame))), text := pa.BufferOutputStream())
        return InMemory.of(str(name), text.getvalue().to_pybytes())
    if isinstance(value, Table):
        return InMemory.of(f"{value.sample}.{value.kind}", value)
    return InMemory.of(name, value) if isinstance(value, Panel | dict) else value
