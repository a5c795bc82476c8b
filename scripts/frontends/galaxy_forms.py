"""Each Galaxy tool's fields, outputs and command line, as macros that its wrapper imports.

No field is filled in beforehand, and an empty one adds nothing to the command, so a recipe's values hold.
"""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from scripts.frontends import steps
from scripts.frontends.steps import STEPS, Step

from copystep import __version__
from copystep.core.foreign.bed import ANY_KIND
from copystep.core.options.declaration import Option
from copystep.core.options.recipes import RECIPES

TABLES = "tabular,tabular.gz,tsv,csv,txt"
# Galaxy's datatypes, by what a file holds.
INPUT_FORMATS = {
    "alignments": f"bam,cram,sam,wig,npz,{TABLES}",
    "bed": f"bed,picard_interval_list,{TABLES}",
    "calls": "bed,tabular",
    "composition": "binary",
    "counts": f"npz,{TABLES}",
    "panel": "npz",
    **dict.fromkeys(("chromosomes", "junctions", "posteriors"), "tabular,tabular.gz"),
    "genes": "gtf,gtf.gz,gff3,gff3.gz,bed,tabular",
    "sites": f"bed,vcf,vcf_bgzip,{TABLES}",
    "summary": "json",
    "track": f"wig,bedgraph,{TABLES}",
    "vcf": "vcf,vcf_bgzip,bcf,bcf_uncompressed",
}
# Which of copystep's own tables a field takes, by its name or else by what it holds. Galaxy installs no
# datatypes with a tool, so the form tells them apart by their first line.
KINDS = {
    **{kind: (kind,) for kind in ("counts", "junctions", "alleles", "ratios", "segments", "posteriors")},
    **{kind: (kind,) for kind in ("calls", "copy_number", "chromosomes", "exons")},
    **dict.fromkeys(("alignments", "track"), ("counts",)),
    **dict.fromkeys(("bed", "sites"), ANY_KIND),
    "genes": ("regions",),
    "gene_table": ("genes",),
    **dict.fromkeys(("pedigree", "family_table"), ("none",)),
    "watch": (),  # any table with genes or places
}
OUTPUT_FORMATS = {
    "tsv.gz": "tabular.gz",
    "vcf.gz": "vcf_bgzip",
    "composition": "binary",
    **{same: same for same in ("bed", "bedgraph", "html", "json", "npz", "pdf", "png")},
}
UNSET = "unset"
# A workflow cannot connect an output that may be absent. Without its input it is empty, and is not read.
EMPTY_WITHOUT = {"gene_table": "genes"}
FIRST_FIELDS = (
    "assay",
    "recipe",
    "segments",
    "calls",
    "summary",
    "junctions",
    "control",
    "panel",
    "panel_from_batch",
    "reference",
)


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    given = {key: value for key, value in attributes.items() if value is not None}
    words = {
        key: str(value).lower() if isinstance(value, bool) else steps.shown(value)
        for key, value in given.items()
    }
    element = SubElement(parent, tag, words)
    element.text = text
    return element


def variable(spec: Option) -> str:
    """Where a field's value is found in the command template and in workflows."""
    if spec.name == "method" or (spec.methods and spec.role == "setting"):
        return f"algorithm.{spec.name}"
    tucked_away = spec.advanced or spec.methods or spec.name in ("genome", "sample")
    return f"advanced.{spec.name}" if tucked_away else spec.name


def add_field(parent: Element, step: Step, spec: Option) -> None:
    default = steps.shown_default(spec)
    named = {"name": spec.name} if spec.role == "main" else {"argument": spec.flag}
    described = {"label": spec.label, "help": spec.help + f" Default: {default}." * bool(default)}
    if spec.name == "reference" and spec.required:
        add(parent, "expand", macro="needed_reference", cached=True)
    elif spec.name == "reference":
        # Counts without GC content give poor calls, so going without a genome has to be a choice.
        is_count = step.name == "count"
        data = min(step.options("main", "input"), key=field_order).name
        add(parent, "expand", macro="reference", cached=is_count, none=not is_count, data=data)
    elif spec.holds == "genome":
        add(parent, "expand", macro="genome")
    elif spec.type is Path:
        formats = "vcf_bgzip,vcf,bed" if is_genotyped(step, spec) else INPUT_FORMATS.get(spec.holds, TABLES)
        details = {"optional": not is_needed(spec) or None, "multiple": spec.many or None}
        field = add(parent, "param", **named, type="data", format=formats, **details, **described)
        if kinds := KINDS.get(spec.name, KINDS.get(spec.holds)):
            add(field, "expand", macro="only", kinds=" ".join(kinds), field=spec.label)
    elif spec.type is bool:
        values = {"truevalue": spec.flag, "falsevalue": "", "checked": False}
        add(parent, "param", **named, type="boolean", **values, **described)
    elif spec.choices:
        described["help"] = spec.help
        details = {"multiple": spec.many or None, "optional": spec.many or None}
        field = add(parent, "param", **named, type="select", **details, **described)
        if not spec.many:
            varies = any(spec.name in recipe.stages.get(step.stage, {}) for recipe in RECIPES.values())
            fallback = (
                f"Default: {default}" + ", or the published method's" * varies if default else "Not set"
            )
            add(field, "option", fallback, value=UNSET, selected=True)
        for value, meaning in spec.choices.items():
            add(field, "option", f"{value}: {meaning}", value=value)
    elif spec.type is str or spec.many:
        described["help"] += " Separate several with commas." * spec.many
        add(
            add(parent, "param", **named, type="text", optional=True, **described),
            "expand",
            macro="plain_text",
        )
    else:
        kind = "integer" if spec.type is int else "float"
        add(
            parent,
            "param",
            **named,
            type=kind,
            optional=True,
            min=spec.minimum,
            max=spec.maximum,
            **described,
        )


