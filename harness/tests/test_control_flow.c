/* Seeded graphs with edges from any block to any other, irreducible loops among them, against the model. The
 * fuzzer makes the structured programs that compilers do; these are the ones that only a person would write.
 */
#include <stdlib.h>
#include <string.h>

#include "harness/backend/backend.h"
#include "harness/program/builder.h"
#include "harness/support/random.h"
#include "recompiler/tests/main.h"

enum { GROUPS = 6, MAX_BLOCKS = 40, FUEL = 60, MAX_THREADS = 192 };
enum { S_GROUP = 4, S_PATH, S_FUEL, S_TEMP };
enum { V_THREAD, V_VALUE, V_OWN_SLOT, V_SLOT_IN_WAVE, V_SLOT_IN_GROUP, V_TEMP };

static void emit_lds(code_builder *code, isa_opcode opcode, unsigned address, unsigned data) {
    isa_inst inst = isa_blank(code->target, opcode);
    inst.src[0].code = REG_V0 + address;
    (opcode == OP_ds_read_b32 ? &inst.dst : &inst.src[1])->code = REG_V0 + data;
    emit(code, &inst);
    emit_wait(code);
}

static void emit_exchange(code_builder *code, bool across_waves) {
    emit_lds(code, OP_ds_write_b32, V_OWN_SLOT, V_VALUE);
    if (across_waves)
        emit_immediate(code, OP_s_barrier, 0);
    emit_lds(code, OP_ds_read_b32, across_waves ? V_SLOT_IN_GROUP : V_SLOT_IN_WAVE, V_TEMP);
    if (across_waves)
        emit_immediate(code, OP_s_barrier, 0);
    emit3(code, OP_v_lshl_add_u32, vgpr(V_VALUE), vgpr(V_VALUE), constant(1), vgpr(V_TEMP));
}

static void emit_prologue(code_builder *code, uint32_t threads) {
    emit2(code, OP_v_lshlrev_b32, vgpr(V_OWN_SLOT), constant(2), vgpr(V_THREAD));
    emit2(code, OP_v_xor_b32, vgpr(V_SLOT_IN_WAVE), constant(4 * 21), vgpr(V_OWN_SLOT));
    emit2(code, OP_v_sub_nc_u32, vgpr(V_SLOT_IN_GROUP), constant(4 * (threads - 1)), vgpr(V_OWN_SLOT));
    emit2(code, OP_v_mul_u32_u24, vgpr(V_VALUE), constant(0x9e3779), vgpr(V_THREAD));
    emit1(code, OP_v_readfirstlane_b32, reg(S_PATH), vgpr(V_VALUE));
    emit2(code, OP_s_add_u32, reg(S_PATH), reg(S_PATH), reg(S_GROUP));
    emit1(code, OP_s_mov_b32, reg(S_FUEL), constant(FUEL));
    emit_exchange(code, threads > code->target.wave_size);
}

static void emit_epilogue(code_builder *code, uint32_t threads) {
    emit2(code, OP_v_xor_b32, vgpr(V_VALUE), reg(S_PATH), vgpr(V_VALUE));
    emit2(code, OP_s_mul_i32, reg(S_TEMP), reg(S_GROUP), constant(4 * threads));
    isa_inst store = isa_blank(code->target, OP_buffer_store_dword);
    store.memory.offen = true;
    store.src[0].code = REG_V0 + V_OWN_SLOT;
    store.src[1].code = REG_V0 + V_VALUE;
    store.src[3].code = S_TEMP;
    emit(code, &store);
}

/* Mixes the block's number into the path, so that any wrong turn shows. */
static void emit_body(code_builder *code, random_state *rng, uint32_t number, bool several_waves) {
    emit2(code, OP_s_mul_i32, reg(S_PATH), reg(S_PATH), constant(0x2545f491));
    emit2(code, OP_s_add_u32, reg(S_PATH), reg(S_PATH), constant(number + 1));
    emit2(code, OP_v_add_nc_u32, vgpr(V_VALUE), reg(S_PATH), vgpr(V_VALUE));
    if (rng_one_in(rng, 6)) {
        emit2(code, OP_v_readlane_b32, reg(S_TEMP), vgpr(V_VALUE), reg(S_PATH));
        emit2(code, OP_s_xor_b32, reg(S_PATH), reg(S_PATH), reg(S_TEMP));
    } else if (rng_one_in(rng, 5)) {
        emit_exchange(code, several_waves && rng_one_in(rng, 2));
    }
}

typedef struct pending_branch {
    size_t place;
    uint32_t block;
} pending_branch;

