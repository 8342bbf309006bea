PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
LECTURES := $(filter-out lecture/pretrained lecture/_%,$(wildcard lecture/*))

.PHONY: all pdf figures html pretrained check test lint bench docs clean help $(LECTURES)

all: $(LECTURES) ## Build every lecture into build/

$(LECTURES): .venv/installed
	$(BIN)/truedeck build $@

# The outputs of a lecture are always written together, so that they cannot disagree.
pdf: all ## Build, and list the PDFs
	@ls $(LECTURES:lecture/%=build/%/slides.pdf)

html: all ## Build, and list the slideshows
	@ls $(LECTURES:lecture/%=build/%/slides.html)

figures: all ## Build, and list the SVG figures
	@ls $(LECTURES:lecture/%=build/%/figures/*.svg)

pretrained: .venv/installed ## Build the lecture on Hugging Face models, which it downloads
	$(INSTALL) --editable '.[pretrained]'
	$(BIN)/truedeck build lecture/pretrained

check: .venv/installed ## Run `truedeck check` on every lecture
	@for lecture in $(LECTURES); do $(BIN)/truedeck check $$lecture || exit 1; done

test: .venv/installed-for-tests all ## Build, and run the tests
	$(BIN)/pytest --numprocesses=auto --dist=loadfile $(TESTS)

lint: .venv/installed-for-tests ## Run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-for-tests ## Time builds beside Marp (needs Node and Chromium)
	$(BIN)/python -m tests.bench $(BENCH)

docs: .venv/installed-for-tests ## Regenerate the references, the gallery and their golden pictures
	$(BIN)/pytest tests/docs/test_generated.py --regenerate

clean: .venv/installed ## Remove what builds wrote, and empty the cache
	$(BIN)/truedeck clean --outputs

help: ## List these targets
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile | expand -t 12

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@touch $@

.venv/installed-for-tests: .venv/installed
	$(INSTALL) --editable '.[pptx,pretrained,test]'
	@touch $@
