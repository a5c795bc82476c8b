PYTHON ?= $(or $(shell command -v python$(file < .python-version)),python3)
NEWEST_PYTHON ?= python3.15
VENV ?= .venv
PROGRAMS := $(VENV)/.programs
INSTALLED := $(VENV)/.installed
# Without bytecode, each of the tests' many processes would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint test-install test-conda

demo: $(PROGRAMS)
	$(VENV)/bin/copystep demo --outdir demo

test: $(INSTALLED)
	$(VENV)/bin/pytest -q -n 2 --dist loadfile

lint: $(INSTALLED)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

test-install: $(INSTALLED)
	NEWEST_PYTHON=$$(cd / && $(NEWEST_PYTHON) -c 'import sys; print(sys.executable)') \
		OLDEST_PYTHON=$(abspath $(VENV))/bin/python tests/install.sh

# Needs micromamba.
test-conda:
	tests/conda.sh

$(PROGRAMS): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install -q --editable .
	touch $@

$(INSTALLED): $(PROGRAMS) tests/requirements*.txt
	$(VENV)/bin/pip install -q --editable . $(addprefix -r ,$(wildcard tests/requirements*.txt))
	npm install --silent --no-save --prefix $(VENV) axe-core@4
	touch $@

include platforms.mk
