# SPDX-License-Identifier: GPL-3.0-or-later
# What `run`, `report` and `reduce` need beyond their sources.

TOOL_LIBS += -lcjson
$(TOOL): $(call objects,$(wildcard plugin/log/*.c) plugin/unit/settings.c)

.PHONY: usable-json
$(call objects,$(LOG_READER) tools/system.c $(wildcard tools/r*/*.c)): | usable-json
usable-json:
	@$(CC) $(CPPFLAGS) -include cjson/cJSON.h -x c -M /dev/null >/dev/null 2>&1 || { \
		echo 'mirverify: the tool needs cJSON; install libcjson-dev (make deps does)' >&2; exit 1; }

# The programs that a GCC driver starts to compile, one for each language.
COMPILER_PROGRAMS := cc1 cc1plus cc1obj cc1objplus f951 lto1 gnat1 d21 go1 cc1gm2 crab1 cobol1

$(TOOL): | $(BUILD)/launchers/launcher.sh

$(BUILD)/launchers/launcher.sh: tools/run/launcher.sh
	install -D $< $@
	for program in $(COMPILER_PROGRAMS); do ln -sf launcher.sh $(@D)/$$program; done
