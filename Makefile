PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-deployment format docs

demo: .venv/installed
	@$(BIN)/snakemake --cores all --quiet all > /dev/null
	@echo && cat results/demo/summary.txt

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-deployment: .venv/installed
	$(BIN)/pytest -m deployment

format: .venv/installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow

docs: .venv/installed
	$(BIN)/python -m graftmt.study.reference > docs/settings.md

.venv/installed: pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable '.[test]'
	touch $@
