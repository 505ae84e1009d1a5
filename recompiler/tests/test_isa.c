/* The decoder and the encoder by themselves. */
#include "recompiler/isa/form.h"
#include "recompiler/isa/table.h"
#include "recompiler/tests/instructions.h"
#include "recompiler/tests/main.h"

#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static const isa_target wave32 = {WC_GFX1030, 32};

static isa_inst decode(isa_target target, uint32_t first, uint32_t second) {
    const uint32_t words[] = {first, second};
    isa_inst inst;
    ck_assert_pstr_eq(isa_decode(target, words, 2, 0, &inst), NULL);
    return inst;
}

START_TEST(no_number_is_used_twice) {
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        const isa_opcode_info *info = &isa_opcodes[opcode];
        if (isa_has_opcode(_i, opcode))
            ck_assert_msg(isa_opcode_slots[_i][OPCODE_SLOT(info->on[_i].encoding, info->on[_i].number)] ==
                              opcode + 1,
                          "%s shares its number", info->mnemonic);
    }
}
END_TEST

static bool within_registers(const isa_operand *operand) {
    unsigned end = operand->code + operand->dwords;
    return operand->code >= REG_V0 ? end <= REG_COUNT : operand->code >= REG_ZERO || end <= REG_ZERO;
}

/* Returns NULL, or the property that the instruction breaks. */
static const char *broken_property(isa_target target, const isa_inst *inst) {
    bool within = within_registers(&inst->dst) && within_registers(&inst->sdst);
    for (unsigned i = 0; i < 4; i++)
        within = within && within_registers(&inst->src[i]);
    if (!within)
        return "an operand leaves its register file";
    isa_registers set = {0};
    isa_add_reads(target, inst, &set);
    isa_add_writes(target, inst, &set);
    if (isa_has_register(&set, REG_NULL) || isa_has_register(&set, REG_LITERAL))
        return "a constant counts as a register";
    char text[2 * ISA_MAX_TEXT];
    isa_print(target, inst, text, sizeof text);
    if (strlen(text) >= ISA_MAX_TEXT - 1)
        return "the text is cut short";
    uint32_t words[ISA_MAX_WORDS];
    isa_inst again;
    return isa_pack(target, inst, words, &again);
}

START_TEST(random_words_decode_safely_and_encode_again) {
    isa_target target = test_targets[_i];
    unsigned short seed[3] = {_i, 2, 3};
    unsigned decoded = 0;
    for (unsigned round = 0; round < 100000; round++) {
        size_t count = 1 + nrand48(seed) % ISA_MAX_WORDS;
        uint32_t *code = malloc(count * sizeof *code); /* so that a sanitizer sees a read past the end */
        for (size_t i = 0; i < count; i++)
            code[i] = jrand48(seed);
        isa_inst inst;
        bool valid = !isa_decode(target, code, count, 0, &inst);
        const char *broken = inst.words < 1 || inst.words > count ? "its length is wrong"
                             : valid                              ? broken_property(target, &inst)
                                                                  : NULL;
        if (broken)
            ck_abort_msg("%08x %08x: %s", code[0], code[count > 1], broken);
        decoded += valid;
        free(code);
    }
    ck_assert_uint_gt(decoded, 20000);
}
END_TEST

static const struct {
    wc_isa isa;
    unsigned count;
    uint32_t words[3];
    const char *reason;
} faults[] = {
    {WC_GFX1030, 1, {0xfc000000}, "no encoding"},
    {WC_GFX1030, 1, {0x3e000100}, "no opcode"}, /* v_mac_f32 */
    {WC_GFX1030, 1, {0xbe8003ff}, "ends in the middle"},
    {WC_GFX1030, 1, {0xd54b0000}, "ends in the middle"},
    {WC_GFX1030, 2, {0xf0000f0a, 0}, "ends in the middle"},
    {WC_GFX1030, 2, {0xd56400ff, 0x00020100}, "past v255"},
    {WC_GFX1030, 1, {0xbe810400}, "not aligned"},
    {WC_GFX1030, 2, {0xf4101800, 0xfa000000}, "past the last register"},
    {WC_GFX1030, 1, {0x7e0002d1}, "reserved"},
    {WC_GFX700, 1, {0x7e0002f8}, "reserved"},
    {WC_GFX700, 3, {0xd2060000, 0x000200ff, 1}, "no literal"},
    {WC_GFX1030, 2, {0x7e0002f9, 0x00060700}, "SDWA field"},
    {WC_GFX1030, 2, {0x7e0002fa, 0xff013000}, "DPP control"},
    {WC_GFX1030, 2, {0x7e002efa, 0xff000000}, "no SDWA or DPP"},
    {WC_GFX1030, 2, {0xf0441700, 0}, "dmask"},
};

