PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-quick test-python pins schemas test-packages test-lowest test-training test-ask test-harnesses benchmarks

demo: .venv/.installed
	$(BIN)/muc-score score -k examples/invoices/key.jsonl examples/invoices/response.jsonl
	$(BIN)/muc-score convert examples/response.txt --to tree
	$(BIN)/muc-score score -k examples/key.txt examples/response.txt

test: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto

# Leaves out the slow tests, and tries fewer cases of each property.
test-quick: .venv/.installed-dev
	$(BIN)/pytest --numprocesses auto -m "not slow" --hypothesis-profile brief

# The tests on another Python, in an environment of its own: make test-python PYTHON=python3.14
test-python:
	set -e; venv=build/venv-$$($(PYTHON) -c 'import sys; print(sys.implementation.cache_tag)'); \
	test -d $$venv || $(PYTHON) -m venv $$venv; \
	$$venv/bin/pip install --quiet -e ".[relevancy,tables,dev]"; \
	$$venv/bin/pytest --numprocesses auto

# Renews the digests of the counts on the real data, after a deliberate change to the judge.
pins: .venv/.installed-dev
	$(BIN)/python -m tests.support.digests

# Writes the shipped JSON Schema and RELAX NG from the slots.
schemas: .venv/.installed
	$(BIN)/python -m tests.support.schema_files

# A wheel, an sdist and a git URL must each install and score both examples, away from the checkout.
test-packages: .venv/.installed-dev
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(BIN)/python -m build --outdir "$$scratch" .; \
	cp -r examples "$$scratch"; cd "$$scratch"; \
	for source in ./*.whl ./*.tar.gz "git+file://$(CURDIR)"; do \
		$(PYTHON) -m venv --clear venv; \
		venv/bin/pip install --quiet "$$source"; \
		venv/bin/muc-score explain -k examples/key.txt examples/response.txt --html page.html; \
		venv/bin/muc-score score -k examples/invoices/key.jsonl examples/invoices/batch.jsonl; \
		venv/bin/muc-score prompt > /dev/null; \
	done

# The tests, on the oldest version of each dependency that pyproject.toml allows.
test-lowest:
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	sed '/^\[build-system\]/,/^$$/d; /^dev = /,$$d' pyproject.toml \
		| grep -oE '[a-z-]+>=[0-9.]+' | sed 's/>=/==/' > "$$scratch/lowest.txt"; \
	$(PYTHON) -m venv "$$scratch/venv"; \
	"$$scratch/venv/bin/pip" install --quiet -c "$$scratch/lowest.txt" ".[relevancy,tables,dev]"; \
	"$$scratch/venv/bin/pytest"

# Two real steps of TRL's GRPOTrainer. It downloads a small model, so it is not part of CI.
test-training:
	test -d build/training || $(PYTHON) -m venv build/training
	build/training/bin/pip install --quiet "torch==2.13.0" trl -e .
	build/training/bin/python examples/train_grpo.py

# Each adapter in its real harness. Those are large, so this is not part of CI.
test-harnesses:
	test -d build/harnesses || $(PYTHON) -m venv build/harnesses
	build/harnesses/bin/pip install --quiet dspy inspect-ai pydantic-evals pytest -e .
	build/harnesses/bin/pytest --noconftest tests/harnesses

# review --ask against a real local server. It downloads a small model, so it is not part of CI.
ASKED := HuggingFaceTB/SmolLM2-360M-Instruct
test-ask:
	test -d build/ask || $(PYTHON) -m venv build/ask
	build/ask/bin/pip install --quiet "torch==2.13.0" "transformers[serving]" requests -e ".[ask]"
	set -e; rm -f build/ask/history.jsonl; \
	build/ask/bin/transformers serve $(ASKED) --host 127.0.0.1 --port 8931 > build/ask/server.log 2>&1 & \
	trap "kill $$!" EXIT; \
	curl --silent --retry 120 --retry-delay 2 --retry-connrefused http://127.0.0.1:8931/health; \
	OPENAI_BASE_URL=http://127.0.0.1:8931/v1 OPENAI_API_KEY=unused build/ask/bin/muc-score review \
		-k examples/invoices/key.jsonl examples/invoices/near-misses.jsonl \
		--history build/ask/history.jsonl --ask $(ASKED); \
	grep automatic build/ask/history.jsonl

benchmarks: .venv/.installed-dev
	$(BIN)/pip install --quiet -e ".[benchmarks]"
	for name in agreement judge rewards constants near_misses gate relevancy speed peers report; do $(BIN)/python -m benchmarks.$$name || exit; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e ".[relevancy,tables,dev]"
	touch $@ .venv/.installed
