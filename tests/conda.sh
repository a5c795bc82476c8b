#!/usr/bin/env bash
# Builds the conda package of the last commit with conda-forge alone. The recipe's own test runs the demo.
set -euo pipefail
repository=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
micromamba create --quiet --yes --prefix ./tools --override-channels --channel conda-forge conda-build

# pysam is bioconda's, so its wheel from PyPI is packed in its place.
pin=$(grep '^pysam==' "$repository/containers/requirements/count.txt")
mkdir pysam
python3 -m pip download --quiet --no-deps --only-binary :all: --python-version 3.14 --dest pysam "$pin"
cat > pysam/meta.yaml <<END
package: {name: pysam, version: ${pin#*==}}
build:
  script: python -m pip install --no-deps \$RECIPE_DIR/*.whl
  binary_relocation: false
  overlinking_ignore_patterns: ["*"]
  include_recipe: false
requirements: {host: [python 3.14.* *_cp314, pip], run: [python]}
END

tools/bin/conda build --quiet --no-anaconda-upload --croot "$scratch/built" \
  --override-channels --channel conda-forge pysam "$repository/conda"
