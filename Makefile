PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: setup demo test lint style types prolog-check system-packages

setup: $(INSTALLED)

demo: setup
	$(BIN)/pipsh demo

test: lint
	@sh .ci/browser
	$(BIN)/pytest -n auto --dist loadfile

lint: style types prolog-check

style: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check

# mypy does not follow setuptools' mapping of folders, so it is shown the wheel's layout in links.
types: setup
	@tree=$$(mktemp -d) && trap 'rm -r "$$tree"' EXIT && mkdir "$$tree/pip_shell" && \
	ln -s "$(CURDIR)"/pip_shell/* "$(CURDIR)"/operators "$(CURDIR)"/knowledge "$(CURDIR)"/rules "$$tree/pip_shell" && \
	cd "$$tree" && "$(CURDIR)"/$(BIN)/mypy --config-file "$(CURDIR)"/pyproject.toml --cache-dir "$(CURDIR)"/.mypy_cache pip_shell

prolog-check: setup
	$(BIN)/python .ci/check_prolog.py

system-packages:
	@PYTHON="$(PYTHON)" sh .ci/system-packages

$(INSTALLED): pyproject.toml | system-packages
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@
