GENERATED := $(BUILD)/generated
RECOMPILER_OBJECTS := $(call objects_of,$(call sources_in,recompiler)) $(GENERATED)/runtime_tables.o

$(BUILD)/recompiler.a: $(RECOMPILER_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

# The GLSL runtime. spirv-opt only turns variables into values and merges equal ones: inlining is left to the driver, so that modules stay
# small.
RUNTIME_PASSES := --scalar-replacement --convert-local-access-chains --eliminate-local-single-block \
	--eliminate-local-single-store --ssa-rewrite --redundancy-elimination --eliminate-dead-code-aggressive

$(GENERATED)/runtime.spv: recompiler/runtime/runtime.comp $(wildcard recompiler/runtime/*.glsl)
	@mkdir -p $(@D)
	glslangValidator --quiet --target-env vulkan1.1 --keep-uncalled $< -o $@.raw
	spirv-dis --raw-id $@.raw | awk -f recompiler/tools/export_functions.awk | spirv-as --target-env spv1.3 -o $@.exported
	spirv-opt --target-env=spv1.3 $(RUNTIME_PASSES) $@.exported -o $@

$(BUILD)/embed_runtime: $(BUILD)/recompiler/tools/embed_runtime.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lSPIRV-Tools -lstdc++ -lm -o $@

$(GENERATED)/runtime_functions.h $(GENERATED)/runtime_tables.c &: $(GENERATED)/runtime.spv $(BUILD)/embed_runtime
	$(BUILD)/embed_runtime $< $(GENERATED)/runtime_functions.h $(GENERATED)/runtime_tables.c

$(GENERATED)/runtime_tables.o: $(GENERATED)/runtime_tables.c
	$(COMPILE) -MMD -MP -c $< -o $@

$(RECOMPILER_OBJECTS) $(call objects_of,$(wildcard recompiler/tests/*.c)): | $(GENERATED)/runtime_functions.h
