# SPDX-License-Identifier: GPL-3.0-or-later
# Rebuilds real packages under `mirverify run`. docs/rebuilds.md describes it.

TEST_PACKAGES += cvise gfortran

.PHONY: check-builds
check-builds:
	@$(MAKE) --no-print-directory deps EXTRA_PACKAGES=python3
	@$(MAKE) $(IN_PARALLEL) all
	@python3 -B testsuite/drivers/builds.py --build='$(BUILD)' --jobs=$(JOBS) \
		$(call option,tests,$(TESTS)) $(NAMES)
