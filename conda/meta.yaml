{% set version = "0.1.0" %}

package:
  name: copystep
  version: {{ version }}

source:
  # For bioconda, put a release's url and sha256 in the place of git_url, and give about a home.
  git_url: ..
  patches:
    - libdeflate.patch

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vv
  entry_points:
    - copystep = copystep.cli:main
    - copystep-count = copystep.count.cli:main
    - copystep-panel = copystep.panel.cli:main
    - copystep-normalize = copystep.normalize.cli:main
    - copystep-segment = copystep.segment.cli:main
    - copystep-call = copystep.call.cli:main
    - copystep-genotype = copystep.genotype.cli:main
    - copystep-plot = copystep.plot.cli:main
  run_exports:
    - {{ pin_subpackage("copystep", max_pin="x.x") }}

requirements:
  host:
    - python >=3.14
    - pip
    - hatchling >=1.27
  run:
    - __linux
    - python >=3.14
    - libdeflate >=1.22,<2
    - python-isal >=1.8
    - jinja2 >=3.1
    - matplotlib-base >=3.11
    - numba >=0.65,<0.69
    - numpy >=2.4.1
    - pandas >=3.0
    - pyarrow >=24
    - pysam >=0.24,<0.25
    - reportlab >=5.0
    - scipy >=1.18
    - threadpoolctl >=3.6

test:
  imports:
    - copystep.api
  commands:
    - copystep demo --outdir demo
    - test -s demo/demo.report.html

about:
  license: MIT
  license_family: MIT
  license_file: LICENSE
  summary: Find copy number variants from sequencing read depth
