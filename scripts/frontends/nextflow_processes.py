"""Each module's folder, in the shape that nf-core specifies."""

from typing import Any

import yaml
from scripts.frontends import steps
from scripts.frontends.nextflow_modules import BESIDE, MODULES, Module, Output

from copystep import __version__
from copystep.cli import COMMANDS
from copystep.core.options.declaration import Option

FIGURES = "{png,svg,pdf}"
# Each folder has its own copy, so that it works alone.
QUOTING = r"""
// Each value as one word of the shell, after the flag. An absent file is [], and gives none.
def quoted(values, flag = '') {
    def texts = (values instanceof List ? values : [values]).collect { value -> value.toString() }
    return texts.collect { text -> flag + "'" + text.replace("'", "'\\''") + "'" }.join(' ')
}
"""
# A whole genome has no exons, and the workflow's joins need a value from every sample.
MAY_BE_EMPTY = "exons"
META = {"type": "map", "description": "Such as `[id: 'S1']`."}
UNUSED_META = {"type": "map", "description": "Any map, such as `[:]`. It is not used."}


def meta_name(number: int) -> str:
    return "meta" if number == 1 else f"meta{number}"


def pattern_of(output: Output) -> str:
    return "*." + output.suffix.replace("png", FIGURES)


def file_of(module: Module, output: Output) -> str:
    number = "${quoted(number)}." * (module.name == "piece")
    return "${prefix}." + number + output.suffix.replace("png", "${format}")


def version_command(module: Module) -> str:
    return f"{module.executable} --version | sed 's/^copystep //'"


def declared_input(spec: Option) -> str:
    if spec.type is int:
        return f"val({spec.name})"
    # Numbered folders keep files of one name apart.
    return f"path({spec.name}, stageAs: '{BESIDE.get(spec.name, spec.name)}/{'?/' * spec.many}*')"


def declared_output(output: Output) -> str:
    arity = ", arity: '0..*'" * (output.name == MAY_BE_EMPTY)
    optional = ", optional: true" * bool(output.needs or output.asked)
    return f"tuple val(meta), path('{pattern_of(output)}'{arity}), emit: {output.name}{optional}"


def only_if(condition: str | None, text: str) -> str:
    return f"${{{condition} ? \"{text}\" : ''}}" if condition else text


def command(module: Module) -> list[str]:
    main, *others = (spec for spec in module.inputs if spec.name not in BESIDE and spec.type is not int)
    taken = {spec.name for spec in COMMANDS[module.stage].settings.options()}
    source = f"${{quoted({main.name})}}"
    words = (
        [f"cat {source} | {module.executable}", "-"]
        if module.name == "merge"
        else [module.executable, source]
    )
    words += [f"${{quoted({spec.name}, '{spec.flag}=')}}" for spec in others]
    words += ["--sample=${quoted(meta.id)}" for spec in module.settings if spec.name == "sample"]
    words += ["--piece=${quoted(number)}/${quoted(total)}"] * (module.name == "piece")
    words += [
        only_if(output.needs, f"{output.spec.flag}={file_of(module, output)}")
        for output in module.outputs
        if not output.asked
    ]
    words += ["--threads=${task.cpus}"] * ("threads" in taken)
    lines = ["export MPLCONFIGDIR=.matplotlib MPL_IGNORE_SYSTEM_FONTS=1"] * (module.stage == "plot")
    lines += " \\\\\n    ".join([*words, "${args}", "2>&1"]).splitlines()
    for name in (f"./{file_of(module, output)}" for output in module.outputs if output.name == MAY_BE_EMPTY):
        lines += [f"if grep -qx '##rows=0' {name}; then rm {name}; fi"]
    return lines


def stub(module: Module) -> list[str]:
    return [
        only_if(
            f"args.contains('{output.spec.flag}')" if output.asked else output.needs,
            ("gzip < /dev/null > ./" if output.suffix.endswith(".gz") else "touch ./")
            + file_of(module, output),
        )
        for output in module.outputs
    ] or ["true"]


def script(lines: list[str]) -> list[str]:
    """A script, after the variables that it uses."""
    text = "\n".join(lines)
    variables = {
        "args": "[task.ext.args2, task.ext.args].findAll().join(' ')",
        "prefix": "quoted(task.ext.prefix ?: meta.id)",
        "format": r"(['png'] + args.findAll(/(?<=--figure-format\W{1,9})\w+/)).last()",
    }
    used = {name for name in variables if "${" + name in text} | ({"args"} if "${format" in text else set())
    return [
        *(f"def {name} = {value}" for name, value in variables.items() if name in used),
        '"""',
        *lines,
        '"""',
    ]


