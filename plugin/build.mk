# SPDX-License-Identifier: GPL-3.0-or-later
# The plugin is a loader, mirverify.so, that suits every compiler, and a part for each compiler.

COMPILER_FACT = GCC='$(GCC)' GCC_BUILD='$(GCC_BUILD)' CXX='$(CXX)' plugin/compiler-fact.sh
PART_NAME := $(shell $(COMPILER_FACT) part-name)
PART_BUILD := $(BUILD)/objects-$(PART_NAME)
PART := $(BUILD)/parts/$(PART_NAME).so
PLUGIN := $(BUILD)/mirverify.so $(PART)

# Asked for on first use, since `make deps` may install the headers after this file is read.
GCC_INCLUDES = $(eval GCC_INCLUDES := $$(shell $$(COMPILER_FACT) includes))$(GCC_INCLUDES)
# No C++ run-time library is linked: loading one would double the cost of starting up.
PLUGIN_CXXFLAGS = -I. $(GCC_INCLUDES) -DMIR_VERSION='"$(VERSION)"' $(WARNINGS) -fPIC \
	-fvisibility=hidden -fno-rtti -fno-exceptions -fno-threadsafe-statics \
	-fno-sized-deallocation $(CPPFLAGS) $(CXXFLAGS)

# The objects of a list of C++ sources, which see the chosen compiler's headers.
gcc_objects = $(patsubst %.cc,$(PART_BUILD)/%.o,$(1))

# plugin/hooks and plugin/import see GCC's headers. The rest is plain C, and serves every compiler.
LOG_READER := plugin/log/reader.c
LOG_WRITER := $(filter-out $(LOG_READER),$(wildcard plugin/log/*.c))
LOADER_SOURCES := plugin/loader.c plugin/unit/settings.c plugin/unit/command_line.c $(LOG_WRITER) \
	plugin/on_demand.c plugin/part_cache.c core/findings/words.c core/support/arena.c \
	core/support/map.c
PART_C_OBJECTS := $(CORE_OBJECTS) $(call objects,$(LOG_WRITER) $(wildcard plugin/unit/*.c))
PART_OBJECTS := $(call gcc_objects,$(wildcard plugin/hooks/*.cc)) $(PART_BUILD)/plugin/importer.o \
	$(PART_C_OBJECTS)

.PHONY: plugin usable-compiler deps
all: plugin
plugin: usable-compiler $(PLUGIN)

usable-compiler:
	@$(COMPILER_FACT) check

# -MD lists GCC's headers too, so that a change in a build tree rebuilds the part.
$(PART_BUILD)/%.o: %.cc | usable-compiler
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_CXXFLAGS) -MD -MP -c $< -o $@

GCC_TRIPLE = $(shell $(GCC) -dumpmachine)
%/plugin/hooks/entry.o %/plugin/hooks/entry.cc.tidy: PLUGIN_CXXFLAGS += -DMIR_TRIPLE='"$(GCC_TRIPLE)"'

$(PART): $(PART_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared $(CFLAGS) $(LDFLAGS) $^ -lm $(LDLIBS) -o $@

$(BUILD)/mirverify.so: $(call objects,$(LOADER_SOURCES)) | $(PART)
	$(CC) -shared -Wl,-soname,mirverify.so $(CFLAGS) $(LDFLAGS) $^ -ldl -o $@

# Debian packages. The caller may add EXTRA_PACKAGES, and OPTIONAL_PACKAGES that may be unavailable.
PACKAGES += gcc g++ libc6-dev libgmp-dev libcjson-dev dejagnu z3 $(EXTRA_PACKAGES)
# The major version of the system's own GCC, for the names of packages.
SYSTEM_GCC_MAJOR = $(firstword $(subst ., ,$(shell gcc -dumpversion 2>/dev/null)))

deps:
	@plugin/install-packages.sh $(sort $(PACKAGES))
	@plugin/install-packages.sh $$($(COMPILER_FACT) packages)
	@plugin/install-packages.sh --optional $(sort $(OPTIONAL_PACKAGES))

# core/ and targets/ are plain C11. The layers above them use the system's interfaces.
$(COMMON)/plugin/%.o $(COMMON)/tools/%.o: C_FLAGS += -D_GNU_SOURCE
