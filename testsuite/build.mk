# SPDX-License-Identifier: GPL-3.0-or-later
# The tests, the long runs, the demonstration and the linters. docs/testing.md describes them.

JOBS ?= $(shell nproc)
COMPILERS ?= mipsel
SANITIZE ?= yes

.PHONY: injector unit-tests sanitized check check-corpus check-features check-packages \
	check-faults check-matrix bench hunt demo

# Goals install what they need and then build in a fresh make, which sees the new packages.
QUIETLY := --no-print-directory
IN_PARALLEL = $(QUIETLY) -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

injector: $(BUILD)/inject.so

# The injector is built for every compiler, and reading GCC's headers is most of the work. So its
# files are compiled as one unit, and without optimisation.
$(BUILD)/inject.so: $(PART_BUILD)/testsuite/injector/main.o
	$(CXX) -shared $(LDFLAGS) $^ -o $@

$(PART_BUILD)/testsuite/injector/main.o: override CXXFLAGS = -O0 -g1 $(addprefix -include ,\
	$(filter-out %/main.cc,$(wildcard testsuite/injector/*.cc)))

UNIT_TESTS := $(patsubst %.c,$(COMMON)/%,$(wildcard testsuite/mirverify.unit/*.c))
UNIT_LIBRARY_OBJECTS := $(call objects,testsuite/lib/unit.c \
	$(wildcard testsuite/mirverify.unit/*/*.c testsuite/interpreter/*.c) \
	$(TOOL_ONLY_SOURCES)) $(CORE_OBJECTS)

unit-tests: $(UNIT_TESTS)

$(UNIT_TESTS): %: %.o $(UNIT_LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

SANITIZED_BUILD := $(if $(filter yes,$(SANITIZE)),$(COMMON)/sanitized)

sanitized:
	@$(MAKE) $(QUIETLY) BUILD=$(SANITIZED_BUILD) COMMON=$(SANITIZED_BUILD) \
		CFLAGS='-Og -g -fsanitize=address,undefined -fno-sanitize-recover=all' \
		$(SANITIZED_BUILD)/mirverify unit-tests

check:
	@$(MAKE) $(QUIETLY) deps EXTRA_PACKAGES='dejagnu python3 $(TEST_PACKAGES)'
	@echo "Building in $(BUILD)"
	@$(MAKE) $(IN_PARALLEL) plugin injector \
		$(if $(filter yes,$(DG_ONLY)),,all unit-tests $(if $(SANITIZED_BUILD),sanitized))
	@TOP='$(CURDIR)' BUILD='$(abspath $(BUILD))' GCC='$(GCC)' COMPILERS='$(COMPILERS)' \
		TARGET_COMPILERS='$(TARGET_COMPILERS)' \
		SANITIZED='$(abspath $(SANITIZED_BUILD))' COMMON='$(COMMON)' DG_ONLY='$(DG_ONLY)' JOBS=$(JOBS) \
		testsuite/lib/run-suite.sh $(foreach flag,$(RUNTESTFLAGS),'$(flag)')

# $(call option,NAME,VALUE) passes a variable to a driver, if it is set.
option = $(if $(2),--$(1)='$(2)')
SAMPLING = --jobs=$(JOBS) $(call option,sample,$(SAMPLE)) $(call option,seed,$(SEED))
CHECKING = $(call option,settings,$(SETTINGS)) $(if $(filter no,$(PLAIN)),--no-plain)

# $(call drive,DRIVER,GOALS): builds the goals, if any, and starts the driver's command line.
define drive
+@$(MAKE) $(QUIETLY) deps EXTRA_PACKAGES=python3
+$(if $(ON),,$(if $(2),@$(MAKE) $(IN_PARALLEL) $(2)))
@JOBS=$(JOBS) python3 -B testsuite/drivers/$(1).py --gcc='$(GCC)' --build='$(BUILD)' \
	--common='$(COMMON)' $(call option,on,$(ON))
endef

check-corpus:
	$(call drive,corpus,$(if $(PROOFS),all,plugin)) $(SAMPLING) \
		$(call option,sources,$(SOURCES)) $(call option,proofs,$(PROOFS)) \
		$(CHECKING) $(call option,flags,$(FLAGS)) $(if $(filter yes,$(GAINED)),--gained)

check-features:
	$(call drive,features) $(SAMPLING) $(CHECKING) $(call option,features,$(FEATURES))

# A compiler that the caller names with GCC= or GCC_BUILD= replaces the seven newest.
NAMES_GCC := $(filter-out file,$(origin GCC))

check-packages:
	$(call drive,packages,$(if $(NAMES_GCC),plugin)) --jobs=$(JOBS) $(CHECKING) \
		$(call option,seed,$(SEED)) $(call option,functions,$(FUNCTIONS)) \
		$(call option,names,$(NAMES)) $(call option,packages,$(ONLY)) \
		$(call option,flags,$(FLAGS)) $(if $(NAMES_GCC),--use-gcc)

check-faults:
	$(call drive,faults,all injector) $(SAMPLING) $(call option,sources,$(SOURCES)) \
		$(call option,passes,$(PASSES)) $(call option,kinds,$(KINDS)) \
		$(call option,stage,$(STAGE)) $(call option,rare,$(RARE)) $(call option,flags,$(FLAGS)) \
		$(call option,long,$(LONG)) $(if $(filter no,$(FCHECKING)),--no-fchecking)

check-matrix:
	$(call drive,matrix,plugin) $(SAMPLING) $(call option,names,$(NAMES)) \
		$(if $(filter no,$(SUITE)),--no-suite)

bench:
	$(call drive,bench,all) $(call option,rows,$(ROWS)) $(call option,repeats,$(REPEATS)) \
		$(call option,measures,$(MEASURES)) $(call option,beside,$(BESIDE)) --jobs=$(JOBS)

hunt:
	$(call drive,hunt,all) $(SAMPLING) $(call option,names,$(NAMES)) \
		$(call option,hours,$(HOURS)) $(call option,folder,$(HUNT))

demo:
	@$(MAKE) $(QUIETLY) deps
	@echo "Building in $(BUILD)"
	@$(MAKE) $(IN_PARALLEL) plugin injector
	@GCC='$(GCC)' BUILD='$(BUILD)' testsuite/demo/demo.sh
