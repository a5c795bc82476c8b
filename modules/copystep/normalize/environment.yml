# Written by `make generate` from the stages' options. Do not edit.
channels:
- conda-forge
- bioconda
dependencies:
- copystep=0.1.0
