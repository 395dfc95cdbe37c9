PYTHON ?= python3
BIN := .venv/bin
# Packages are compiled as they are first used, which is far quicker than all at once, but only if that is kept.
unexport PYTHONDONTWRITEBYTECODE
LOCKED := $(BIN)/pip install --quiet --no-compile --require-hashes --no-deps
EXPORT := UV_PYTHON_DOWNLOADS=never uv export --quiet --no-emit-project --no-header

.PHONY: install tools demo lint bench test test-features test-campaign test-rehearsals test-packaging
.PHONY: test-platforms test-browser test-postgres test-alertmanager test-cluster test-full train lock

install: .venv/installed

.venv/installed: requirements.lock tests/test.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Muster needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(LOCKED) -r requirements.lock -r tests/test.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

# Linters, the browser's driver and the vendors' SDKs, which `make demo` and `make test` do without.
tools: .venv/tools

.venv/tools: .venv/installed tests/tools.lock
	$(LOCKED) -r tests/tools.lock
	@touch $@

demo: install
	@$(BIN)/muster demo

# What has to pass within three minutes on two cores. All else that needs no service is `make test-features`.
CORE := $(addprefix tests/,cards guard/test_freezes.py guard/test_rights.py model nlu store/test_store.py) \
	$(addprefix tests/,cli/test_commands.py cli/test_recover.py config/test_file.py config/test_staff.py runtime/test_serve.py) \
	$(addprefix tests/,tasks/test_deciding.py guard/test_guarding.py questions/test_questions.py) \
	$(addprefix tests/operations/test_,rollouts.py scaling.py)

test: install
	$(BIN)/pytest -q -n 3 --dist worksteal $(CORE)

test-features: tools
	$(BIN)/pytest -q -n 3 --dist worksteal $(addprefix --ignore=,$(CORE))

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-platforms: tools
	$(BIN)/pytest -q -n 3 --dist worksteal -m platforms

test-browser: tools
	$(BIN)/pytest -q -m browser

test-postgres: tools
	$(BIN)/pytest -q -m postgres

test-alertmanager: tools
	$(BIN)/pytest -q -m alertmanager

test-packaging: tools
	$(BIN)/pytest -q -m packaging

test-campaign: tools
	$(BIN)/pytest -q -m campaign

test-rehearsals: tools
	$(BIN)/muster rehearse --seeds 200 --jobs 2

test-cluster: tools
	$(BIN)/pytest -q -n 3 --dist worksteal -m 'cluster and not every_skill and not alone'
	$(BIN)/pytest -q -m 'alone and not every_skill'

test-full: lint test test-features test-platforms test-browser test-postgres test-alertmanager test-packaging test-cluster
	$(BIN)/pytest -q -n 3 --dist worksteal -m 'every_skill and not alone'
	$(BIN)/pytest -q -m 'every_skill and alone'
	MUSTER_TEST_SEEDS=300 $(BIN)/pytest -q -n 2 tests/tasks/test_no_unconfirmed_write.py
	MUSTER_TEST_KILLS=300 $(BIN)/pytest -q -s -m campaign
	$(BIN)/muster rehearse --seeds 10000 --jobs 2

bench: install
	$(BIN)/python -m benchmarks

# Rewrites bot/nlu/weights.json from the labelled examples.
train: install
	$(LOCKED) -r training/training.lock
	$(BIN)/python -m training

# Needs uv. The export has hashes and no addresses, so it installs from any index.
lock:
	$(EXPORT) --output-file requirements.lock
	$(EXPORT) --only-group test --output-file tests/test.lock
	$(EXPORT) --only-group tools --output-file tests/tools.lock
	$(EXPORT) --only-group training --output-file training/training.lock
	rm uv.lock