static void emit_graph(code_builder *code, random_state *rng, bool several_waves) {
    uint32_t blocks = 2 + rng_below(rng, rng_one_in(rng, 4) ? MAX_BLOCKS - 2 : 8), count = 0;
    size_t starts[MAX_BLOCKS + 1];
    pending_branch branches[2 * MAX_BLOCKS];
    for (uint32_t block = 0; block < blocks; block++) {
        starts[block] = code->count;
        emit_body(code, rng, block, several_waves);
        uint32_t target =
            rng_one_in(rng, 3) ? rng_below(rng, block + 1) : block + 1 + rng_below(rng, blocks - block);
        if (target <= block) {
            emit2(code, OP_s_sub_u32, reg(S_FUEL), reg(S_FUEL), constant(1));
            branches[count++] = (pending_branch){emit_branch(code, OP_s_cbranch_scc1), blocks};
        }
        emit2(code, OP_s_bitcmp1_b32, IMPLIED, reg(S_PATH), constant(16 + rng_below(rng, 16)));
        branches[count++] =
            (pending_branch){emit_branch(code, rng_one_in(rng, 8) ? OP_s_branch : OP_s_cbranch_scc1), target};
    }
    starts[blocks] = code->count;
    for (uint32_t i = 0; i < count; i++)
        aim_branch(code, branches[i].place, starts[branches[i].block]);
}

typedef struct outcome {
    backend_status status;
    bool loop_was_cut;
    uint32_t memory[GROUPS * MAX_THREADS];
} outcome;

static outcome run_on(backend_options options, const code_builder *code, uint32_t threads) {
    ck_assert_ptr_null(code->failed);
    outcome result = {0};
    backend_request request = {.guest = {.isa = code->target.isa,
                                         .code = code->words,
                                         .code_words = code->count,
                                         .wave_size = code->target.wave_size,
                                         .threads = {threads, 1, 1},
                                         .vgpr_count = 8,
                                         .lds_bytes = 4 * threads,
                                         .user_sgpr_count = S_GROUP,
                                         .user_sgprs = {0, 0, sizeof result.memory, 0x31016fac},
                                         .group_id_sgprs = 1},
                               .groups = GROUPS,
                               .memory = result.memory,
                               .memory_words = sizeof result.memory / 4};
    diagnostic error;
    backend *device = backend_open(&options, &error);
    ck_assert_msg(device, "%s", error.message);
    result.status = device->run(device, &request);
    result.loop_was_cut = result.status == BACKEND_FAULTED && strstr(device->error, "cut a loop short");
    device->close(device);
    return result;
}

static void assert_as_the_model(const outcome *actual, const code_builder *code, uint32_t threads) {
    outcome expected = run_on((backend_options){.backend = "model"}, code, threads);
    ck_assert_int_eq(expected.status, BACKEND_OK);
    ck_assert_uint_ne(expected.memory[0], expected.memory[1]);
    ck_assert_int_eq(actual->status, BACKEND_OK);
    ck_assert_mem_eq(actual->memory, expected.memory, sizeof expected.memory);
}

START_TEST(any_graph_takes_the_path_that_the_model_takes) {
    random_state rng = rng_stream(2027, (uint64_t)_i);
    code_builder code = {.target = {WC_GFX1030, _i % 2 ? 32 : 64}};
    uint32_t waves = _i % 4 < 2 ? 1 : 3, threads = waves * code.target.wave_size;
    emit_prologue(&code, threads);
    emit_graph(&code, &rng, waves > 1);
    emit_epilogue(&code, threads);

    /* Structuring leans on folding for its quality, and must not for its correctness. */
    outcome actual =
        run_on((backend_options){.disabled_passes = _i % 5 == 4 ? 1U << WC_PASS_FOLD : 0}, &code, threads);
    assert_as_the_model(&actual, &code, threads);
    free(code.words);
}
END_TEST

START_TEST(a_long_loop_runs_in_full_or_says_that_it_did_not) {
    code_builder code = {.target = {WC_GFX1030, 32}};
    emit_prologue(&code, 32);
    emit1(&code, OP_s_mov_b32, reg(S_FUEL), constant(100000));
    size_t top = code.count;
    emit2(&code, OP_v_mul_lo_u32, vgpr(V_VALUE), constant(3), vgpr(V_VALUE));
    emit2(&code, OP_s_sub_u32, reg(S_FUEL), reg(S_FUEL), constant(1));
    aim_branch(&code, emit_branch(&code, OP_s_cbranch_scc0), top);
    emit_epilogue(&code, 32);

    outcome actual = run_on((backend_options){0}, &code, 32);
    if (!actual.loop_was_cut)
        assert_as_the_model(&actual, &code, 32);
    free(code.words);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("control flow");
    TCase *graphs = tcase_create("random graphs");
    tcase_set_timeout(graphs, 120);
    tcase_add_loop_test(graphs, any_graph_takes_the_path_that_the_model_takes, 0, 24);
    tcase_add_test(graphs, a_long_loop_runs_in_full_or_says_that_it_did_not);
    suite_add_tcase(suite, graphs);
    return suite;
}
