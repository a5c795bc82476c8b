#!/bin/bash
# Builds the images: containers/build.sh [STAGE...]. See docs/containers.md for the variables that it reads.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/images.env"
engine=${ENGINE:-$(command -v podman || echo docker)}
pip=("${PYTHON:-python3}" -m pip --quiet)
stages=("$@")
[ $# -gt 0 ] || stages=(count normalize segment call plot)

context=$(mktemp -d)
trap 'rm -rf "$context"' EXIT
cp -R "$here"/{Containerfile,requirements,*.py,unused-*.txt} "$context"

# Wheels are fetched here, with the site's own pip settings, so that the build itself needs no index.
machine=$(uname -m | sed s/arm64/aarch64/)
cat "$here"/requirements/*.txt > "$context/all.txt"
"${pip[@]}" download --dest "$context/wheels" --no-deps --only-binary :all: --python-version 3.15 \
    --platform "manylinux_2_28_$machine" --platform "manylinux2014_$machine" -r "$context/all.txt"
"${pip[@]}" wheel --wheel-dir "$context/package" --no-deps "$here/.."

for stage in "${stages[@]}"; do
    "$engine" build --file "$context/Containerfile" --tag "$PREFIX-$stage:$TAG" \
        --build-arg "STAGE=$stage" ${BASE_IMAGE:+--build-arg "BASE_IMAGE=$BASE_IMAGE"} "$context"
done
