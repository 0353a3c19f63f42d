PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PIP := $(BIN)/python -m pip

.PHONY: install demo test lint bench

install: .venv/installed

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(PIP) install --quiet --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/fludetector demo --port $(PORT)

# In the order that tests/conftest.py gives, so that the slow tests of processes do not come last.
test: install
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder --durations 20 --cov

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check templates
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/fludetector makemigrations --check --dry-run

# About 10 minutes. It needs PostgreSQL, and 3 GB of disk. docs/performance.md has its options.
bench: install
	$(BIN)/python -m benchmarks $(BENCH)
