# Every target first installs what it needs, and is quick about it when nothing is missing.

PYTHON := .venv/bin/python
PYTEST := PATH="$$PATH:$(CURDIR)/.tools/conda/bin:$(CURDIR)/.tools/bin" $(PYTHON) -m pytest -n 2 --dist loadfile --no-loadscope-reorder --durations 25

.PHONY: help setup demo fleet test quick acceptance bench lint k8s lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9]+:.*## / { printf "  make %-11s %s\n", $$1, $$2 }' Makefile

setup: ## Install everything that the tests need
	@sh scripts/setup-python.sh dev
	@sh scripts/setup-system.sh browser redis node firefox chromedriver
	@sh scripts/setup-test-tools.sh

demo: ## Walk the garden, a small app with planted bugs
	@sh scripts/setup-python.sh run
	@sh scripts/setup-system.sh browser any-redis
	@$(PYTHON) -m appwalker_services.cli demo $(ARGS)

fleet: ## Run Redis, MinIO, the five services and the gateway on this machine
	@sh scripts/setup-python.sh run
	@sh scripts/setup-system.sh browser any-redis
	@command -v minio >/dev/null || [ -x .tools/conda/bin/minio ] || sh scripts/setup-test-tools.sh minio-server
	@exec $(PYTHON) scripts/fleet.py $(ARGS)

test: setup ## Run the tests
	$(PYTEST) $(ARGS)

quick: setup ## Run the tests, without the slow ones
	$(PYTEST) -m 'not slow and not acceptance' $(ARGS)

acceptance: setup ## Run the repeats and the walks of third-party apps
	$(PYTEST) -m acceptance $(ARGS)

bench: ## Run the benchmarks, or those in ARGS, and put their figures in docs/performance.md
	@sh scripts/setup-python.sh bench
	@sh scripts/setup-system.sh browser redis node
	@command -v minio >/dev/null || [ -x .tools/conda/bin/minio ] || sh scripts/setup-test-tools.sh minio-server
	@PATH="$$PATH:$(CURDIR)/.tools/conda/bin" $(PYTHON) -m benchmarks $(ARGS)

lint: ## Check the style and types of Python and JavaScript, and import boundaries
	@sh scripts/setup-python.sh dev
	@sh scripts/setup-system.sh node
	@sh scripts/setup-node.sh tests/lint/package.json
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	sh scripts/lint-js.sh
	.venv/bin/lint-imports

k8s: ## Write k8s/appwalker.yaml from the Helm chart
	@command -v helm >/dev/null || $(MAKE) --no-print-directory setup
	sh scripts/render-k8s.sh

lock: ## Write requirements.lock from pyproject.toml (needs uv)
	uv pip compile -q --universal --no-header --no-annotate --group dev pyproject.toml -o requirements.lock
