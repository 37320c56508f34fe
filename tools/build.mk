# SPDX-License-Identifier: GPL-3.0-or-later
# The `mirverify` command. Another *.mk file may add prerequisites to $(TOOL), and set TOOL_LIBS.

TOOL := $(BUILD)/mirverify
TOOL_OBJECTS := $(call objects,$(wildcard tools/*.c tools/*/*.c) $(TOOL_ONLY_SOURCES)) \
	$(COMMON)/tools/examples.o

.PHONY: tool
all: tool
tool: $(TOOL)

$(TOOL): $(TOOL_OBJECTS) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -lm -o $@

# The examples that `explain` shows are the tests that are named for their checks.
CHECK_IDS := $(shell sed -n 's/^MIR_CHECK[^"]*"\([^"]*\)".*/\1/p' core/findings/checks.def)
EXAMPLES := $(wildcard $(foreach id,$(CHECK_IDS), \
	$(addprefix testsuite/*/$(id),.mir .before.mir .after.mir)))

$(COMMON)/tools/examples.c: tools/embed-examples.sh $(EXAMPLES)
	@mkdir -p $(@D)
	@$^ >$@

$(COMMON)/tools/examples.o: $(COMMON)/tools/examples.c tools/examples.h
	$(CC) $(C_FLAGS) -c $< -o $@
