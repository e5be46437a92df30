# Each target sets up the environment that it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint wheel bench fuzz

demo: .venv/installed
	$(BIN)/swodes convert src/swodes/demo/adventure.md

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/installed
	$(BIN)/python .ci/check_install.py

# make bench TEXT=book.txt PDF=book.pdf measures your own files in place of generated ones.
bench: .venv/installed-dev
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks.run $(if $(TEXT),--text "$(TEXT)") $(if $(PDF),--pdf "$(PDF)")

SECONDS_EACH ?= 600
fuzz: .venv/installed-dev
	$(PIP) atheris
	for target in codes text blocks; do $(BIN)/python -m benchmarks.fuzz $$target $(SECONDS_EACH) || exit 1; done
	$(BIN)/python -m benchmarks.mutate

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@ .venv/installed
