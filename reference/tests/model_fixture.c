#include "reference/tests/model_fixture.h"

#include "harness/case/assemble.h"

#include <check.h>
#include <string.h>

enum { BASE = 0x100000 };

void check_trial(const model_trial *trial) {
    bool gcn = trial->isa == WC_GFX700;
    isa_target target = {trial->isa, gcn ? 64 : 32};
    memory_pool pool = {0};
    assembly program = {.target = target, .source = trial->code};
    assemble(&program, 1, &pool);
    ck_assert_msg(!program.failure, "%s: line %zu: %s", trial->name, program.failure_line, program.failure);

    wc_guest guest = {
        .isa = target.isa,
        .wave_size = target.wave_size,
        .code = program.words,
        .code_words = program.word_count,
        .mode = WC_MODE_DEFAULT,
        .threads = {trial->threads ? trial->threads : 1, 1, 1},
        .vgpr_count = 16,
        .lds_bytes = 256,
        .scratch_bytes = 8,
        .user_sgpr_count = 4,
        .user_sgprs = {BASE, 0, sizeof trial->before, gcn ? 0x00027fac : 0x31016fac},
        .group_id_sgprs = 1,
        .code_address = 0x4000,
        .memory_address = BASE,
    };
    uint32_t memory[TRIAL_WORDS];
    memcpy(memory, trial->before, sizeof memory);
    model_dispatch dispatch = {
        .guest = &guest,
        .groups = trial->groups ? trial->groups : 1,
        .memory = memory,
        .memory_words = TRIAL_WORDS,
        .max_steps = 100000,
    };
    model_status status = model_run(&dispatch);
    pool_free(&pool);

    ck_assert_msg(status == trial->status, "%s: status %d: %s", trial->name, status, dispatch.error);
    ck_assert_msg(status == MODEL_OK || strstr(dispatch.error, trial->complaint), "%s: %s", trial->name,
                  dispatch.error);
    ck_assert_msg(dispatch.left_memory == trial->leaves_memory, "%s: left_memory is wrong", trial->name);
    for (int i = 0; i < TRIAL_WORDS; i++)
        ck_assert_msg(memory[i] == trial->after[i], "%s: word %d is %08x, not %08x", trial->name, i,
                      memory[i], trial->after[i]);
}
