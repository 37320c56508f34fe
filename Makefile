# SPDX-License-Identifier: GPL-3.0-or-later
# Each folder's build.mk holds its own rules.

VERSION := 0.1.0
GCC ?= gcc
BUILD ?= build/$(notdir $(GCC))
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)

WARNINGS := -Wall -Wextra $(WERROR)
C_FLAGS = -std=c11 -I. -DMIR_VERSION='"$(VERSION)"' $(WARNINGS) -fPIC -fvisibility=hidden \
	$(CPPFLAGS) $(CFLAGS)

objects = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))

# The reference passes and the parser serve the tool alone.
TOOL_ONLY_SOURCES := $(wildcard core/passes/*.c core/text/parse*.c)
CORE_SOURCES := $(filter-out $(TOOL_ONLY_SOURCES),$(wildcard core/*/*.c targets/*.c))
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))

.PHONY: all clean
.DELETE_ON_ERROR:
all:

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -MMD -MP -c $< -o $@

clean:
	rm -rf $(BUILD)

-include $(wildcard plugin/*.mk tools/*.mk testsuite/*.mk)
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
