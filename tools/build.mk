# SPDX-License-Identifier: GPL-3.0-or-later
# The `mirverify` command. Another *.mk file may add prerequisites to $(TOOL), and set TOOL_LIBS.

TOOL := $(BUILD)/mirverify
TOOL_OBJECTS := $(call objects,$(wildcard tools/*.c tools/*/*.c) $(TOOL_ONLY_SOURCES))

.PHONY: tool
all: tool
tool: $(TOOL)

$(TOOL): $(TOOL_OBJECTS) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -o $@
