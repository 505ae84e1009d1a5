# Each COMPONENT/tests/test_NAME.c is one Check program; the other C files beside it are its helpers.
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard */tests/test_*.c))
TEST_LIBS = $(shell pkg-config --libs check) -lmpfr $(HARNESS_LIBS)
TEST_HELPERS := $(call objects_of,$(filter-out $(wildcard */tests/test_*.c),$(wildcard */tests/*.c)))

$(BUILD)/test-helpers.a: $(TEST_HELPERS)
	rm -f $@ && $(AR) rcs $@ $^

$(TEST_PROGRAMS): %: %.o $(BUILD)/test-helpers.a $(ARCHIVES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TEST_LIBS) -o $@

.PHONY: unit-tests
unit-tests: $(TEST_PROGRAMS) $(BUILD)/wavecheck
	@set -e; for program in $(TEST_PROGRAMS); do WAVECHECK=$(BUILD)/wavecheck $$program; done
