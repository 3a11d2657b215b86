PYTHON ?= python3
BIN := .venv/bin
CXX_FILES = $(shell find runtime tests lessons web/compiler -name '*.cpp' -o -name '*.hpp' -o -name '*.[ch]')
JS_FILES = $(shell find runtime widgets book web/compiler web/python -name '*.js')
DENO = DENO_NO_UPDATE_CHECK=1 $(BIN)/deno --quiet
# web/page has its own deno.json, since it imports packages. Deno fetches them for their types.
PAGE_DENO = DENO_NO_UPDATE_CHECK=1 "$(abspath $(BIN))/deno" --quiet
# Python compiles a module when it is first imported, and most never are.
PIP_INSTALL = $(BIN)/python -m pip install --disable-pip-version-check --no-compile
install_listed = $(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))$(1), sep="\n")' > $@.txt && $(PIP_INSTALL) -r $@.txt
PACKAGES := import sysconfig; print(sysconfig.get_path("platlib"))

.PHONY: lab test test-lessons test-book test-install mutants bench wheel-kernels book web test-web lint format notebooks sanitize install built card

lab: card
	@$(BIN)/kmr lab $(if $(LESSON),--lesson $(LESSON)) $(LAB_OPTIONS)

# All that a learner needs, up to date. The libraries download while the card is compiled.
card: .venv/has-tools
	@$(MAKE) --no-print-directory --silent --jobs 2 .venv/has-libraries .venv/has-card
	@MAKEFLAGS= $(BIN)/cmake --build .venv/build
	@$(BIN)/cmake --install .venv/build --prefix "$$($(BIN)/python -c '$(PACKAGES)')" > /dev/null
	@cp -p .venv/build/stubs/komorebi/_card.pyi runtime/komorebi/

# The same, with the development tools.
install built: card .venv/installed

.venv/has-tools: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: try make PYTHON=python3.12")'
	@echo "Step 1 of 3: installing the compiler for kernels, and the build tools, into .venv"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(call install_listed,["build-system"]["requires"]) cmake ninja
	@touch $@

.venv/has-libraries: .venv/has-tools
	@echo "Step 2 of 3: installing JupyterLab and the other libraries"
	@$(call install_listed,["project"]["dependencies"])
	@touch $@

# The install is editable, so a change to the Python needs no step at all.
.venv/has-card: .venv/has-tools $(shell find runtime/labextension -type f)
	@echo "Step 3 of 3: compiling the virtual card, which takes about a minute"
	@MAKEFLAGS= $(PIP_INSTALL) --verbose --no-deps --no-build-isolation --editable . \
		--config-settings build-dir=.venv/build \
		--config-settings cmake.define.KM_WERROR=$(if $(CI),ON,OFF)
	@touch $@

.venv/installed: .venv/has-tools | card
	@$(call install_listed,["project"]["optional-dependencies"]["dev"]) --quiet
	@touch $@

test: built
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

# Every exercise's and problem's answers, and what the lessons' text says of their cells.
test-lessons: built
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal tests/lessons

# The tests, or those that PYTEST_OPTIONS names, on a card built apart with GCC's sanitizers.
PYTEST_OPTIONS ?= --numprocesses auto --maxprocesses 8 --dist worksteal tests lessons
sanitize: SANITIZED := $(CURDIR)/.venv/sanitized
sanitize: export PATH := $(CURDIR)/$(BIN):$(PATH)
sanitize: built
	cmake -S . -B "$(SANITIZED)" -G Ninja -DKM_SANITIZE=ON -DKM_UNITY=OFF -DCMAKE_CXX_COMPILER=g++ \
		-DPython_EXECUTABLE="$(CURDIR)/$(BIN)/python" -Dnanobind_DIR="$$($(BIN)/python -m nanobind --cmake_dir)"
	cmake --build "$(SANITIZED)"
	cmake --install "$(SANITIZED)" --prefix "$(SANITIZED)" > /dev/null
	rm -f "$(SANITIZED)"/report.*
	KM_SANITIZED="$(SANITIZED)" PYTHONPATH="$(CURDIR)/tests/robustness/sanitized" \
		KM_SANITIZER_LIBRARIES="$$(g++ -print-file-name=libasan.so):$$(g++ -print-file-name=libstdc++.so)" \
		$(BIN)/python -m pytest tests/robustness/test_sanitizers.py $(PYTEST_OPTIONS); \
		status=$$?; ! grep -hs -A40 -E 'ERROR|runtime error' "$(SANITIZED)"/report.* && exit $$status

# Installs a wheel, an sdist and the last commit, and uses each. KM_WAYS and KM_PYTHONS narrow it.
test-install: built
	$(BIN)/python -m pytest -m install tests/install

# LESSONS=16-20, ONLY=16.3,P2 and SAMPLE=10 narrow it. FRESH=1 tries again those caught before.
mutants: built
	$(if $(FRESH),rm -f .venv/mutants.json)
	@PYTHONPATH=tests $(BIN)/python -m mutants --kept .venv/mutants.json \
		$(if $(LESSONS),--lessons $(LESSONS)) $(if $(ONLY),--only $(ONLY)) $(if $(SAMPLE),--sample $(SAMPLE))

# ROWS="add product" chooses rows. book/reference/speed.md says how to name the peers.
bench: built
	@$(BIN)/python tests/benchmarks/speed/rows.py $(ROWS)

# How many kernels of the ttnn wheel in KM_TTNN_DIR compile. OPTIONS=--help says how to narrow it.
wheel-kernels: built
	@PYTHONPATH=tests/benchmarks $(BIN)/python -m wheel_kernels $(OPTIONS)

# Stores the lessons' outputs afresh. A run that rewrites a notebook fails, so a second one follows.
notebooks: built
	$(BIN)/python -m pytest --quiet --tb=no --numprocesses auto --nb-force-regen lessons || \
		$(BIN)/python -m pytest --numprocesses auto lessons

# --all: an incremental build would not repeat a warning. Notebooks that ran before are cached.
book: built
	$(BIN)/jupyter-book build --all --warningiserror --keep-going .

test-book: book
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal tests/book/built

# The book, and all that runs its lessons in a browser. book/web-internals.md describes it.
web: built
	KM_WEB=1 $(MAKE) --no-print-directory --old-file=built book
	$(BIN)/python -m web.build

# KM_EVERY_LESSON=1 runs all the lessons, and not a sample.
test-web: web
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup tests/web

lint: built
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/ruff check --preview --select PLC2701 runtime/komorebi widgets
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	$(DENO) lint --config deno.json $(JS_FILES)
	$(DENO) fmt --check --config deno.json $(JS_FILES)
	$(DENO) check --config deno.json $(JS_FILES)
	cd web/page && $(PAGE_DENO) lint && $(PAGE_DENO) fmt --check && $(PAGE_DENO) check
	@$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)

format: install
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	$(DENO) fmt --config deno.json $(JS_FILES)
	cd web/page && $(PAGE_DENO) fmt
	@$(BIN)/clang-format -i $(CXX_FILES)
