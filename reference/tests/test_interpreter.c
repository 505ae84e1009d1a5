/* How the model runs workgroups and waves. Single opcodes are held to reference/recorded/. */
#include "recompiler/isa/isa.h"
#include "recompiler/tests/main.h"
#include "reference/tests/model_fixture.h"

#include <stdlib.h>

static const model_trial trials[] = {
    {"each workgroup starts with clear registers, LDS and scratch, and all share the GDS",
     "v_mov_b32 v1, 1\n"
     "s_mov_b32 m0, 4\n"
     "ds_add_rtn_u32 v2, v0, v1 offset:252\n"
     "ds_add_rtn_u32 v3, v0, v1 gds\n"
     "scratch_load_dword v4, v0, off\n"
     "scratch_store_dword v0, v1, off\n"
     "v_add3_u32 v2, v2, v4, v15\n"
     "v_add_nc_u32 v2, s9, v2\n"
     "v_lshlrev_b32 v5, 3, s4\n"
     "buffer_store_dwordx2 v[2:3], v5, s[0:3], 0 offen\n"
     "s_mov_b32 s9, 10\n"
     "s_mov_b32 m0, 10\n"
     "v_movreld_b32 v5, v1",
     .groups = 3, .after = {0, 0, 0, 1, 0, 2}},
    {"a barrier waits for the living waves only",
     "v_readfirstlane_b32 s5, v0\n"
     "s_cmp_eq_u32 s5, 32\n"
     "s_cbranch_scc1 end\n"
     "v_mov_b32 v2, 1\n"
     "ds_add_u32 v1, v2\n"
     "s_barrier\n"
     "ds_read_b32 v2, v1\n"
     "s_lshr_b32 s5, s5, 3\n"
     "buffer_store_dword v2, off, s[0:3], s5\n"
     "end:",
     .threads = 70, .after = {38, 0, 38}},
    {"a wave that polls lets the next one run",
     "v_readfirstlane_b32 s5, v0\n"
     "v_mov_b32 v2, s5\n"
     "ds_max_u32 v1, v2\n"
     "poll: ds_read_b32 v2, v1\n"
     "v_cmp_eq_u32 vcc_lo, 0, v2\n"
     "s_cbranch_vccnz poll\n"
     "buffer_atomic_add v2, off, s[0:3], 0",
     .threads = 33, .after = {33 * 32}},
    {"a call returns, and the program sees its own address",
     "s_call_b64 s[6:7], routine\n"
     "buffer_store_dword v1, off, s[0:3], 0\n"
     "s_endpgm\n"
     "routine: v_mov_b32 v1, s6\n"
     "s_setpc_b64 s[6:7]",
     .after = {0x4004}},
    {"a relative move past the allocation reads v0 and writes nothing",
     "v_mov_b32 v0, 7\n"
     "s_mov_b32 m0, 15\n"
     "v_movreld_b32 v1, 9\n"
     "v_movrels_b32 v1, v1\n"
     "buffer_store_dwordx2 v[0:1], off, s[0:3], 0",
     .after = {7, 7}},
    {"a change of MODE reaches the next instruction",
     "s_round_mode 1\n"
     "v_add_f32 v1, 1.0, 0x30000000\n"
     "s_getreg_b32 s5, hwreg(HW_REG_MODE)\n"
     "v_mov_b32 v2, s5\n"
     "buffer_store_dwordx2 v[1:2], off, s[0:3], 0",
     .after = {0x3f800001, 0x1c1}},
    {"on GCN v_cmpx writes VCC as well as EXEC",
     "v_cmpx_gt_u32 vcc, 3, v0\n"
     "v_mov_b32 v1, vcc_lo\n"
     "buffer_atomic_add v1, off, s[0:3], 0",
     .isa = WC_GFX700, .threads = 64, .after = {3 * 7}},
    {"an endless loop is cut", "again: s_branch again", .status = MODEL_TOO_LONG, .complaint = "100000"},
    {"a wild jump faults", "s_setpc_b64 s[6:7]", .status = MODEL_FAULTED, .complaint = "s_setpc_b64"},
    {"an opcode with no rule is named", "s_nop 0\ns_memtime s[6:7]", .status = MODEL_REFUSED,
     .complaint = "0x4: s_memtime"},
    {"rubbish is refused", ".long 0xffffffff", .status = MODEL_REFUSED, .complaint = "ffffffff"},
    {"rubbish that no wave reaches is harmless", "s_endpgm\n.long 0xffffffff", .status = MODEL_OK},
    {"too many threads are refused", "s_nop 0", .threads = 1025, .status = MODEL_REFUSED,
     .complaint = "limits"},
};