START_TEST(bad_words_get_a_reason) {
    isa_inst inst;
    const char *reason =
        isa_decode((isa_target){faults[_i].isa, 64}, faults[_i].words, faults[_i].count, 0, &inst);
    ck_assert_msg(reason && strstr(reason, faults[_i].reason), "got: %s", reason ? reason : "no fault");
}
END_TEST

static const struct {
    uint32_t words[2];
    const char *text;
} beyond_llvm[] = {
    {{0xd54e4808, 0x040a0300},
     ".long 0xd54e4808, 0x040a0300 ; v_alignbit_b32 v8, v0, v1, v2 op_sel:[1,0,0,1]"},
    {{0xd54f8008, 0x040a0300}, ".long 0xd54f8008, 0x040a0300 ; v_alignbyte_b32 v8, v0, v1, v2 clamp"},
    {{0xd7051008, 0x00020300}, ".long 0xd7051008, 0x00020300 ; v_mul_lo_u16 v8, v0, v1 op_sel:[0,1,0]"},
    {{0x781002fa, 0xff011100},
     ".long 0x781002fa, 0xff011100 ; v_pk_fmac_f16_dpp v8, v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf"},
    {{0x1e1002f9, 0x160a0600},
     ".long 0x1e1002f9, 0x160a0600 ; v_min_f32_sdwa v8, sext(v0), -v1 dst_sel:DWORD "
     "dst_unused:UNUSED_PAD src0_sel:BYTE_2 src1_sel:DWORD"},
};

START_TEST(forms_that_llvm_cannot_spell_decode) {
    isa_inst inst = decode(wave32, beyond_llvm[_i].words[0], beyond_llvm[_i].words[1]);
    char text[ISA_MAX_TEXT];
    isa_print(wave32, &inst, text, sizeof text);
    ck_assert_str_eq(text, beyond_llvm[_i].text);
}
END_TEST

START_TEST(the_encoder_refuses_illegal_forms) {
    uint32_t words[ISA_MAX_WORDS];
    isa_inst add = isa_blank(wave32, OP_v_add_f32);
    add.src[1].code = REG_S0 + 1;
    ck_assert_uint_eq(isa_encode(wave32, &add, words), 0);
    add.encoding = ENC_VOP3;
    add.src[0].code = REG_S0;
    ck_assert_uint_eq(isa_encode(wave32, &add, words), 2);
    ck_assert_str_eq(isa_check((isa_target){WC_GFX700, 64}, &add), "it reads too many scalar values");

    isa_inst mask = isa_blank(wave32, OP_v_and_b32);
    mask.encoding = ENC_VOP3;
    mask.src[0].neg = true;
    ck_assert_str_eq(isa_check(wave32, &mask), "neg and abs need a float source");

    isa_inst load = isa_blank(wave32, OP_buffer_load_dword);
    load.immediate = 4096;
    ck_assert_uint_eq(isa_encode(wave32, &load, words), 0);
}
END_TEST

static const struct {
    isa_opcode opcode;
    unsigned source, code;
    uint64_t value;
} constants[] = {
    {OP_v_add_f32, 0, REG_HALF, 0x3f000000},
    {OP_v_add_f16, 0, REG_HALF, 0x3800},
    {OP_v_ldexp_f16, 1, REG_HALF, 0x3800},
    {OP_v_add_f64, 0, REG_HALF, 0x3fe0000000000000},
    {OP_s_mov_b32, 0, CODE_MINUS_16, 0xfffffff0},
    {OP_s_mov_b64, 0, CODE_MINUS_16, 0xfffffffffffffff0},
    {OP_v_add_f64, 0, REG_LITERAL, 0x8765432100000000},
    {OP_s_mov_b64, 0, REG_LITERAL, 0x87654321},
    {OP_s_ashr_i64, 0, REG_LITERAL, 0xffffffff87654321},
};

