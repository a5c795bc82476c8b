PYTHON ?= $(or $(shell command -v python$(file < .python-version)),python3)
NEWEST_PYTHON ?= python3.15
VENV ?= .venv
PROGRAMS := $(VENV)/.programs
INSTALLED := $(VENV)/.installed

.PHONY: demo test lint test-install

demo: $(PROGRAMS)
	$(VENV)/bin/copystep demo --outdir demo

test: $(INSTALLED)
	$(VENV)/bin/pytest -q -n 2 --dist loadfile

lint: $(INSTALLED)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# The demo must work on the newest Python, away from the checkout, from a wheel and from a git URL.
test-install: $(INSTALLED)
	PYTHON=$$(cd / && $(NEWEST_PYTHON) -c 'import sys; print(sys.executable)') tests/install.sh

$(PROGRAMS): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install -q --editable .
	touch $@

$(INSTALLED): $(PROGRAMS) tests/requirements*.txt
	$(VENV)/bin/pip install -q --editable . $(addprefix -r ,$(wildcard tests/requirements*.txt))
	npm install --silent --no-save --prefix $(VENV) axe-core@4
	touch $@

include platforms.mk
