# Each COMPONENT/tests/test_NAME.c is one Check program; the other C files beside it are its helpers.
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard */tests/test_*.c))
TEST_LIBS = $(shell pkg-config --libs check) -lmpfr $(HARNESS_LIBS)
TEST_HELPERS := $(call objects_of,$(filter-out ci/% $(wildcard */tests/test_*.c),$(wildcard */tests/*.c)))

$(BUILD)/test-helpers.a: $(TEST_HELPERS)
	rm -f $@ && $(AR) rcs $@ $^

# main.o is named outright, so that no helper's main can stand in for it and pass every test unrun.
$(TEST_PROGRAMS): %: %.o $(BUILD)/recompiler/tests/main.o $(BUILD)/test-helpers.a $(ARCHIVES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TEST_LIBS) -o $@

.PHONY: test-programs unit-tests test test-page test-layers test-fuzz sanitize gate results

# Whatever else the tests run, such as a stand-in library, is a further prerequisite of this.
test-programs: $(TEST_PROGRAMS) $(BUILD)/wavecheck

unit-tests: test-programs ## Run only the Check programs
	@failed=; for program in $(TEST_PROGRAMS); do \
		WAVECHECK=$(BUILD)/wavecheck ci/driver.sh lavapipe $$program || failed="$$failed $$program"; \
	done; [ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

test: ## Install missing packages, build, and test the code, the set-up, the installed copy and the suites
	$(call need,test)
	@$(MAKE) $(ON_ALL_CORES) unit-tests
	ci/tests/packages.sh
	ci/tests/install.sh $(BUILD)/wavecheck
	$(BUILD)/wavecheck run --backend model cases reference/recorded

test-page: ## Test report.html in Chromium
	$(call need,page)
	@$(MAKE) $(ON_ALL_CORES) all
	harness/tests/page/run.sh $(BUILD)/wavecheck

# Every SAMPLE-th case is enough for a job that checks the harness, not the arithmetic.
SAMPLE ?= 8

test-layers: ## Run suites under the Khronos validation layers, and fail on any message
	$(call need,test layers)
	@$(MAKE) $(ON_ALL_CORES) all
	ci/driver.sh lavapipe ci/tests/layers.sh
	ci/driver.sh lavapipe ci/with-layers.sh $(BUILD)/wavecheck run --shard 1/$(SAMPLE)

SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

sanitize: ## Run the Check programs and suites under AddressSanitizer and UBSan
	$(call need,test)
	@$(MAKE) $(ON_ALL_CORES) BUILD=$(BUILD)-sanitize CFLAGS='$(SANITIZE)' LDFLAGS=ci/keep_loaded.c unit-tests
	ci/driver.sh lavapipe $(BUILD)-sanitize/wavecheck run --shard 2/$(SAMPLE)

# Status 1 would pass for a mismatch in a test that expects one.
sanitize: export ASAN_OPTIONS = exitcode=99
sanitize: export UBSAN_OPTIONS = exitcode=99:print_stacktrace=1

gate: ## Hold lavapipe and SwiftShader to their baselines in results/
	$(call need,gate)
	@$(MAKE) $(ON_ALL_CORES) all
	ci/gate.sh $(BUILD)

results: all ## Make results/NAME/ anew, as in `make results NAME=radv-25.1 OPTIONS='--device Radeon'`
	ci/update-results.sh $(BUILD)/wavecheck $(or $(NAME),$(error Say which, with NAME=)) $(OPTIONS)

test-fuzz: ## Run a few seeded random programs on lavapipe, and more on SwiftShader
	$(call need,gate)
	@$(MAKE) $(ON_ALL_CORES) all
	ci/driver.sh lavapipe $(BUILD)/wavecheck fuzz --count 100 --out $(BUILD)/fuzz-findings
	ci/driver.sh swiftshader $(BUILD)/wavecheck fuzz --count 240 --seed 2 --out $(BUILD)/fuzz-findings