START_TEST(constants_take_their_operands_width) {
    isa_inst inst = isa_blank(wave32, constants[_i].opcode);
    isa_operand *source = &inst.src[constants[_i].source];
    uint64_t value;
    ck_assert(!isa_constant(&inst, source, &value));
    source->code = constants[_i].code;
    inst.literal = 0x87654321;
    ck_assert(isa_constant(&inst, source, &value));
    ck_assert_uint_eq(value, constants[_i].value);
}
END_TEST

enum { V0 = REG_V0, END = REG_COUNT };

static const struct {
    isa_target target;
    uint32_t words[2];
    unsigned reads[9], writes[5];
} register_sets[] = {
    /* v_cmpx_eq_u32 v1, v2 */
    {{WC_GFX1030, 32}, {0x7da40501}, {V0 + 1, V0 + 2, REG_EXEC_LO, END}, {REG_EXEC_LO, END}},
    {{WC_GFX700, 64},
     {0x7da40501},
     {V0 + 1, V0 + 2, REG_EXEC_LO, REG_EXEC_HI, END},
     {REG_VCC_LO, REG_VCC_HI, REG_EXEC_LO, REG_EXEC_HI, END}},
    /* v_fmac_f32 v3, s4, v2 */
    {{WC_GFX1030, 32}, {0x56060404}, {4, V0 + 2, V0 + 3, REG_EXEC_LO, REG_MODE, END}, {V0 + 3, END}},
    /* s_or_saveexec_b64 s[2:3], 0 */
    {{WC_GFX1030, 32},
     {0xbe822580},
     {REG_EXEC_LO, REG_EXEC_HI, END},
     {2, 3, REG_EXEC_LO, REG_EXEC_HI, REG_SCC}},
    /* ds_read_b32 v5, v1 */
    {{WC_GFX700, 64},
     {0xd8d80000, 0x05000001},
     {V0 + 1, REG_M0, REG_EXEC_LO, REG_EXEC_HI, END},
     {V0 + 5, END}},
    /* buffer_store_dword v2, v1, s[4:7], 0 offen */
    {{WC_GFX1030, 32}, {0xe0701000, 0x80010201}, {V0 + 1, V0 + 2, 4, 5, 6, 7, REG_EXEC_LO, END}, {END}},
};

static void expect_set(const isa_registers *set, const unsigned *codes, size_t most) {
    isa_registers expected = {0};
    for (size_t i = 0; i < most && codes[i] != END; i++)
        expected.bits[codes[i] / 64] |= (uint64_t)1 << (codes[i] % 64);
    ck_assert_mem_eq(set, &expected, sizeof expected);
}

START_TEST(register_sets_hold_implied_registers) {
    isa_target target = register_sets[_i].target;
    isa_inst inst = decode(target, register_sets[_i].words[0], register_sets[_i].words[1]);
    isa_registers reads = {0}, writes = {0};
    isa_add_reads(target, &inst, &reads);
    isa_add_writes(target, &inst, &writes);
    expect_set(&reads, register_sets[_i].reads, COUNT(register_sets[_i].reads));
    expect_set(&writes, register_sets[_i].writes, COUNT(register_sets[_i].writes));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("isa");
    TCase *tests = tcase_create("decode and encode");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, no_number_is_used_twice, 0, WC_ISA_COUNT);
    tcase_add_loop_test(tests, random_words_decode_safely_and_encode_again, 0, TARGET_COUNT);
    tcase_add_loop_test(tests, bad_words_get_a_reason, 0, COUNT(faults));
    tcase_add_loop_test(tests, forms_that_llvm_cannot_spell_decode, 0, COUNT(beyond_llvm));
    tcase_add_test(tests, the_encoder_refuses_illegal_forms);
    tcase_add_loop_test(tests, constants_take_their_operands_width, 0, COUNT(constants));
    tcase_add_loop_test(tests, register_sets_hold_implied_registers, 0, COUNT(register_sets));
    suite_add_tcase(suite, tests);
    return suite;
}
