PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint test-platforms test-browser test-postgres test-alertmanager test-cluster test-full lock

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Muster needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --require-hashes --no-deps -r requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

demo: install
	@$(BIN)/muster demo

test: install
	$(BIN)/pytest -q -n 4 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-platforms: install
	$(BIN)/pytest -q -n 3 --dist worksteal -m platforms

test-browser: install
	$(BIN)/pytest -q -m browser

test-postgres: install
	$(BIN)/pytest -q -m postgres

test-alertmanager: install
	$(BIN)/pytest -q -m alertmanager

test-cluster: install
	$(BIN)/pytest -q -n 3 --dist worksteal -m 'cluster and not every_skill'

test-full: lint test test-platforms test-browser test-postgres test-alertmanager test-cluster
	$(BIN)/pytest -q -n 3 --dist worksteal -m every_skill
	MUSTER_TEST_SEEDS=300 $(BIN)/pytest -q -n 2 tests/app/test_no_unconfirmed_write.py

# Needs uv. The export has hashes and no addresses, so it installs from any index.
lock:
	UV_PYTHON_DOWNLOADS=never uv export --quiet --no-emit-project --no-header --output-file requirements.lock
	rm uv.lock