START_TEST(trial) {
    check_trial(&trials[_i]);
}
END_TEST

static bool has_rule(isa_target target, isa_opcode opcode) {
    isa_inst inst = isa_blank(target, opcode);
    uint32_t code[ISA_MAX_WORDS];
    wc_guest guest = {
        .isa = target.isa,
        .wave_size = target.wave_size,
        .code = code,
        .code_words = isa_encode(target, &inst, code),
        .threads = {64, 1, 1},
    };
    ck_assert_msg(guest.code_words, "%s cannot be encoded", isa_opcodes[opcode].mnemonic);
    model_dispatch dispatch = {.guest = &guest, .groups = 1, .max_steps = 100};
    return model_run(&dispatch) != MODEL_REFUSED;
}

START_TEST(every_alu_and_vector_memory_opcode_has_a_rule) {
    const unsigned families = 1 << FAMILY_SCALAR | 1 << FAMILY_VECTOR | 1 << FAMILY_COMPARE |
                              1 << FAMILY_PACKED | 1 << FAMILY_LANES | 1 << FAMILY_LDS | 1 << FAMILY_BUFFER |
                              1 << FAMILY_FLAT;
    isa_target target = {_i, 64};
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        const isa_opcode_info *info = &isa_opcodes[opcode];
        if (isa_has_opcode(target.isa, opcode) && (families >> info->family & 1) && !(info->flags & GDS_ONLY))
            ck_assert_msg(has_rule(target, opcode), "%s has no rule", info->mnemonic);
    }
}
END_TEST

/* Fills the code with whatever random words decode, leaving out jumps so that all of it is reached. */
static size_t random_code(isa_target target, unsigned short seed[3], uint32_t *code, size_t room) {
    size_t count = 0;
    while (count + ISA_MAX_WORDS <= room) {
        for (int i = 0; i < ISA_MAX_WORDS; i++)
            code[count + i] = (uint32_t)jrand48(seed) & (i && jrand48(seed) < 0 ? 0x00030303 : UINT32_MAX);
        isa_inst inst;
        if (!isa_decode(target, code, room, count, &inst) &&
            isa_opcodes[inst.opcode].family != FAMILY_PROGRAM)
            count += inst.words;
    }
    return count;
}

START_TEST(random_code_is_repeatable_and_stays_in_its_memory) {
    enum { PROGRAMS = 1500, CODE_WORDS = 24, GUARD = 16, WORDS = 64 };
    unsigned short seed[3] = {_i};
    for (int program = 0; program < PROGRAMS; program++) {
        isa_target target = {_i, _i == WC_GFX700 || program % 2 ? 64 : 32};
        uint32_t code[CODE_WORDS], memory[2][GUARD + WORDS + GUARD] = {0};
        wc_guest guest = {
            .isa = target.isa,
            .wave_size = target.wave_size,
            .code = code,
            .code_words = random_code(target, seed, code, CODE_WORDS),
            .mode = (uint32_t)jrand48(seed),
            .threads = {35, 2, 1},
            .vgpr_count = 256,
            .lds_bytes = 100,
            .scratch_bytes = 12,
            .user_sgpr_count = 4,
            .user_sgprs = {0, 0, UINT32_MAX, (uint32_t)jrand48(seed)},
        };
        for (int run = 0; run < 2; run++)
            model_run(&(model_dispatch){
                .guest = &guest, .groups = 2, .memory = &memory[run][GUARD], .memory_words = WORDS});
        uint32_t strays = 0;
        for (int i = 0; i < GUARD; i++)
            strays |= memory[0][i] | memory[0][GUARD + WORDS + i];
        ck_assert_uint_eq(strays, 0);
        ck_assert_mem_eq(memory[0], memory[1], sizeof *memory);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("interpreter");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, trial, 0, sizeof trials / sizeof *trials);
    tcase_add_loop_test(tests, every_alu_and_vector_memory_opcode_has_a_rule, 0, WC_ISA_COUNT);
    tcase_add_loop_test(tests, random_code_is_repeatable_and_stays_in_its_memory, 0, WC_ISA_COUNT);
    suite_add_tcase(suite, tests);
    return suite;
}
