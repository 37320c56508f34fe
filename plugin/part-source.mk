# SPDX-License-Identifier: GPL-3.0-or-later
# What build-part.sh needs to build a part with no checkout: the files that see GCC's headers, the
# makefiles, and all the rest as one object. `id` changes when any of them does.

PART_SOURCE := $(BUILD)/part-source
PART_SOURCE_FILES := Makefile plugin/build-part.sh plugin/compiler-fact.sh plugin/prepare.sh \
	$(filter-out plugin/install.mk plugin/part-source.mk,$(wildcard plugin/*.mk)) \
	$(sort $(shell find core targets plugin -name '*.h' -o -name '*.def' -o -name '*.cc'))

all: $(PART_SOURCE)/id

# The object holds machine code even under -flto, since another release of GCC may link it.
$(PART_SOURCE)/id: $(PART_SOURCE_FILES) $(PART_C_OBJECTS)
	@rm -rf $(@D) && mkdir -p $(@D)
	@cp --parents $(PART_SOURCE_FILES) $(@D)
	$(CC) -r -nostdlib -Wl,--strip-debug $(CFLAGS) \
		$(if $(findstring -flto,$(C_FLAGS)),-flinker-output=nolto-rel) \
		$(PART_C_OBJECTS) -o $(@D)/common.o
	@cd $(@D) && cat $(PART_SOURCE_FILES) common.o | sha256sum | cut -c 1-12 >id
