PYTHON ?= python3
VENV ?= .venv
UV ?= uv
BIN = $(VENV)/bin

.PHONY: run test lint lock

run: $(VENV)/installed
	$(BIN)/goldsift serve --demo $(OPTIONS)

test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist worksteal
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist worksteal --postgres

lint: $(VENV)/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	GOLDSIFT_HOME=.mypy_cache/home $(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx tsc

# Pins what pyproject.toml asks for, keeping the present versions. OPTIONS=--upgrade takes the newest.
lock:
	$(UV) pip compile --universal --no-header --python-version 3.11 --quiet $(OPTIONS) pyproject.toml -o requirements.txt
	$(UV) pip compile --universal --no-header --python-version 3.11 --quiet $(OPTIONS) pyproject.toml -o requirements-dev.txt \
		--extra dev --constraint requirements.txt --no-annotate

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Goldsift needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --requirement requirements.txt --editable .
	touch $@

$(VENV)/installed-dev: requirements-dev.txt $(VENV)/installed
	$(BIN)/pip install --requirement requirements-dev.txt
	touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
