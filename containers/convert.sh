#!/bin/bash
# Converts built images for Apptainer: containers/convert.sh FOLDER [STAGE...].
set -euo pipefail
source "$(dirname "$0")/images.env"
engine=${ENGINE:-$(command -v podman || echo docker)}
folder=${1:?usage: convert.sh FOLDER [STAGE...]}
shift
stages=("$@")
[ $# -gt 0 ] || stages=(count normalize segment call plot)

mkdir -p "$folder"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for stage in "${stages[@]}"; do
    image=$PREFIX-$stage:$TAG
    "$engine" save --output "$scratch/$stage.tar" "$image"
    # This is the name under which Nextflow looks for the image in its library folder.
    apptainer build --force ${MKSQUASHFS_ARGS:+--mksquashfs-args "$MKSQUASHFS_ARGS"} \
        "$folder/${image//[\/:]/-}.img" "docker-archive:$scratch/$stage.tar"
    rm "$scratch/$stage.tar"
done
