# `make` builds build/trajsim and installs nothing. CONTRIBUTING.md lists the other targets.

VERSION := 0.1.0
# For `make bench`, on a processor that would flatter the program.
ifdef WITHOUT_AVX512
BUILD ?= build/without-avx512
override CPPFLAGS += -DWITHOUT_AVX512
endif
BUILD ?= build
CFLAGS ?= -O3 -g
PREFIX ?= /usr/local
prefix = $(PREFIX)
exec_prefix = $(prefix)
bindir = $(exec_prefix)/bin
datarootdir = $(prefix)/share
datadir = $(datarootdir)
mandir = $(datarootdir)/man
docdir = $(datarootdir)/doc/trajsim
# Debian's packages of pytest and the like belong to Debian's Python.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wvla -Wcast-qual -Wundef -Wno-pass-failed
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -Isrc -pthread \
            -DTRAJSIM_VERSION='"$(VERSION)"'
# These follow CFLAGS, so that nothing a user passes can change a computed bit.
ARITHMETIC := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(ARITHMETIC) -MMD -MP
# Linking with these would switch the processor to flushing subnormal numbers.
LINK = $(CC) $(filter-out -Ofast -ffast-math -funsafe-math-optimizations,$(CFLAGS)) $(LDFLAGS)
LIBRARIES := -lcjson -lcminpack -lcsv -lsleef -lm -pthread

SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
CLI_OBJECTS := $(filter $(BUILD)/src/cli/%,$(OBJECTS))
EXAMPLE_FILES := $(sort $(wildcard $(addprefix scenarios/*.,json csv eng txt)))
ARCHIVE := $(BUILD)/libtrajsim.a
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*/test_*.c)))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/support/*.c))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

.PHONY: all bench clean deb dist docs fuzz install uninstall packages test test-unit test-cli test-examples
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/trajsim

packages:
	@scripts/require-packages.sh $(CC) $(CPPFLAGS) $(CFLAGS)

$(BUILD)/trajsim: $(CLI_OBJECTS) $(BUILD)/example_files.o $(ARCHIVE)
	$(LINK) $^ $(LIBRARIES) -o $@

$(ARCHIVE): $(filter-out $(CLI_OBJECTS),$(OBJECTS))
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/src/%.o: src/%.c | packages
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# The folder itself is a prerequisite, so that a file's removal counts too.
$(BUILD)/example_files.c: scripts/embed-examples.sh scenarios $(EXAMPLE_FILES) | packages
	@mkdir -p $(@D)
	scripts/embed-examples.sh $(EXAMPLE_FILES) >$@

$(BUILD)/example_files.o: $(BUILD)/example_files.c src/cli/example_files.h src/scenario/template.h
	$(COMPILE) -c $< -o $@

# These two files run only on a processor that has their instructions.
ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine)),)
$(BUILD)/src/base/elementary_avx.o: LANGUAGE += -mavx
$(BUILD)/src/base/elementary_avx512.o: LANGUAGE += -mavx512f
endif

$(BUILD)/tests/%.o: tests/%.c | packages
	@mkdir -p $(@D)
	$(COMPILE) -Itests -c $< -o $@

$(UNIT_TESTS): %: %.o $(SUPPORT_OBJECTS) $(ARCHIVE)
	$(LINK) $^ -lcmocka $(LIBRARIES) -o $@

# With --wrap, a fuzzed scenario can name only the files that its input carries.
$(FUZZERS): %: %.o $(FUZZ_OBJECTS) $(BUILD)/src/cli/marked_rows.o $(ARCHIVE)
	$(LINK) -fsanitize=fuzzer $(if $(filter %/scenario,$@),-Xlinker --wrap=source_path_beside) \
	    $^ $(LIBRARIES) -o $@

fuzz:
	scripts/fuzz.sh

test: test-unit test-cli test-examples

# The fuzz targets are compiled too, so that they keep up with the interfaces.
test-unit: $(UNIT_TESTS) | $(FUZZERS:=.o) $(FUZZ_OBJECTS)
	@for test in $^; do $$test || exit 1; done

test-cli: $(BUILD)/trajsim
	TRAJSIM=$(abspath $<) $(PYTHON) -m pytest -q -p no:cacheprovider tests/cli

test-examples: $(BUILD)/trajsim
	TRAJSIM=$< scripts/check-golden.sh
	TRAJSIM=$< scripts/check-analytic.sh

# The baseline keeps its own flags: it stands for what a user would build.
$(BUILD)/bench/baseline: bench/baseline.c
	@mkdir -p $(@D)
	$(CC) -O2 -ffp-contract=off -fno-math-errno $< -lm -o $@

# ONLY names sections or workloads; `bench/run.py --help` lists them.
bench: $(BUILD)/trajsim $(BUILD)/bench/baseline
	@$(PYTHON) bench/run.py --build $(BUILD) $(if $(WITHOUT_AVX512),--without-avx512) $(ONLY)

$(BUILD)/trajsim.1: $(BUILD)/trajsim
	$< help --format man >$@

$(BUILD)/scenario.schema.json: $(BUILD)/trajsim
	$< schema >$@

INSTALLED := $(BUILD)/trajsim $(BUILD)/trajsim.1 $(BUILD)/scenario.schema.json
# A shell may leave the ~ of prefix=~/.local as it is.
FOLDERS = $(foreach name,BUILD DESTDIR bindir datadir mandir docdir,$(name)="$(patsubst ~/%,$(HOME)/%,$($(name)))")

install: $(INSTALLED)
	$(FOLDERS) packaging/install.sh install

uninstall:
	$(FOLDERS) packaging/install.sh uninstall

# The date of every file in a package: that of the last commit, which a tarball's files keep.
SOURCE_DATE_EPOCH ?= $(shell [ -e .git ] && git log -1 --format=%ct || stat -c %Y Makefile)

dist:
	@mkdir -p $(BUILD)
	SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) packaging/make-tarball.sh trajsim-$(VERSION) \
	    >$(BUILD)/trajsim-$(VERSION).tar.gz

deb: $(INSTALLED)
	rm -rf $(BUILD)/package
	BUILD=$(BUILD) DESTDIR=$(BUILD)/package/debian/trajsim bindir=/usr/bin datadir=/usr/share \
	    mandir=/usr/share/man docdir=/usr/share/doc/trajsim packaging/install.sh install
	SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) packaging/make-deb.sh $(BUILD)/package $(VERSION)

docs: $(BUILD)/trajsim
	{ printf '# Scenario keys\n\n<!-- Written by `make docs`, from the key tables. -->\n\n' && \
	  $< help keys --format markdown; } >docs/keys.md

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(SUPPORT_OBJECTS:.o=.d) $(UNIT_TESTS:=.d) $(FUZZERS:=.d) \
         $(FUZZ_OBJECTS:.o=.d)
