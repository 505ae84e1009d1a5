FOLDERS := $(wildcard recompiler reference harness examples bench cases ci)
C_FILES = $(sort $(shell find $(FOLDERS) -name '*.[ch]'))
SHELL_FILES = $(sort $(wildcard .ci/run) $(shell find $(FOLDERS) make -name '*.sh'))

# A file is linted again when it, or a header that it includes, has changed.
$(BUILD)/%.linted: %.c .clang-tidy | $(BUILD)/wavecheck
	@mkdir -p $(@D)
	$(call say,lint $<)
	@$(COMPILE) -Werror -MMD -MP -MT $@ -MF $@.d -S $< -o /dev/null
	@clang-tidy --quiet $< -- $(LANGUAGE) $(CPPFLAGS) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

.PHONY: lint lint-c format

lint-c: $(patsubst %.c,$(BUILD)/%.linted,$(filter %.c,$(C_FILES)))

lint: ## Check the C, the shell scripts, the report's JavaScript and the workflow
	$(call need,lint)
	@clang-format --dry-run --Werror $(C_FILES)
	shellcheck $(SHELL_FILES)
	tsc --project harness/report/page
	ci/actionlint.sh $(abspath $(BUILD))/actionlint ci/github-actions.yml
	@$(MAKE) $(ON_ALL_CORES) --keep-going lint-c

format: ## Format the C
	@clang-format -i $(C_FILES)