def is_genotyped(step: Step, spec: Option) -> bool:
    return (step.name, spec.name) == ("genotype", "calls")


def is_needed(spec: Option) -> bool:
    """A cohort is drawn from its segments, as one sample is from the main input."""
    return spec.required or (spec.name == "segments" if spec.many else spec.role == "main")


def field_order(spec: Option) -> tuple[object, ...]:
    rank = FIRST_FIELDS.index(spec.name) if spec.name in FIRST_FIELDS else len(FIRST_FIELDS)
    return not is_needed(spec), spec.role != "main", rank, spec.role == "setting", spec.name != "method"


def add_inputs(parent: Element, step: Step) -> None:
    specs = sorted(step.options("main", "input", "setting"), key=field_order)
    for spec in specs:
        if spec.name == "method":
            conditional = add(parent, "conditional", name="algorithm")
            add_field(conditional, step, spec)
            for method in (UNSET, *(spec.choices or ())):
                branch = add(conditional, "when", value=method)
                for own in specs:
                    if own.role == "setting" and method in branches_of(step, own):
                        add_field(branch, step, own)
        elif spec.name == "sample" and step.name == "count":
            add(parent, "expand", macro="sample_name")
        elif "." not in variable(spec):
            add_field(parent, step, spec)
    if offered := [spec for spec in step.options("output") if is_checkbox(spec)]:
        details = {"multiple": True, "optional": True, "display": "checkboxes", "label": "Files to write"}
        boxes = add(parent, "param", name="wanted", type="select", **details)
        for spec in offered:
            add(boxes, "option", spec.label, value=spec.name, selected=is_ticked(spec) or None)
    advanced = [spec for spec in specs if variable(spec).startswith("advanced.")]
    if advanced := [spec for spec in advanced if (step.name, spec.name) != ("count", "sample")]:
        section = add(parent, "section", name="advanced", title="Advanced options", expanded=False)
        for spec in advanced:
            add_field(section, step, spec)


def branches_of(step: Step, spec: Option) -> tuple[str, ...]:
    return (*spec.methods, UNSET) if step.method_of(None) in spec.methods else spec.methods


def is_checkbox(output: Option) -> bool:
    return output.name in EMPTY_WITHOUT or not (
        output.required or output.methods or output.name in steps.NEEDS
    )


def is_ticked(output: Option) -> bool:
    """Unless an administrator allows the tool's HTML, the PDF is the only report that Galaxy shows."""
    return (steps.is_usual(output) and output.name not in EMPTY_WITHOUT) or output.name == "pdf_report"


def output_condition(step: Step, spec: Option) -> str | None:
    """When an output is written, with {path.of.field} where a field's value belongs."""
    if is_checkbox(spec):
        return f"'{spec.name}' in str({{wanted}}).split(',')"
    if spec.name in steps.NEEDS:
        return next(f"{{{variable(o)}}}" for o in step.options("input") if o.name == steps.NEEDS[spec.name])
    if spec.methods:
        recipes = [name or UNSET for name in (None, *RECIPES) if step.method_of(name) in spec.methods]
        method = "str({algorithm.method})"
        return f"{method} in {list(spec.methods)} or ({method} == '{UNSET}' and str({{recipe}}) in {recipes})"
    return None


def file_of(step: Step, output: Option) -> str:
    """Of the compressed formats, Galaxy has datatypes for tables and VCF only."""
    name = f"out.{step.suffix_of(output)}"
    return name if name.endswith(tuple(OUTPUT_FORMATS)) else name.removesuffix(".gz")


