PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
BIN := $(VENV)/bin
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements" pyproject.toml

.PHONY: run test test-slow lint docs bench peers requirements

run: $(VENV)/.run
	$(BIN)/dvc repro

test: $(VENV)/.dev
	$(BIN)/pytest -q -n 2 --dist loadfile -m "not slow"

test-slow: $(VENV)/.dev
	$(BIN)/pytest -q -n 2 --dist loadfile -m slow

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: $(VENV)/.run
	$(BIN)/python docs/generate.py

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.remote
	$(BIN)/python -m benchmarks.grids
	$(BIN)/python -m benchmarks.pipeline
	$(BIN)/python -m benchmarks.textbook

# The AutoML tools that benchmarks/automl.py runs, each in an environment of its own.
peers:
	$(PYTHON) -m venv benchmarks/.peers/autogluon
	benchmarks/.peers/autogluon/bin/pip install torch==2.13.0 fastai \
		"autogluon.tabular[lightgbm,catboost,xgboost]==1.6.3"
	$(PYTHON) -m venv benchmarks/.peers/flaml
	benchmarks/.peers/flaml/bin/pip install "flaml[automl]==2.8.0"

requirements: $(VENV)/.dev
	$(COMPILE) -o requirements.txt
	$(COMPILE) --extra dev -c requirements.txt -o requirements-dev.txt

$(VENV)/.run: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"tabstudy needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	test -d $(VENV) || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	@touch $@

$(VENV)/.dev: $(VENV)/.run requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	@touch $@
