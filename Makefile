# The first Python on PATH that is new enough; PYTHON=/path/to/python names another.
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$python && break; done)
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# The URL travels in the environment, so that neither make nor the shell reads its & ? $ or '.
unexport URL ARGS
export CRAWL_URL := $(value URL)

.PHONY: help ui crawl test lint bench

help:
	@echo "make ui                               open the app in your browser"
	@echo "make crawl URL='https://example.com'  crawl a site into ./out (more flags: ARGS='...')"
	@echo "make crawl                            crawl the bundled demo site into ./out/demo"
	@echo "make test                             run the tests (pytest's flags: ARGS='...')"
	@echo "make lint                             check style, types and the layers of imports"
	@echo "make bench                            time sitecomb beside its peers (see ARGS=--help)"
	@echo
	@echo "Each of them installs what it needs into ./$(VENV). Python 3.11 or newer is required."

ui: $(VENV)/core.stamp
	@$(BIN)/sitecomb ui $(value ARGS)

crawl: $(VENV)/core.stamp
ifeq ($(CRAWL_URL),)
	@$(BIN)/python -m benchmarks.demo --out out/demo $(value ARGS)
else
	@$(BIN)/sitecomb crawl "$$CRAWL_URL" --out out $(value ARGS)
endif

test: $(VENV)/dev.stamp
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(value ARGS)

lint: $(VENV)/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/dev.stamp
	@$(BIN)/python -m benchmarks $(value ARGS)

# A stamp is written last, so a step that failed half-way is run again.
$(VENV)/created.stamp:
	@python='$(PYTHON)'; \
	if ! "$$python" -c '$(NEW_ENOUGH)' 2>/dev/null; then \
		echo "sitecomb needs Python 3.11 or newer; found: $$("$${python:-python3}" -V 2>&1)." >&2; \
		echo "Install a newer one, or name it: make PYTHON=/path/to/python3.11 ..." >&2; \
		exit 1; \
	elif ! "$$python" -c 'import ensurepip, venv' 2>/dev/null; then \
		echo "$$python cannot create a virtual environment: venv or ensurepip is missing." >&2; \
		echo "On Debian and Ubuntu: sudo apt install python3-venv" >&2; \
		exit 1; \
	fi; \
	"$$python" -m venv $(VENV)
	@touch $@

$(VENV)/core.stamp: $(VENV)/created.stamp pyproject.toml requirements.txt
	@echo "Installing sitecomb into $(VENV) ..." >&2
	@$(INSTALL) --constraint requirements.txt --editable .
	@$(BIN)/python -m compileall -q crawler sitemap_writer
	@touch $@

$(VENV)/dev.stamp: $(VENV)/core.stamp
	@echo "Installing the extras and the development tools into $(VENV) ..." >&2
	@$(INSTALL) --requirement requirements.txt
	@touch $@
