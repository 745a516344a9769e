PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test lint

demo: $(INSTALLED)
	mkdir -p build/demo
	$(BIN)/python examples/generate_churn.py build/demo
	$(BIN)/ifthen learn build/demo/generated-churn.csv --target churned -o build/demo/churn.json
	$(BIN)/ifthen predict build/demo/churn.json build/demo/generated-new.csv --explain

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto --dist loadfile -rs

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
