# `make` builds build/wavecheck and installs nothing; `make help` lists the rest. The rules are in make/.
# Another BUILD must be a folder beside build/, since the command finds its suites in the folder above it.
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla \
	-Wwrite-strings -Wcast-qual -Wpointer-arith
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I. -Irecompiler/include -I$(BUILD)/generated
# The model's arithmetic rounds only where it is written to.
COMPILE = $(CC) $(LANGUAGE) -ffp-contract=off $(WARNINGS) $(PIC) $(CPPFLAGS) $(CFLAGS)

sources_in = $(sort $(shell find $(1) -name '*.c' -not -path '*/tests/*' -not -path '*/tools/*'))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$(1))

say = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@echo "$(1)")

# For the jobs that do everything: install the missing packages of some groups, then build on all cores.
PACKAGES = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' ci/packages.sh
need = @$(PACKAGES) install build $(1)
ON_ALL_CORES = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.DEFAULT_GOAL := all
# V=1 shows the commands.
$(V).SILENT:
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all run help clean

include make/recompiler.mk make/reference.mk make/harness.mk make/qualify.mk make/test.mk make/adapters.mk make/bench.mk make/kernels.mk make/install.mk make/lint.mk

all: $(BUILD)/packages.ok $(BUILD)/wavecheck ## Build build/wavecheck

run: ## Install missing packages, build, and run the shipped suites
	$(call need,run)
	@$(MAKE) $(ON_ALL_CORES) all
	$(BUILD)/wavecheck run

help: ## List these jobs
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile make/*.mk

clean: ## Delete all that was built
	rm -rf $(BUILD) $(BUILD)-sanitize

$(BUILD)/packages.ok: ci/packages.txt
	@$(PACKAGES) check build
	@mkdir -p $(@D) && touch $@

# It embeds these files by top-level assembly, which link-time optimisation loses.
$(BUILD)/harness/report/page.o: $(wildcard harness/report/page/*)
$(BUILD)/harness/report/page.o: private COMPILE += -fno-lto

$(BUILD)/%.o: %.c | $(BUILD)/packages.ok
	@mkdir -p $(@D)
	$(call say,compile $<)
	$(COMPILE) -MMD -MP -c $< -o $@

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
