# SPDX-License-Identifier: GPL-3.0-or-later
# The importer is compiled as one unit. Reading GCC's headers takes longer than compiling any of
# its files, and its files call each other for every rtx.

IMPORTER_SOURCES := $(sort $(wildcard plugin/import/*.cc))

PLUGIN_CXXFLAGS += -I$(PART_BUILD) -idirafter plugin/import/missing

$(PART_BUILD)/plugin/importer.cc: plugin/import
	@mkdir -p $(@D)
	printf '#include "%s"\n' $(IMPORTER_SOURCES) > $@

$(PART_BUILD)/plugin/importer.o: $(PART_BUILD)/plugin/importer.cc $(PART_BUILD)/attribute_values.inc
	$(CXX) $(PLUGIN_CXXFLAGS) -MD -MP -c $< -o $@

$(call gcc_objects,plugin/import/attributes.cc): $(PART_BUILD)/attribute_values.inc

# One row {"NAME", "VALUE, ..."} for each enumerated attribute of the machine description.
$(PART_BUILD)/attribute_values.inc: plugin/import.mk | usable-compiler
	@mkdir -p $(@D)
	$(CXX) $(GCC_INCLUDES) -include insn-attr-common.h -MD -MP -MT $@ -MF $@.d \
		-E -P -x c++ /dev/null -o $@.i
	sed -n 's/^enum attr_\([a-z0-9_]*\) *{\(.*\)};$$/{"\1", "\2"},/p' $@.i > $@

-include $(PART_BUILD)/attribute_values.inc.d
