PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	mkdir -p demo
	$(BIN)/tempgraph ingest examples --db demo/archive.db
	$(BIN)/tempgraph events --db demo/archive.db
	$(BIN)/tempgraph timeline --db demo/archive.db --title "The Marlwick footbridge" -o demo/timeline.html

test: .venv/installed-dev
	$(BIN)/pytest -q

lint: .venv/installed-train
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e ".[dev]"
	touch $@

# mypy reads the training code and the Stanza adapter, so it needs their libraries.
.venv/installed-train: .venv/installed-dev
	$(BIN)/pip install -q torch==2.13.0
	$(BIN)/pip install -q -e ".[stanza,train]"
	touch $@
