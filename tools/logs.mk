# SPDX-License-Identifier: GPL-3.0-or-later
# What `run`, `prove`, `report` and `reduce` need beyond their sources.

TOOL_LIBS += -lcjson -ldl
$(TOOL): $(call objects,$(wildcard plugin/log/*.c) plugin/part_cache.c \
	$(addprefix plugin/unit/,settings.c command_line.c diagnostic.c finding_record.c listing.c origin.c))

.PHONY: usable-json
$(call objects,$(LOG_READER) tools/system.c $(wildcard tools/*/*.c)): | usable-json
usable-json:
	@$(CC) $(CPPFLAGS) -include cjson/cJSON.h -x c -M /dev/null >/dev/null 2>&1 || { \
		echo 'mirverify: the tool needs cJSON; install libcjson-dev (make deps does)' >&2; exit 1; }

# `run` preloads this library into every program of a build. So it needs only libc, and has no
# sanitizer even if the tool does.
PRELOAD := $(BUILD)/mirverify-preload.so
PRELOAD_SOURCES := $(wildcard tools/run/preload/*.c) tools/run/preload_list.c \
	plugin/log/run_state.c plugin/unit/command_line.c

$(TOOL): | $(PRELOAD)

$(PRELOAD): $(PRELOAD_SOURCES) $(wildcard $(PRELOAD_SOURCES:.c=.h)) tools/run/bypasses.h
	@mkdir -p $(@D)
	$(CC) -shared -Wl,-z,now $(filter-out -fsanitize=%,$(C_FLAGS) $(LDFLAGS)) -D_GNU_SOURCE \
		$(PRELOAD_SOURCES) -ldl -o $@
