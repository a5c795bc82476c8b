# Publishes the wheel and the images of a tag such as v0.1.0. docs/development.md says what it needs.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - name: Build the source archive, and the wheel from it
        run: |
          python -m pip install build
          python -m build
      - name: Check the tag, and run the demo from the wheel
        run: |
          python -m pip install dist/*.whl
          test "$(copystep --version)" = "copystep ${GITHUB_REF_NAME#v}"
          copystep demo --outdir "$RUNNER_TEMP/demo"
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: dist

  images:
    needs: build
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - name: Check that Galaxy and Nextflow name the images where they will be
        run: grep -x "PREFIX=ghcr.io/${GITHUB_REPOSITORY,,}" containers/images.env
      - name: Build
        run: ENGINE=docker containers/build.sh
      - name: Start each image, then push them all
        env:
          TOKEN: ${{ github.token }}
        run: |
          # shellcheck source=/dev/null
          source containers/images.env
          images=("$PREFIX"-{count,normalize,segment,call,plot}:"$TAG")
          for image in "${images[@]}"; do docker run --rm --network none --read-only "$image"; done
          docker login "${PREFIX%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          for image in "${images[@]}"; do docker push "$image"; done

  # Last, since a version on PyPI can never be replaced.
  wheel:
    needs: images
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