def add_outputs(parent: Element, step: Step) -> None:
    for spec in sorted(step.options("output"), key=lambda spec: spec.name != "output"):
        file = file_of(step, spec)
        datatype = next((kind for end, kind in OUTPUT_FORMATS.items() if file.endswith(end)), "tabular")
        label = f"${{tool.name}} on ${{on_string}}: {spec.label}"
        data = add(parent, "data", name=spec.name, format=datatype, from_work_dir=file, label=label)
        if is_checkbox(spec):
            add(data, "filter", f"wanted and '{spec.name}' in wanted")
        elif condition := output_condition(step, spec):
            python = re.sub(r"\{(\w+)\.(\w+)\}", r"\1['\2']", condition)
            add(data, "filter", re.sub(r"\{(\w+)\}", r"\1", python))
        if spec.holds == "figure" and any(o.name == "figure_format" for o in step.options("setting")):
            add(data, "expand", macro="figure_formats")


def setting_lines(step: Step, spec: Option) -> list[str]:
    value = f"${variable(spec)}"
    if spec.holds == "genome":
        return ["@GENOME@"]
    if spec.name == "sample" and step.name == "count":
        return ["@SAMPLE_NAME@"]
    if (step.name, spec.name) == (
        "cohort",
        "view",
    ):  # or the ratios of a lone sample would give its own report
        return [f"""--view='${{str($view).replace("{UNSET}", "heatmap")}}'"""]
    tests = [f"str($algorithm.method) in {list(branches_of(step, spec))}"] if spec.methods else []
    if spec.type is bool:
        return when(" and ".join(tests), value)
    empty = (UNSET,) if spec.choices and not spec.many else ("", "None")
    tests.append(f"str({value}) not in {list(empty)}")
    if spec.many:
        words = f"#for $word in str({value}).split(',')\n{spec.flag}='${{word.strip()}}'\n#end for"
        return when(" and ".join(tests), words)
    return when(" and ".join(tests), f"{spec.flag}='{value}'")


def when(condition: str | None, words: str) -> list[str]:
    return [f"#if {condition}", f"    {words}", "#end if"] if condition else [words]


def prefix_of(spec: Option) -> str:
    return "" if spec.role == "main" else f"{spec.flag}="


def dataset_of(spec: Option) -> str:
    needed = EMPTY_WITHOUT.get(spec.name)
    return f"${variable(spec)}" + f" if ${needed} else None" * bool(needed)


def command(step: Step) -> str:
    specs = sorted(step.options("main", "input"), key=lambda spec: spec.role != "main")
    datasets = [f"('{prefix_of(spec)}', {dataset_of(spec)})" for spec in specs if spec.name != "reference"]
    lines = [f"#set $files = [{', '.join(datasets)}]"]
    references = [spec for spec in specs if spec.name == "reference"]
    lines += [f"#set $reference_flag = '{prefix_of(spec)}'\n@ADD_REFERENCE@" for spec in references]
    lines += ["@ADD_GENOME@"] * any(spec.holds == "genome" for spec in step.options("setting"))
    empty = [
        f"touch {file_of(step, spec)} &&" for spec in step.options("output") if spec.name in EMPTY_WITHOUT
    ]
    lines += ["@LINK_FILES@", *empty, f"{step.executable} @FILE_ARGUMENTS@"]
    lines += ["@CACHED_REFERENCE@"] * len(references)
    lines += [line for spec in step.options("setting") for line in setting_lines(step, spec)]
    for spec in step.options("output"):
        condition = output_condition(step, spec)
        if spec.name in EMPTY_WITHOUT:
            condition = f"{condition} and {{{EMPTY_WITHOUT[spec.name]}}}"
        lines += when(
            condition and re.sub(r"\{([\w.]+)\}", r"$\1", condition), f"{spec.flag}={file_of(step, spec)}"
        )
    lines += [r'--threads="\${GALAXY_SLOTS:-1}"'] * any(
        spec.name == "threads" for spec in step.options("resource")
    )
    return "\n" + "\n".join(lines) + "\n"


def document(root: Element) -> str:
    indent(root, "    ")
    return f"<!-- {steps.NOTICE} -->\n{tostring(root, encoding='unicode')}\n"


def tool_macros(step: Step) -> str:
    root = Element("macros")
    add(root, "token", step.image, name="@IMAGE@")
    add(root, "token", command(step), name="@COMMAND@")
    add_inputs(add(root, "xml", name="fields"), step)
    add_outputs(add(root, "xml", name="results"), step)
    return document(root)


def shared_macros() -> str:
    root, naming = Element("macros"), steps.image_naming()
    add(root, "token", __version__, name="@TOOL_VERSION@")
    add(root, "token", naming["PREFIX"], name="@IMAGE_PREFIX@")
    add(root, "token", naming["TAG"], name="@IMAGE_TAG@")
    builds = add(root, "xml", name="builds")
    for name in steps.BUILD_NAMES:
        add(builds, "option", name, value=name)
    branches = add(root, "xml", name="build_branches")
    for name in steps.BUILD_NAMES:
        add(branches, "when", value=name)
    return document(root)


def files() -> dict[str, str]:
    macros = {f"galaxy/generated/{step.name}.xml": tool_macros(step) for step in STEPS}
    return macros | {"galaxy/generated/release.xml": shared_macros()}
