# SPDX-License-Identifier: GPL-3.0-or-later
# Rebuilds real packages, and GCC itself, under `mirverify run`. docs/rebuilds.md describes it.

TEST_PACKAGES += ccache cvise fakeroot gfortran
# For a 32-bit program. gcc-multilib would remove the cross compilers.
TEST_PACKAGES += $(if $(filter x86_64,$(shell uname -m)),libc6-i386)

.PHONY: check-builds
check-builds:
	@$(MAKE) --no-print-directory deps EXTRA_PACKAGES=python3
	@$(MAKE) $(IN_PARALLEL) all
	@python3 -B testsuite/drivers/builds.py --build='$(BUILD)' --jobs=$(JOBS) \
		$(call option,tests,$(TESTS)) $(NAMES)

.PHONY: check-compiler-build
check-compiler-build:
	@$(MAKE) --no-print-directory deps EXTRA_PACKAGES=python3
	@$(MAKE) $(IN_PARALLEL) all
	@python3 -B testsuite/drivers/compiler_build.py --build='$(BUILD)' --jobs=$(JOBS) \
		$(call option,tests,$(TESTS)) $(call option,languages,$(LANGUAGES))
