PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: test quick test-rust test-python test-browser lint

# The Python half uses one core, so it runs beside the Rust half.
test:
	$(MAKE) --no-print-directory --jobs=2 test-rust test-python

# Cargo would take those two jobs for its own limit.
unexport MAKEFLAGS MFLAGS

# For the round of edit and test: the tests of the command, without the slow ones and those that run every example.
# `make quick CRATE=heaps` runs the unit tests of one crate instead.
SLOW := examples:: cases:: papers:: surface:: long_work
quick:
ifdef CRATE
	cargo test --locked --package mexlab-$(CRATE) --lib
else
	cargo test --locked --workspace --exclude mexlab-fuzz --test cli --test 'release_*' -- $(SLOW:%=--skip %)
endif

# With the Python crate selected, both halves agree on features and share one build of the solvers.
test-rust:
	cargo test --locked --workspace --exclude mexlab-fuzz --no-fail-fast

# PATH makes the notebooks' kernel the environment's own Python. Each kernel and worker imports the large libraries,
# so their bytecode is always kept.
test-python: $(VENV)/ready
	VIRTUAL_ENV="$(CURDIR)/$(VENV)" $(BIN)/maturin develop --locked --quiet --features share-test-build
	PATH="$(CURDIR)/$(BIN):$$PATH" PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q

# The explorer's page. This needs Node and Chromium, so it is no part of `test`.
test-browser:
	cargo build --release --locked
	cd crates/mexlab-explorer && npm ci && npm run lint && npm test

lint: $(VENV)/ready
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --locked
	$(BIN)/ruff format --check python
	$(BIN)/ruff check python
	$(BIN)/mypy python/mexlab python/write_*.py

$(VENV)/ready: python/requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile -r python/requirements-dev.txt
	touch $@
