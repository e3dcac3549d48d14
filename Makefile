PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-agents benchmark reference

demo: .venv/.installed
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh docs/examples/demo.sh

test: .venv/.installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy docs/examples/bot.py
	$(BIN)/lint-imports --no-cache
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto

test-agents: .venv/.installed-for-tests
	$(BIN)/python -m tests.agents

benchmark: .venv/.installed-for-tests .venv-daimon/bin/daimon
	$(BIN)/python -m tests.benchmarks.speed .venv-daimon/bin/daimon
	$(BIN)/python -m tests.benchmarks.mcp_start

reference: .venv/.installed-for-tests
	$(BIN)/python -m tests.reference > docs/commands.md
	$(BIN)/python -m tests.plugin

.venv-daimon/bin/daimon:
	$(PYTHON) -m venv .venv-daimon
	.venv-daimon/bin/pip install --quiet daimon-briefing==0.61.0

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.installed-for-tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
