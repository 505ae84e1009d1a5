# `make` builds build/wavecheck and installs nothing. Each component's rules are in make/.
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla \
	-Wwrite-strings -Wcast-qual -Wpointer-arith
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I. -Irecompiler/include -I$(BUILD)/generated
# The model's arithmetic rounds only where it is written to.
COMPILE = $(CC) $(LANGUAGE) -ffp-contract=off $(WARNINGS) $(CPPFLAGS) $(CFLAGS)

sources_in = $(sort $(shell find $(1) -name '*.c' -not -path '*/tests/*' -not -path '*/tools/*'))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$(1))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean

include make/recompiler.mk make/reference.mk make/harness.mk make/test.mk

all: $(BUILD)/wavecheck

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
