"""`python -m scripts.frontends` rewrites the generated files; with --check it only names the stale ones."""

import argparse
import sys

from scripts.frontends import (
    galaxy_forms,
    galaxy_workflow_tests,
    galaxy_workflows,
    nextflow,
    nextflow_processes,
    nextflow_settings,
    reference,
    samplesheet,
)
from scripts.frontends.steps import ROOT

WHOLLY_GENERATED = ("galaxy/generated/*", "galaxy/workflows/*", "modules/copystep/*/*")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a file is stale")
    check = parser.parse_args().check
    parts = (
        galaxy_forms,
        galaxy_workflow_tests,
        galaxy_workflows,
        nextflow,
        nextflow_processes,
        nextflow_settings,
        samplesheet,
        reference,
    )
    wanted = {ROOT / name: text for part in parts for name, text in part.files().items()}
    stale = [path for path, text in wanted.items() if not path.exists() or path.read_text("utf-8") != text]
    stale += [path for pattern in WHOLLY_GENERATED for path in ROOT.glob(pattern) if path not in wanted]
    for path in stale:
        if check:
            print(f"{path.relative_to(ROOT)} is out of date; run make generate", file=sys.stderr)
        elif path in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(wanted[path], "utf-8")
        else:
            path.unlink()
    return int(check and bool(stale))


sys.exit(main())
