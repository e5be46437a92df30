# Each target sets up the environment that it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
# Some pinned versions have no wheel for the older Macs.
PINS := $(if $(filter Linux,$(shell uname)),-c constraints.txt)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check $(PINS)

.PHONY: run demo test lint wheel app bench fuzz

run: .venv/installed
	$(BIN)/swodes app

demo: .venv/installed
	$(BIN)/swodes convert src/swodes/demo/adventure.md

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/installed-dev
	$(BIN)/python .ci/check_install.py
	$(BIN)/python .ci/check_wheels.py

# In an environment of its own, so that no development tool is packed into it.
app:
	$(PYTHON) -m venv build/env
	build/env/bin/python -m pip install --quiet --disable-pip-version-check --prefer-binary $(PINS) '.[app]'
	build/env/bin/python app/build.py
	build/env/bin/python app/smoke.py

# make bench TEXT=book.txt PDF=book.pdf measures your own files in place of generated ones.
bench: .venv/installed-dev
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks.run $(if $(TEXT),--text "$(TEXT)") $(if $(PDF),--pdf "$(PDF)")

SECONDS_EACH ?= 600
fuzz: .venv/installed-dev
	$(PIP) atheris
	for target in codes text blocks rtf lines; do $(BIN)/python -m benchmarks.fuzz $$target $(SECONDS_EACH) || exit 1; done
	$(BIN)/python -m benchmarks.mutate

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e '.[ocr]'
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@ .venv/installed
