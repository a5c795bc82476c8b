#!/usr/bin/env bash
# Installs the last commit outside the checkout, from a wheel and from a git URL, and runs the demo.
set -euo pipefail
repository=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv env
export PIP_DISABLE_PIP_VERSION_CHECK=1
env/bin/pip wheel --quiet --no-deps --wheel-dir wheels "$repository"
for source in wheels/*.whl "git+file://$repository"; do
  env/bin/pip install --quiet "$source"
  env/bin/copystep demo --outdir demo
  test -s demo/demo.report.html
  env/bin/pip uninstall --quiet --yes copystep
  rm -r demo
done
