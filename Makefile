PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint

setup: .venv/.ready

demo: .venv/.ready
	$(BIN)/python scripts/solve.py data/empty_9x9.txt

test: .venv/.dev
	$(BIN)/python -m compileall -q model  # many tests start a process, which may not write bytecode
	$(BIN)/twinsudoku solve 1............... > /dev/null  # or each worker compiles every kernel
	$(BIN)/python -m pytest --numprocesses 2

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.ready
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