def process(module: Module) -> str:
    naming = steps.image_naming()
    lines = [
        'tag "${meta.id}' + ".${number}" * (module.name == "piece") + '"',
        f"label '{'process_low' if module.stage == 'count' else 'process_single'}'",
        f"label '{module.stage}'",
        "",
        'conda "${moduleDir}/environment.yml"',
        f"container '{naming['PREFIX']}-{module.image}:{naming['TAG']}'",
        "",
        "input:",
        *(
            ", ".join([f"tuple val({meta_name(number)})", *map(declared_input, group)])
            for number, group in enumerate((module.own, *module.shared), 1)
        ),
        "",
        "output:",
        *(list(map(declared_output, module.outputs)) or ["val meta, emit: passed"]),
        "stdout emit: notes, topic: notes",
        f"""tuple val("${{task.process}}"), val('copystep'), eval("{version_command(module)}"), """
        "emit: versions_copystep, topic: versions",
        "",
        "script:",
        *script(command(module)),
        "",
        "stub:",
        *script(stub(module)),
    ]
    body = "\n".join(f"    {line}".rstrip() for line in lines)
    heading = f"// {module.summary}\n// {steps.NOTICE}"
    return f"{heading}\n\nprocess COPYSTEP_{module.name.upper()} {{\n{body}\n}}\n{QUOTING}"


def described_input(spec: Option) -> dict[str, Any]:
    if spec.type is int:
        return {spec.name: {"type": "integer", "description": spec.help}}
    optional = " Give `[]` for none." * (not spec.required and spec.role != "main")
    return {
        spec.name: {"type": "file", "description": spec.help + " It takes a list." * spec.many + optional}
    }


def described_output(output: Output) -> list[list[dict[str, Any]]]:
    sentences = [output.spec.help]
    sentences += [f"It is written if `{output.needs}` is given."] * bool(output.needs)
    sentences += [f"Ask for it with `{output.spec.flag} NAME.{output.suffix}` in `ext.args`."] * output.asked
    sentences += ["It comes in a list, which is then empty."] * (output.name == MAY_BE_EMPTY)
    details = {"type": "file", "description": " ".join(sentences), "pattern": pattern_of(output)}
    return [[{"meta": dict(META)}, {pattern_of(output): details}]]


def description(module: Module) -> dict[str, Any]:
    def notes() -> list[dict[str, Any]]:
        return [{"stdout": {"type": "string", "description": "What the program said."}}]

    def versions() -> list[list[dict[str, Any]]]:
        parts = {
            "${task.process}": ("string", "The name of the process."),
            "copystep": ("string", "The name of the tool."),
            version_command(module): ("eval", "Its version."),
        }
        return [[{name: {"type": kind, "description": text}} for name, (kind, text) in parts.items()]]

    tool = {"description": "Finds copy number variants from read depth.", "doi": "", "licence": ["MIT"]}
    written: dict[str, Any] = {output.name: described_output(output) for output in module.outputs}
    return {
        "name": f"copystep_{module.name}",
        "description": module.summary,
        "keywords": ["copy number", "cnv", "read depth", module.name],
        "tools": [{"copystep": tool}],
        "extra_args": [
            {"description": f"`ext.args` takes the options that `{module.executable} --help` lists."},
            {"description": "`ext.args2` goes before it, for options that a pipeline's users add to."},
        ],
        "input": [
            [{meta_name(number): dict(META if number == 1 else UNUSED_META)}, *map(described_input, group)]
            for number, group in enumerate((module.own, *module.shared), 1)
        ],
        "output": (written or {"passed": [{"meta": dict(META)}]})
        | {"notes": notes(), "versions_copystep": versions()},
        "topics": {"notes": notes(), "versions": versions()},
        "authors": [],
    }


def as_yaml(content: dict[str, Any]) -> str:
    return f"# {steps.NOTICE}\n" + yaml.safe_dump(content, sort_keys=False, width=110)


def files() -> dict[str, str]:
    environment = {"channels": ["conda-forge", "bioconda"], "dependencies": [f"copystep={__version__}"]}
    return {
        f"modules/copystep/{module.name}/{name}": text
        for module in MODULES
        for name, text in (
            ("main.nf", process(module)),
            ("meta.yml", as_yaml(description(module))),
            ("environment.yml", as_yaml(environment)),
        )
    }
