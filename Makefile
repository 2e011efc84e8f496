PYTHON ?= python3
BIN := .venv/bin

.PHONY: verify algebra test lint reports benchmark

verify: .venv/with-test
	$(BIN)/stepcheck verify

algebra: .venv/with-test
	$(BIN)/pytest tests/derivations/test_steps.py

test: .venv/with-test
	$(BIN)/pytest --numprocesses auto

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reports: .venv/with-test
	$(BIN)/stepcheck report --out reports --pdf

benchmark: .venv/with-benchmark
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.PRECIOUS: .venv/with-%
.venv/with-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	$(BIN)/python -m compileall -q stepcheck derivations numeric
	touch $@
