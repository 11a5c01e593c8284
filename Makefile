# Each target sets up what it needs in .venv, from Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
DATA ?= site-data
PORT ?= 8000
BIN := $(VENV)/bin
NEWEST := $(CURDIR)/.venv-newest

# Compiling the modules anew at each start would double the time of a short command.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo serve test test-newest lint benchmark

# The sample class is our own code, so it may run unconfined where there is no sandbox.
demo: $(VENV)/.installed
	$(BIN)/eigengrade grade examples/class --out out/demo || \
		{ [ $$? -eq 2 ] && $(BIN)/eigengrade grade examples/class --out out/demo --no-sandbox; }

serve: $(VENV)/.installed-site
	$(BIN)/eigengrade serve --demo --data $(DATA) --port $(PORT)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadfile --no-loadscope-reorder

# The newest Python of conda-forge, and the newest libraries that pyproject.toml allows, installed anew each time.
test-newest:
	@command -v micromamba >/dev/null || { echo "make test-newest needs micromamba." >&2; exit 1; }
	rm -rf "$(NEWEST)"
	micromamba create --yes --quiet --prefix "$(NEWEST)/python" --channel conda-forge python >/dev/null
	"$(NEWEST)/python/bin/python" --version
	$(MAKE) test PYTHON='"$(NEWEST)/python/bin/python"' VENV=$(notdir $(NEWEST))/venv

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: $(VENV)/.installed
	$(BIN)/python benchmarks/speed.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Eigengrade needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-site: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[site]"
	touch $@ $(VENV)/.installed

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.installed $(VENV)/.installed-site
