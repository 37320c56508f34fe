# SPDX-License-Identifier: GPL-3.0-or-later
# Fuzzes the parser and all that is behind it: make fuzz [FUZZ_SECONDS=N] [FUZZ_FLAGS=...].
# It ends with fuzz-comparison, from oracle.mk.

FUZZ_SECONDS ?= 60
FUZZ_BUILD := $(COMMON)/fuzz
# An empty array is a null pointer, and clang would object to adding its length of zero.
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=pointer-overflow \
	-fno-sanitize-recover=all
TEST_PACKAGES += graphviz

.PHONY: fuzz
fuzz:
	@$(MAKE) --no-print-directory deps EXTRA_PACKAGES='clang libclang-rt-dev'
	@$(MAKE) $(IN_PARALLEL) BUILD=$(FUZZ_BUILD) COMMON=$(FUZZ_BUILD) CC=clang \
		CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ_BUILD)/fuzzer
	@$(MAKE) $(IN_PARALLEL) plugin
	GCC='$(GCC)' MIRVERIFY_PLUGIN=$(BUILD)/mirverify.so \
		testsuite/fuzz/run.sh $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ_FLAGS)
	@$(MAKE) --no-print-directory fuzz-comparison

$(BUILD)/fuzzer: $(CORE_OBJECTS) $(call objects,$(TOOL_ONLY_SOURCES) \
		$(wildcard testsuite/fuzz/*.c) testsuite/mirverify.unit/support/exercise.c)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ -lm -o $@
