"""Which Nextflow modules there are, and which files go in and out of each."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass

from scripts.frontends import steps
from scripts.frontends.steps import STEP, STEPS, Step

from copystep.cli import COMMANDS
from copystep.core.options.declaration import Option
from copystep.run.settings import TABLE_ASSAYS
from copystep.run.sheet_rules import COLUMNS

# Inputs that the workflow fills in from the samplesheet or from other tasks.
WIRED = {"breakpoints", "cohort", "control", "control_alleles"}
# These are only staged: the programs look for an index beside its file.
BESIDE = {"index": "alignments", "reference_index": "reference"}
INDEX = Option("Index", "The index of the alignments.", "input", name="index")
REFERENCE_INDEX = Option(
    "Index", "The reference's .fai and, if it is compressed, its .gzi.", "input", name="reference_index"
)
GENOME = Option("Genome", "A .fai file, for tables that carry no contig lengths.", "input", name="genome")
PIECE_NUMBERS = (
    Option("Number", "Which piece to count, from 1.", name="number", type=int),
    Option("Total", "How many pieces there are.", name="total", type=int),
)


@dataclass(frozen=True)
class Output:
    """It is written only if the input that it `needs` is given, or if it is `asked` for by its flag."""

    name: str
    spec: Option
    suffix: str
    needs: str | None = None
    asked: bool = False


@dataclass(frozen=True)
class Module:
    """`own` is the tuple that changes from task to task, and `shared` are those that a study has once."""

    name: str
    summary: str
    stage: str
    executable: str
    image: str
    own: list[Option]
    shared: list[list[Option]]
    settings: list[Option]
    outputs: list[Output]

    @property
    def inputs(self) -> list[Option]:
        return [spec for group in (self.own, *self.shared) for spec in group]


def output_of(step: Step, spec: Option) -> Output:
    asked = bool(spec.methods) or spec.name in TABLE_ASSAYS or not steps.is_usual(spec)
    name = "false_calls" if step.name == "audit" else steps.table_of(spec)
    return Output(name, spec, step.suffix_of(spec), steps.NEEDS.get(spec.name), asked)


def module_of(step: Step) -> Module:
    (main,) = step.options("main")
    files = {spec.name: spec for spec in step.options("input")}
    if any(spec.name == "genome" for spec in step.options("setting")):
        files["genome"] = GENOME
    varying = (WIRED | step.tables_before | COLUMNS.keys()) - {"composition"}
    own = [files.pop(name) for name in list(files) if name in varying]
    own = [main, *[INDEX] * (main.name == "alignments"), *sorted(own, key=lambda spec: not spec.required)]
    shared = [[files.pop("reference"), REFERENCE_INDEX]] if "reference" in files else []
    shared += [[files.pop("composition")]] if "composition" in files else []
    shared += [sorted(files.values(), key=lambda spec: spec.name)] if files else []
    outputs = sorted(step.options("output"), key=lambda spec: spec.name != "output")
    return Module(
        step.name,
        COMMANDS[step.stage].summary,
        step.stage,
        step.executable,
        step.image,
        own,
        shared,
        step.options("setting"),
        [output_of(step, spec) for spec in outputs],
    )


def without(name: str, specs: Iterable[Option]) -> list[Option]:
    return [spec for spec in specs if spec.name != name]


def other_ways_to_count(count: Module) -> list[Module]:
    main, *rest = count.own
    counts = count.outputs[0]
    piece = Output("piece", dataclasses.replace(counts.spec, help="One piece, for merge."), "piece")
    pieces = dataclasses.replace(main, name="pieces", many=True, help="All of a file's pieces, in order.")
    table = dataclasses.replace(main, name="counts", help="Another tool's counts, or ours.")
    return [
        dataclasses.replace(
            count,
            name="piece",
            summary="Count one piece of an indexed BAM or CRAM.",
            own=[*count.own, *PIECE_NUMBERS],
            outputs=[piece],
        ),
        dataclasses.replace(
            count,
            name="merge",
            summary="Join pieces into the tables of count. Give it the files and options that they had.",
            own=[pieces, *without("index", rest)],
        ),
        dataclasses.replace(
            count,
            name="import",
            summary="Turn another tool's counts into ours, or give ours a new name or wider bins.",
            own=[table],
            shared=[without("snps", group) for group in count.shared],
            outputs=[counts],
        ),
    ]


def pedigree_check() -> Module:
    options = COMMANDS["pedigree"].settings.options()
    return Module(
        "pedigree",
        COMMANDS["pedigree"].summary,
        "pedigree",
        "copystep pedigree",
        STEP["genotype"].image,
        own=[spec for spec in options if spec.role == "main"],
        shared=[],
        settings=[spec for spec in options if spec.role == "setting"],
        outputs=[],
    )


MODULES = [*map(module_of, STEPS), *other_ways_to_count(module_of(STEP["count"])), pedigree_check()]
