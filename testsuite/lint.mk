# SPDX-License-Identifier: GPL-3.0-or-later
# `make lint`. Each lint-* goal can be run alone, and clang-tidy looks again only at what changed.

LINTERS := lint-format lint-shell lint-python lint-layers lint-warnings lint-tidy
.PHONY: lint $(LINTERS)

# The programs that tests compile are inputs, laid out for their dg directives, and are left out.
LINTED_FOLDERS := core targets plugin tools testsuite/injector testsuite/mirverify.unit \
	testsuite/interpreter testsuite/oracle $(wildcard testsuite/fuzz)
LINTED_CODE = $(sort $(shell find $(LINTED_FOLDERS) -name '*.[ch]' -o -name '*.cc') \
	$(wildcard testsuite/lib/unit.*))
LINTED_SCRIPTS = .ci/run debian/postinst debian/prerm $(shell find plugin tools testsuite -name '*.sh')
LINTED_PYTHON = $(shell find testsuite -name '*.py')
LINT_BUILD := $(BUILD)/lint

lint:
	@$(MAKE) --no-print-directory deps \
		EXTRA_PACKAGES='clang-format clang-tidy shellcheck black mypy pyflakes3'
	@$(MAKE) $(IN_PARALLEL) -k $(LINTERS)
	@echo "The linters found nothing"

lint-format:
	clang-format --dry-run -Werror $(LINTED_CODE)

# Test scripts find lib/script.sh through the environment.
lint-shell:
	shellcheck --shell=bash --exclude=SC1091 $(LINTED_SCRIPTS)

lint-python:
	black --quiet --check --diff --line-length 100 $(LINTED_PYTHON)
	pyflakes3 $(LINTED_PYTHON)
	mypy --strict --no-error-summary --cache-dir=$(LINT_BUILD)/mypy $(LINTED_PYTHON)

lint-layers:
	python3 -B testsuite/drivers/layers.py

# The rule for C has no path to GCC's headers, so this also shows that core/ needs none.
lint-warnings:
	$(MAKE) BUILD=$(LINT_BUILD) COMMON=$(LINT_BUILD) WERROR=-Werror CFLAGS=-O2 \
		all injector unit-tests

lint-tidy: $(patsubst %,$(LINT_BUILD)/%.tidy,$(filter %.c %.cc,$(LINTED_CODE)))

# clang-tidy counts the warnings that it hides in system headers, so show its output only on failure.
define tidy
@mkdir -p $(@D)
@$(CC) -MM -MP -MT $@ -MF $@.d $(1) $<
@clang-tidy --quiet $< -- $(1) >$@.log 2>&1 || { cat $@.log; exit 1; }
@mv $@.log $@
endef

$(LINT_BUILD)/%.c.tidy: %.c .clang-tidy
	$(call tidy,$(C_FLAGS) $(if $(filter core/% targets/%,$<),,-D_GNU_SOURCE))

$(LINT_BUILD)/%.cc.tidy: %.cc .clang-tidy
	$(call tidy,-std=gnu++17 $(PLUGIN_CXXFLAGS))

$(LINT_BUILD)/plugin/import/attributes.cc.tidy: $(PART_BUILD)/attribute_values.inc

-include $(shell find $(LINT_BUILD) -name '*.tidy.d' 2>/dev/null)
