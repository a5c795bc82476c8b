"""conf/modules.config: what the modules leave to the pipeline that includes them."""

import re

from scripts.frontends import steps
from scripts.frontends.nextflow_modules import MODULES

OF_SAMPLES = ("count", "merge", "normalize", "segment", "call", "plot")
# The folder of results, the processes that write to it, and the prefix that their files lose there.
OF_STUDY = (
    ("reference", "COMPOSITION", ""),
    ("panel", "PANEL|AUDIT", "panel"),
    ("cohort", "BATCH_PANEL", "panel"),
    ("cohort", "GENOTYPE|COHORT", "cohort"),
)
ARGUMENTS = """\
    // Under a selector, these are merged with a site's own `ext`.
    withName: 'COPYSTEP_.*' {
        // The run's options. In ext.args, a site's own would replace them and change the calls unnoticed.
        // The strict parser of Nextflow 25.04 knows no `meta` here, and in publishDir no `task` either.
        ext.args2 = { task.binding.meta.args }
        // Nextflow tries a container's closure before it has the parameters, and would warn of them there.
        ext.imagePrefix = { params.imagePrefix }
        ext.imageTag = { params.imageTag }
    }

"""


def block(selector: str, setting: str) -> str:
    return f"    {selector} {{\n        {setting}\n    }}\n"


def published(names: str, folder: str, saved_as: str) -> str:
    details = [f'path: {{ "${{params.outdir}}/{folder}" }}', "mode: 'copy'", "overwrite: true"]
    details += [f"saveAs: {{ name -> {saved_as} }}"] * bool(saved_as)
    return block(f"withName: '{names}'", f"publishDir = [{', '.join(details)}]")


def in_samples_folder() -> str:
    suffixes = {output.suffix for module in MODULES if module.name in OF_SAMPLES for output in module.outputs}
    endings = "|".join(re.escape(suffix).replace("png", "(png|svg|pdf)") for suffix in sorted(suffixes))
    return rf"name.replaceFirst(/\.({endings})$/, '') + '/' + name"


def files() -> dict[str, str]:
    images = {module.stage: module.image for module in MODULES}
    containers = [
        block(
            f"withLabel: {label}",
            f'container = {{ "${{task.ext.imagePrefix}}-{image}:${{task.ext.imageTag}}" }}',
        )
        for label, image in images.items()
    ]
    folders = [
        published("|".join(OF_SAMPLES).upper(), "samples", in_samples_folder()),
        block("withName: '.*:FIND_BREAKPOINTS:.*|COUNT_PIECE|NAME_COUNTS'", "publishDir = [enabled: false]"),
        *(published(names, folder, prefix and f"name - '{prefix}.'") for folder, names, prefix in OF_STUDY),
    ]
    settings = "".join([ARGUMENTS, *containers, "\n", *folders])
    return {"conf/modules.config": f"// {steps.NOTICE}\nprocess {{\n{settings}}}\n"}
