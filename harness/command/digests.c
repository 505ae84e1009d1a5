/* `wavecheck digests`: a backend's transcendentals against the hashes that AMD has published. */
#include "reference/digests.h"

#include "harness/command/command.h"
#include "harness/program/builder.h"
#include "harness/program/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH_ROWS = 1 << 22, POISON = 0x5a5a5a5a };

static backend_status hash_results(backend *device, const published_digest *digest, uint64_t *hash) {
    static const case_place v0 = {PLACE_VGPR, 0}, v1 = {PLACE_VGPR, 1};
    code_builder code = {.target = {WC_GFX1030, 32}};
    emit1(&code, digest->opcode, vgpr(v1.index), vgpr(v0.index));
    test_case test = case_blank(code.target);
    test.name = isa_opcodes[digest->opcode].mnemonic;
    test.words = code.words;
    test.word_count = code.count;
    test.inputs = &v0;
    test.outputs = &v1;
    test.input_count = test.output_count = 1;

    uint32_t count = digest_domains[digest->domain].count, rows = count < BATCH_ROWS ? count : BATCH_ROWS;
    uint32_t *inputs = allocate(rows, sizeof *inputs), *results = allocate(rows, sizeof *results);
    backend_status status = BACKEND_OK;
    *hash = DIGEST_START;
    for (uint32_t first = 0; first < count && status == BACKEND_OK; first += rows) {
        for (uint32_t i = 0; i < rows; i++) {
            inputs[i] = digest_input(digest->domain, first + i);
            results[i] = POISON;
        }
        status = run_rows(device, &test, digest->mode, inputs, rows, results);
        for (uint32_t i = 0; i < rows; i++)
            *hash = digest_add(digest->hash, *hash, results[i]);
    }
    free(results);
    free(inputs);
    free(code.words);
    return status;
}

static backend_status check_digest(backend *device, const published_digest *digest, const char *name) {
    uint64_t hash = 0;
    backend_status status = hash_results(device, digest, &hash);
    bool passed = status == BACKEND_OK && hash == digest->value;
    printf("%s  %-44s %016" PRIx64 "  %s\n", passed ? "pass" : "FAIL", name, digest->value,
           digest->chips ? digest->chips : "chip not named");
    if (status != BACKEND_OK)
        printf("      %s\n", device->error);
    else if (!passed)
        printf("      %-44s %016" PRIx64 "\n", "this device gives", hash);
    fflush(stdout);
    return status == BACKEND_OK && !passed ? BACKEND_FAULTED : status;
}

static bool is_chosen(const case_selection *selection, const char *name) {
    for (size_t i = 0; i < selection->filter_count; i++)
        if (name_matches(selection->filters[i], name))
            return true;
    return selection->filter_count == 0;
}

static int digests_main(int argc, char **argv) {
    backend_options choice = {0};
    case_selection selection = {0};
    const command_option options[] = {BACKEND_OPTIONS(&choice), FILTER_OPTION(&selection), {0}};
    argument_list rest = parse_arguments(&digests_command, options, argc, argv);
    if (rest.count)
        return usage_error(&digests_command, "unexpected argument '%s'", rest.values[0]);

    backend *device = NULL;
    unsigned passed = 0, failed = 0;
    for (const published_digest *digest = published_digests; digest < &published_digests[DIGEST_COUNT];
         digest++) {
        char name[64];
        snprintf(name, sizeof name, "%s.%s.0x%03x%s", isa_opcodes[digest->opcode].mnemonic,
                 digest_domains[digest->domain].name, digest->mode,
                 digest->hash == HASH_BYTES ? ".bytes" : "");
        if (!is_chosen(&selection, name))
            continue;
        if (!device) {
            diagnostic error;
            device = backend_open(&choice, &error);
            if (!device)
                return error_report(&error);
            printf("%s (%s)\n", device->identity.device, device->identity.driver);
        }
        backend_status status = check_digest(device, digest, name);
        passed += status == BACKEND_OK;
        failed += status != BACKEND_OK;
        if (status == BACKEND_LOST || status == BACKEND_TIMED_OUT) {
            device->close(device);
            device = NULL;
        }
    }
    if (device)
        device->close(device);
    printf("%u passed, %u failed\n", passed, failed);
    return failed ? EXIT_FAILED : passed ? EXIT_AS_EXPECTED : EXIT_UNCHECKED;
}

const command_info digests_command = {
    .name = "digests",
    .usage = "[OPTIONS]",
    .summary = "Check rcp, rsq, sqrt, log and exp against AMD's published hashes",
    .description = "Each of the 42 hashes covers up to 2^24 results that were captured on AMD silicon.\n"
                   "Where one differs, `wavecheck sweep` finds the operands.\n",
    .examples = "wavecheck digests\n"
                "wavecheck digests --backend model --filter 'v_log_f16.*'\n",
    .main = digests_main,
};
