PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench fixtures

demo: .venv/installed  ## Serve a seeded shop on 127.0.0.1
	@exec $(BIN)/python manage.py demo

test: .venv/installed-dev  ## Run the tests; ARGS goes to pytest
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/installed-dev  ## Check style, types, imports and migrations
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

bench: .venv/installed-dev  ## Time pages, API calls and jobs in simulated shops; ARGS=--help lists the options
	$(BIN)/python -m tests.benchmarks $(ARGS)

fixtures: .venv/installed-dev  ## Rebuild fixtures/ from fixtures/source/; the pictures need Chromium
	$(BIN)/python fixtures/source/build.py
	$(BIN)/python fixtures/source/render.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Candor needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -e .
	@touch $@

.venv/installed-dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/installed
