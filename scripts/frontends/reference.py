"""The manual's page of every command and option."""

from scripts.frontends.steps import NOTICE, shown, shown_default

from copystep.cli import COMMANDS
from copystep.core.options.command import METAVARS, Command
from copystep.core.options.declaration import Option
from copystep.core.options.recipes import RECIPES

INTRODUCTION = """\
# Commands

`copystep STAGE` is the same program as `copystep-STAGE`. Every command also takes `--help`, `--version` and
`--debug`, which shows a traceback. The status is 0 on success, 1 for a file that cannot be used, 2 for
options that make no sense and 130 after Ctrl-C. An option that you give overrides the recipe's value, which
overrides the default."""


def usage(spec: Option) -> str:
    repeat = "..." if spec.many else ""
    if spec.role == "main":
        return spec.name.upper() + repeat
    flag = "-o" if spec.name == "output" else spec.flag
    if spec.type is bool:
        return flag
    value = "NAME" if spec.choices else "DIR" if spec.holds == "folder" else METAVARS[spec.type]
    return f"{flag} {value}{repeat}"


def meaning(spec: Option) -> str:
    parts = [f"**{spec.label}.** {spec.help}"]
    if spec.minimum is not None:
        parts.append(f"At least {shown(spec.minimum)}.")
    if spec.maximum is not None:
        limit = shown(spec.maximum)
        parts.append(f"At most {limit}." if spec.minimum is None else f"{parts.pop()[:-1]}, at most {limit}.")
    if spec.methods:
        parts.append(f"Only for {', '.join(f'`{method}`' for method in spec.methods)}.")
    choices = "".join(f"<br>`{value}`: {text}" for value, text in (spec.choices or {}).items())
    return (" ".join(parts) + choices).replace("|", "\\|")


def row(spec: Option) -> str:
    default = "required" if spec.required else shown_default(spec) or ""
    return f"| `{usage(spec)}` | {default} | {meaning(spec)} |"


def group_of(spec: Option) -> str:
    files = {"main": "Input", "input": "Input", "output": "Output"}
    return files.get(spec.role, "Advanced setting" if spec.advanced else "Setting")


def section(command: Command) -> list[str]:
    specs = sorted(command.settings.options(), key=lambda spec: (spec.role != "main", not spec.required))
    needed = [usage(spec) for spec in specs if spec.required or spec.role == "main"]
    blocks = [f"## copystep {command.name}", command.summary]
    blocks.append(f"    {' '.join(['copystep', command.name, *needed])} [options]")
    for group in ("Input", "Output", "Setting", "Advanced setting"):
        if rows := [row(spec) for spec in specs if group_of(spec) == group]:
            blocks.append("\n".join([f"| {group} | Default | Meaning |", "|---|---|---|", *rows]))
    return blocks


def recipes() -> str:
    rows = ["| Recipe | Stage | Options that it sets |", "|---|---|---|"]
    for name, recipe in RECIPES.items():
        for stage, settings in recipe.stages.items():
            words = [
                f"--{key.replace('_', '-')}" + ("" if value is True else f" {shown(value)}")
                for key, value in settings.items()
            ]
            again = ", then again with `--breakpoints`" * (stage == "count" and recipe.recount_at_breakpoints)
            rows.append(f"| `{name}` | {stage} | `{' '.join(words)}`{again} |")
    return "\n".join(rows)


def files() -> dict[str, str]:
    contents = " · ".join([*(f"[{name}](#copystep-{name})" for name in COMMANDS), "[recipes](#recipes)"])
    blocks = [f"<!-- {NOTICE} -->", INTRODUCTION, contents]
    blocks += [block for command in COMMANDS.values() for block in section(command)]
    return {"docs/commands.md": "\n\n".join([*blocks, "## Recipes", recipes()]) + "\n"}
