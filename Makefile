PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The demo uses few of the modules that are installed, so each is compiled as it is first imported.
unexport PYTHONDONTWRITEBYTECODE
UV ?= $(shell command -v uv)
INSTALL = $(if $(UV),$(UV) pip install -p $(BIN)/python,$(BIN)/python -m pip install --no-compile)
export SERVERS ?= $(abspath $(VENV))/servers

.PHONY: demo test test-live test-lowest test-servers lint check-wheel bench bench-quick exports docs

demo: $(VENV)/.app
	@$(BIN)/coder demo

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto

# Debian's pg_virtualenv runs a throwaway PostgreSQL on loopback for the length of one command.
test-live: export LC_ALL = C.UTF-8
test-live: $(VENV)/.live $(VENV)/.pipeline
	$(BIN)/pytest -q -n auto -m slow
	pg_virtualenv $(BIN)/pytest -q -m live
	pg_virtualenv $(BIN)/pytest -q -n auto -m 'not live' -k 'not slow or eight_writers or test_kills' \
	  --postgres tests/study tests/exchange tests/analysis tests/generation

test-servers: $(VENV)/.dev $(SERVERS)/.installed
	$(BIN)/pytest -q -m servers tests/live/test_real_servers.py

# Only the product's own dependencies are held at their lowest versions, not the tools that test it.
test-lowest: LOWEST = $(VENV)/lowest
test-lowest: | $(BIN)/python
	$(BIN)/python -m pip install -q uv
	$(BIN)/uv venv -q --clear -p $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile -q -p $(LOWEST) --resolution lowest-direct pyproject.toml -o $(LOWEST)/pins
	$(BIN)/uv pip install -q -p $(LOWEST) -c $(LOWEST)/pins -e '.[dev]'
	$(LOWEST)/bin/pytest -q -n auto

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check-wheel: $(VENV)/.dev
	.ci/check-wheel $(BIN)/python

bench-quick: $(VENV)/.dev
	$(BIN)/python -m benchmarks workbench generation report merging

bench: $(VENV)/.live
	$(BIN)/python -m benchmarks
	BENCH_METHOD=encoder $(BIN)/python -m benchmarks learning
	BENCH_SCALE=10 $(BIN)/python -m benchmarks workbench agreement generation findings exchange

exports: $(VENV)/.dev
	$(BIN)/python -m scripts.examples

docs: $(VENV)/.dev
	$(BIN)/python -m scripts.reference
	$(BIN)/python -m scripts.screenshots

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("coder needs Python 3.11 or later: make PYTHON=python3.12 ...")'
	@echo "Making a Python environment in $(VENV)…"
ifeq ($(UV),)
	@$(PYTHON) -m venv $(VENV)
	@$(INSTALL) -q 'pip>=25.1'  # It resolves faster, and shows how far an install has got.
else
	@$(UV) venv -q --seed -p $(PYTHON) $(VENV)
endif

$(VENV)/.app: pyproject.toml | $(BIN)/python
	@echo "Installing coder and its libraries there, once$(if $(UV),,. With uv this is quicker)…"
	@$(INSTALL) -e .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(INSTALL) -q -e '.[dev]'
	@touch $@ $(VENV)/.app

$(VENV)/.live: $(VENV)/.dev
	$(BIN)/python -m pip install -q torch==2.13.0
	$(BIN)/python -m pip install -q -e '.[live]'
	@touch $@

# Each server has an environment of its own: Ollama crashes on llama.cpp's build of ggml.
# The model's files are fetched one by one, since a mirror may not list a repository.
$(SERVERS)/.installed: | $(VENV)/.dev
	micromamba create -qy -c conda-forge -p $(SERVERS)/ollama 'ollama=0.24.0=cpu*'
	micromamba create -qy -c conda-forge -p $(SERVERS)/llama.cpp 'llama.cpp=9222=cpu*'
	$(BIN)/python -m pip install -q 'huggingface-hub>=1'
	for file in config.json generation_config.json model.safetensors special_tokens_map.json \
	  tokenizer.json tokenizer_config.json; do \
	  $(BIN)/hf download --quiet HuggingFaceTB/SmolLM2-135M-Instruct $$file \
	    --local-dir $(SERVERS)/model || exit; \
	done
	@touch $@

# spaCy's trained pipeline is not on PyPI. Its own download needs GitHub; conda-forge has it too.
$(VENV)/.pipeline: | $(VENV)/.dev
	if command -v micromamba >/dev/null; then \
	  micromamba create -qy --no-deps -c conda-forge -p $(abspath $(VENV))/pipeline spacy-model-en_core_web_sm && \
	  dirname "$$(find $(abspath $(VENV))/pipeline -name 'en_core_web_sm-*.dist-info')" \
	    > "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/pipeline.pth"; \
	else $(BIN)/python -m spacy download en_core_web_sm; fi
	@touch $@
