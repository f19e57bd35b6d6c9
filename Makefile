PYTHON ?= python3
# TORCH=cuda installs PyPI's build, which on Linux brings several gigabytes of GPU libraries.
TORCH ?= cpu
BIN := .venv/bin
READY := .venv/ready-$(TORCH)
TORCH_VERSION := 2.13.0

.PHONY: chat test lint setup peers bench base-ja base-en

chat: setup
	@$(BIN)/bot chat

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

setup: $(READY)

# Output goes to stderr, so that a piped `make chat` prints only replies.
$(READY): pyproject.toml
	@echo "Installing into .venv; this takes a minute or two." >&2
	@$(PYTHON) -m venv .venv
ifeq ($(TORCH),cuda)
	@$(BIN)/pip uninstall --quiet --yes torch >&2
	@$(BIN)/pip install --quiet "torch===$(TORCH_VERSION)" >&2
else ifeq ($(shell uname),Linux)
	@# A CPU build that is installed, or that pip already knows of; or else PyTorch's own index.
	@$(BIN)/python -c "import torch; assert torch.__version__.startswith('$(TORCH_VERSION)')" 2>/dev/null \
		|| $(BIN)/pip install --quiet --no-deps "torch==$(TORCH_VERSION)+cpu" 2>/dev/null \
		|| $(BIN)/pip install --quiet --no-deps "torch==$(TORCH_VERSION)+cpu" \
			--index-url https://download.pytorch.org/whl/cpu >&2
endif
	@$(BIN)/pip install --quiet --editable ".[dev]" >&2
	@$(BIN)/python -m compileall -q adapters bot seq2seq >&2
	@touch $@

peers: build/peers/ready

# The peers get an environment of their own. It borrows only torch, and what torch needs, from ours.
build/peers/ready: benchmarks/peers.txt | setup
	$(PYTHON) -m venv build/peers
	$(BIN)/python -c "import sysconfig; print(sysconfig.get_path('purelib'))" \
		> "$$(build/peers/bin/python -c "import sysconfig; print(sysconfig.get_path('purelib'))")/ours.pth"
	build/peers/bin/pip install --quiet --requirement benchmarks/peers.txt
	build/peers/bin/pip install --quiet --no-deps OpenNMT-py==3.5.1
	touch $@

# About 15 minutes on two cores. PARTS=replies,start runs only those.
bench: peers
	$(BIN)/python -m benchmarks.speed $(PARTS)

# Rebuilds a shipped model. Run it again to go on after an interruption.
base-ja: CORPORA := real-persona-chat multi-party-chat dbdc
base-ja: EPOCHS := 4
base-en: CORPORA := self-dialogue chitchat dbdc-en
base-en: EPOCHS := 1
base-ja base-en: export BOT_HOME := build/base
base-ja base-en: base-%: setup
	$(BIN)/bot train $(addprefix corpora/,$(CORPORA) everyday/$*) --from-scratch --epochs $(EPOCHS) \
		--name $* $(if $(wildcard build/base/runs/$*),--resume)
	cp build/base/models/$*/* bot/base/$*/
	$(BIN)/bot models remove $*
