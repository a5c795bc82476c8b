#!/usr/bin/env bash
# Runs the demo outside the checkout: from a wheel with the newest of everything, and from a git URL with the oldest.
set -euo pipefail
repository=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PIP_DISABLE_PIP_VERSION_CHECK=1

try() {
  local name=$1 python=$2 data=$repository/galaxy/test-data
  shift 2
  "$python" -m venv "$name"
  "$name/bin/pip" install --quiet "$@"
  "$name/bin/copystep" demo --outdir "$name/demo"
  test -s "$name/demo/demo.report.html"
  # The demo's BAM does not pass through htslib.
  "$name/bin/python" -c 'import pysam, sys; pysam.view("-C", *sys.argv[1:], catch_stdout=False)' \
    --output-fmt-option no_ref -o "$name/case.cram" "$data/case.bam"
  "$name/bin/copystep" count "$name/case.cram" -o "$name/counts.tsv"
}

"$NEWEST_PYTHON" -m pip wheel --quiet --no-deps --wheel-dir wheels "$repository"
sed -nE 's/^ +"([a-z0-9]+)>=([0-9.]+).*",$/\1==\2/p' "$repository/pyproject.toml" > lowest.txt
test -s lowest.txt
try newest "$NEWEST_PYTHON" wheels/*.whl &
try oldest "$OLDEST_PYTHON" --requirement lowest.txt "git+file://$repository"
wait $!
cmp {newest,oldest}/counts.tsv
diff <(grep -v '^#' newest/demo/demo.calls.bed | cut -f 1-4) <(grep -v '^#' oldest/demo/demo.calls.bed | cut -f 1-4)
