$(BUILD)/generated/subgroup_probe.inc: harness/qualify/subgroup_probe.comp
	@mkdir -p $(@D)
	glslangValidator --quiet --target-env vulkan1.1 -x $< -o $@

$(BUILD)/harness/qualify/probe.o $(BUILD)/harness/qualify/probe.linted: $(BUILD)/generated/subgroup_probe.inc
