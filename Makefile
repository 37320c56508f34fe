# SPDX-License-Identifier: GPL-3.0-or-later
# What every folder shares. Each folder's *.mk files hold its own rules.
#
#   make [GCC=DRIVER | GCC_BUILD=OBJDIR] [BUILD=DIR]   build DIR/mirverify.so and DIR/mirverify
#   make deps, demo, check, install, uninstall, dist   see README.md

VERSION := 0.2.0
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)

# GCC is the command that runs the chosen compiler.
ifdef GCC_BUILD
override GCC_BUILD := $(abspath $(GCC_BUILD))
override GCC := $(GCC_BUILD)/gcc/xgcc -B$(GCC_BUILD)/gcc/
else
GCC ?= gcc
endif
GCC_VERSION := $(shell $(GCC) -dumpfullversion -dumpversion 2>/dev/null)

# Builds in the default place keep what no compiler's headers affect in one folder, COMMON.
ifdef BUILD
COMMON := $(BUILD)
else
COMMON := build/common
ifdef GCC_BUILD
BUILD := build/tree-$(notdir $(GCC_BUILD))
else
BUILD := build/$(notdir $(firstword $(GCC)))$(if $(findstring /,$(GCC)),-$(GCC_VERSION))
endif
endif

WARNINGS := -Wall -Wextra $(WERROR)
C_FLAGS = -std=c11 -I. -DMIR_VERSION='"$(VERSION)"' $(WARNINGS) -fPIC -fvisibility=hidden \
	$(CPPFLAGS) $(CFLAGS)

# The objects of a list of C sources.
objects = $(patsubst %.c,$(COMMON)/%.o,$(1))

# The reference passes, the parser and the bridge to an SMT solver serve the tool alone.
TOOL_ONLY_SOURCES := $(wildcard core/passes/*.c core/text/parse*.c core/decide/solution.c \
	core/decide/smt_solver.c)
CORE_SOURCES := $(filter-out $(TOOL_ONLY_SOURCES),$(wildcard core/*/*.c targets/*.c))
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))

.PHONY: all clean dist print-build
.DELETE_ON_ERROR:
.SUFFIXES:
all:

$(COMMON)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -MMD -MP -c $< -o $@

# A BUILD that was given may hold other things too.
clean:
ifeq ($(origin BUILD),file)
	rm -rf build
else
	rm -rf $(addprefix $(BUILD)/,mirverify mirverify.so mirverify-preload.so inject.so parts \
		part-source cache objects-*)
	rm -f $(foreach folder,core targets plugin tools testsuite, \
		$(BUILD)/$(folder)/*.[od] $(BUILD)/$(folder)/*/*.[od])
endif

print-build:
	@echo $(BUILD)

DISTRIBUTED := $(wildcard .ci .clang-format .clang-tidy .gitignore COPYING ChangeLog Makefile \
	README.md core debian docs mirverify.spec plugin targets testsuite tools)
dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --numeric-owner --transform='s,^,mirverify-$(VERSION)/,S' \
		-czf $(BUILD)/mirverify-$(VERSION).tar.gz $(DISTRIBUTED)

include plugin/build.mk
include $(filter-out plugin/build.mk,$(wildcard plugin/*.mk tools/*.mk testsuite/*.mk))
-include $(wildcard $(foreach folder,$(COMMON)/core $(COMMON)/targets $(COMMON)/plugin \
	$(COMMON)/tools $(COMMON)/testsuite $(PART_BUILD)/*,$(folder)/*.d $(folder)/*/*.d $(folder)/*/*/*.d))
