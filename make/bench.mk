# Each benchmark is a script in bench/, and prints its figures beside their targets.
BENCHES ?= translation start sweep suites gpu_time
# A folder of further .s files whose translation is counted.
SHADERS ?=

.PHONY: bench bench-programs

$(BUILD)/bench/tiny_pipeline: $(BUILD)/bench/tiny_pipeline.o $(BUILD)/examples/adapter_vulkan.o $(BUILD)/libwavecheck.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lvulkan -o $@

$(BUILD)/bench/gpu_time: $(BUILD)/bench/gpu_time.o $(ARCHIVES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HARNESS_LIBS) -o $@

bench-programs: all $(BUILD)/bench/tiny_pipeline $(BUILD)/bench/gpu_time

bench: ## Measure speed against its targets; BENCHES=NAME picks some, and SHADERS=FOLDER adds .s files
	$(call need,run bench)
	@$(MAKE) $(ON_ALL_CORES) bench-programs
	@set -e; for name in $(BENCHES); do bench/$$name.sh $(BUILD) '$(SHADERS)'; done
