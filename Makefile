PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo test chaos training bench lint lock settings

install: $(INSTALLED)

$(INSTALLED): requirements.lock pyproject.toml
	$(PYTHON) -I ops/bootstrap.py
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --requirements requirements.lock
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --editable .
	$(BIN)/python -m compileall -q handlers models ops pipeline workers
	touch $@

demo: $(INSTALLED)
	rm -rf .demo
	env -u DATABASE_URL -u REDIS_URL -u POSTROOM_WEBHOOK_URL POSTROOM_HOME=.demo \
		$(BIN)/postroom run ops/demo/inbox --records ops/demo/records.csv --lines ops/demo/lines.csv --sent ops/demo/sent.csv
	@echo "To look further: export POSTROOM_HOME=.demo, then $(BIN)/postroom show ID"

# The slow tests come first by name, and spend much of their time waiting.
test: $(INSTALLED)
	$(BIN)/pytest --quiet --numprocesses 3 --dist loadfile --no-loadscope-reorder

chaos: $(INSTALLED)
	$(BIN)/python -m tests.chaos.run $(ARGS)

# It needs torch, which is in the extra `train`.
training: $(INSTALLED)
	$(BIN)/python -m tests.training.run

bench: $(INSTALLED)
	$(BIN)/python -m tests.bench.fleet $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

settings: $(INSTALLED)
	$(BIN)/python -m ops.starter.reference > docs/settings.md

lock: $(INSTALLED)
	$(BIN)/uv pip compile --quiet --universal --no-header --python-version 3.11 --extra dev pyproject.toml -o requirements.lock
