PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test test-features test-campaign test-rehearsals lint test-platforms test-browser test-postgres test-alertmanager test-cluster test-full lock

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Muster needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --require-hashes --no-deps -r requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

demo: install
	@$(BIN)/muster demo

# What `make test` leaves to `make test-features`, so that it stays under three minutes on two cores.
FEATURES := $(addprefix tests/,clusters console dingtalk engines feishu incidents library llm rehearsal schedules skills slack wecom) \
	tests/guard/test_policy_diff.py tests/nlu/test_llm_grounding.py tests/store/test_memory.py \
	$(addprefix tests/app/test_,autoscaled.py conversation.py drill_safety.py drills.py isolation.py) \
	$(addprefix tests/app/test_,no_unconfirmed_write.py surviving.py traces.py)

test: install
	$(BIN)/pytest -q -n 3 --dist worksteal $(addprefix --ignore=,$(FEATURES))

test-features: install
	$(BIN)/pytest -q -n 3 --dist worksteal $(FEATURES)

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

test-campaign: install
	$(BIN)/pytest -q -m campaign

test-rehearsals: install
	$(BIN)/muster rehearse --seeds 200 --jobs 2

test-cluster: install
	$(BIN)/pytest -q -n 3 --dist worksteal -m 'cluster and not every_skill'

test-full: lint test test-features test-platforms test-browser test-postgres test-alertmanager test-cluster
	$(BIN)/pytest -q -n 3 --dist worksteal -m every_skill
	MUSTER_TEST_SEEDS=300 $(BIN)/pytest -q -n 2 tests/app/test_no_unconfirmed_write.py
	MUSTER_TEST_KILLS=300 $(BIN)/pytest -q -s -m campaign
	$(BIN)/muster rehearse --seeds 10000 --jobs 2

# Needs uv. The export has hashes and no addresses, so it installs from any index.
lock:
	UV_PYTHON_DOWNLOADS=never uv export --quiet --no-emit-project --no-header --output-file requirements.lock
	rm uv.lock
