HARNESS_LIBS := -lvulkan -ljansson -lxxhash -lSPIRV-Tools -lstdc++ -lm -pthread
ARCHIVES := $(BUILD)/harness.a $(BUILD)/reference.a $(BUILD)/recompiler.a

$(BUILD)/harness.a: $(call objects_of,$(filter-out harness/main.c,$(call sources_in,harness)))
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/wavecheck: $(BUILD)/harness/main.o $(ARCHIVES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HARNESS_LIBS) -o $@
