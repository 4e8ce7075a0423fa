PYTHON ?= python3
MODEL ?= HuggingFaceTB/SmolLM2-1.7B-Instruct
BIN := .venv/bin

.PHONY: run test lint format site bench

# Measure a model with the quick preset, into the ignored workspace local/.
run: .venv/.local
	$(BIN)/wellbeing run $(MODEL) -C local $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# The project's own site. It needs no model and no torch.
site: .venv/.base
	$(BIN)/wellbeing validate
	$(BIN)/wellbeing build

$(BIN)/pip:
	$(PYTHON) -m venv .venv

EXTRAS_local := [local]
EXTRAS_dev := [local,ray,dev]

# Each empty file records that a set of extras is installed.
.venv/.base .venv/.local .venv/.dev: .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS_$*)'
	@touch $@
