# SPDX-License-Identifier: GPL-3.0-or-later
# The program that tests the comparison against the interpreter. docs/testing.md describes it.

ORACLE := $(COMMON)/testsuite/oracle/oracle
MUTANTS ?= 100000

unit-tests: $(ORACLE)

$(ORACLE): $(call objects,$(wildcard testsuite/oracle/*.c)) $(UNIT_LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

# The long form of the test: make fuzz-comparison [MUTANTS=N] [SEED=N].
.PHONY: fuzz-comparison
fuzz-comparison:
	@$(MAKE) --no-print-directory deps
	@$(MAKE) $(IN_PARALLEL) plugin $(ORACLE)
	rm -rf $(BUILD)/mutants/dumps
	GCC='$(GCC)' MIRVERIFY_PLUGIN=$(BUILD)/mirverify.so \
		testsuite/oracle/make-dumps.sh $(BUILD)/mutants/dumps
	cd $(BUILD)/mutants && $(abspath $(ORACLE)) $(or $(SEED),2) $(MUTANTS) dumps
