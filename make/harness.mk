HARNESS_LIBS := -lvulkan -ljansson -lxxhash -lSPIRV-Tools -lstdc++ -lm -pthread
ARCHIVES := $(BUILD)/harness.a $(BUILD)/reference.a $(BUILD)/recompiler.a

$(BUILD)/harness.a: $(call objects_of,$(filter-out harness/main.c,$(call sources_in,harness)))
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/wavecheck: $(BUILD)/harness/main.o $(ARCHIVES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HARNESS_LIBS) -o $@

# A Vulkan layer that loses the device, and worse, when a test asks it to.
FAULT_LAYER := harness/tests/layer/faults
test-programs: $(BUILD)/$(FAULT_LAYER).so

$(BUILD)/$(FAULT_LAYER).so: $(FAULT_LAYER).c $(FAULT_LAYER).json harness/tests/layer/cues.h
	@mkdir -p $(@D)
	cp $(FAULT_LAYER).json $(@D)
	$(COMPILE) -fPIC -shared $(LDFLAGS) $< -o $@
