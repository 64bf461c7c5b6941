PORT ?= 8000
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock

# The tests that need more than Python and a browser. .ci/run sets this empty, to run them all.
MARKERS ?= not r and not treeview and not server_stack $(if $(CONCOLOR_TEST_DATA),,and not real_data)

.PHONY: run test warm lint bench docs lock browser

run: .venv/installed .venv/kernels
	@exec $(BIN)/concolor serve --port $(PORT)

test: warm browser
	$(BIN)/pytest -m "$(MARKERS)" --numprocesses auto --maxprocesses 4 --dist loadfile

warm: .venv/installed .venv/kernels
	$(BIN)/python -m analysis.warmup

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: warm browser
	$(BIN)/python -m bench $(ONLY)

docs: .venv/installed
	$(BIN)/python -m concolor.reference > docs/reference.md
	$(BIN)/python -m portal.api_reference > docs/api-reference.md

# Needs uv. To move to newer releases, delete requirements.lock first.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

browser: .venv/installed-dev
	@(command -v chromium || command -v chromium-browser || command -v google-chrome) >/dev/null \
		|| $(BIN)/playwright install chromium

$(BIN)/python:
	@test -n "$(PYTHON)" || { echo "Concolor needs Python 3.11 or newer." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/python
	@echo "Installing Concolor into .venv …"
	@$(INSTALL) --editable .
	@touch $@

# A step of its own, so that `make --jobs` compiles the kernels meanwhile.
.venv/installed-dev: .venv/installed
	@echo "Installing the test tools into .venv …"
	@$(INSTALL) --editable '.[dev]'
	@touch $@

# numba notices a change to a kernel's own file, but not to the kernels that it calls.
# Bytecode is written here because some environments stop Python from caching it, which slows every start.
.venv/kernels: $(shell find analysis -name '*.py') | $(BIN)/python
	@find analysis -name '*.nb[ic]' -delete
	@$(BIN)/python -m compileall -q analysis concolor portal workers
	@touch $@
