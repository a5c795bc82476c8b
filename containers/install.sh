#!/bin/sh
# Installs exactly the named packages from /wheels into the image, without their test suites and headers.
set -eu
pip install --quiet --no-cache-dir --no-index --no-deps --no-compile --find-links /wheels "$@"
cd /opt/copystep/lib/python3*/site-packages
rm -rf numba/tests numba/cuda/tests numpy/*/tests pandas/tests scipy/*/tests pyarrow/tests pyarrow/include
# A read-only image cannot keep bytecode, so it is written now.
python -m compileall -qq .
