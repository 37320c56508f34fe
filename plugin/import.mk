# SPDX-License-Identifier: GPL-3.0-or-later
# What the importer needs beyond the rules of build.mk.

$(call gcc_objects,plugin/import_unwind.cc): PLUGIN_CXXFLAGS += -idirafter plugin/missing
$(call gcc_objects,plugin/import_attributes.cc): PLUGIN_CXXFLAGS += -I$(PART_BUILD)
$(call gcc_objects,plugin/import_attributes.cc): $(PART_BUILD)/import_attributes.inc

# One row {"NAME", "VALUE, ..."} for each enumerated attribute of the machine description.
$(PART_BUILD)/import_attributes.inc: plugin/import.mk | usable-compiler
	@mkdir -p $(@D)
	$(CXX) $(GCC_INCLUDES) -include insn-attr-common.h -MD -MP -MT $@ -MF $@.d \
		-E -P -x c++ /dev/null -o $@.i
	sed -n 's/^enum attr_\([a-z0-9_]*\) *{\(.*\)};$$/{"\1", "\2"},/p' $@.i > $@

-include $(PART_BUILD)/import_attributes.inc.d
