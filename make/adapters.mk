# The programs that the tests of the exec and amd backends run.
PROGRAMS := $(BUILD)/harness/tests/programs
STAND_IN_OBJECTS := $(PROGRAMS)/hip_stand_in.o $(call objects_of,$(call sources_in,reference))

$(STAND_IN_OBJECTS): PIC := -fPIC -fno-semantic-interposition

$(PROGRAMS)/libamdhip64.so: $(PROGRAMS)/hip_stand_in.o $(BUILD)/reference.a $(BUILD)/recompiler.a
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--exclude-libs=ALL $^ -lm -o $@

$(PROGRAMS)/faulty_adapter: $(PROGRAMS)/faulty_adapter.o $(BUILD)/reference.a $(BUILD)/recompiler.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

$(BUILD)/examples/adapter: $(call objects_of,$(wildcard examples/adapter*.c)) $(BUILD)/libwavecheck.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lvulkan -lm -o $@

test-programs: $(PROGRAMS)/libamdhip64.so $(PROGRAMS)/faulty_adapter $(BUILD)/examples/adapter
