PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# The question reaches the shell through the environment, so that quotes and $ stay text.
Q ?= Find me a good course for a beginner student to learn Azure.
override Q := $(value Q)
export Q

.PHONY: run test quick lint fit eval eval-model bench live picture

run: $(VENV)/.run
	@$(BIN)/coursebot ask -- "$$Q"

test: $(VENV)/.dev
	$(BIN)/python -m pytest --numprocesses auto

quick: $(VENV)/.dev
	$(BIN)/python -m pytest --numprocesses auto -m "not slow"

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

fit eval bench live picture: $(VENV)/.dev
	@$(BIN)/python -m tests.measure.$@

N ?= 20
eval-model: $(VENV)/.dev
	@$(BIN)/python -m tests.measure.eval_model $(N)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"coursebot needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --prefer-binary --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --prefer-binary --editable '.[dev]'
	@touch $@ $(VENV)/.run
