/* What memory instructions cost, and which are refused. The suites check what they compute. */
#include "recompiler/isa/form.h"
#include "recompiler/tests/instructions.h"
#include "recompiler/tests/main.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_INSTRUCTIONS = 8, RAW_BUFFER = 0x31016fac, BUFFER_BYTES = 4096, IMAGE_SGPR = 4 };
enum { IMAGE_2D = 9, FORMAT_32_UINT = 20, FORMAT_BC1 = 169, TILED = 27 };

/* s[0:3] is a raw buffer and s[4:11] an image of 4 by 4 dwords. */
typedef struct program {
    wc_options options;
    uint32_t code[MOST_INSTRUCTIONS * ISA_MAX_WORDS];
    wc_shader shader;
} program;

static isa_target target_of(const program *p) {
    return (isa_target){p->options.guest.isa, p->options.guest.wave_size};
}

static void append(program *p, isa_inst inst) {
    size_t words = isa_encode(target_of(p), &inst, p->code + p->options.guest.code_words);
    ck_assert_msg(words, "%s", isa_check(target_of(p), &inst));
    p->options.guest.code_words += words;
}

static void start(program *p, wc_isa isa) {
    static const uint32_t descriptors[] = {0,
                                           0,
                                           BUFFER_BYTES,
                                           RAW_BUFFER,
                                           BUFFER_BYTES >> 8,
                                           FORMAT_32_UINT << 20 | 3U << 30,
                                           3 << 14,
                                           (unsigned)IMAGE_2D << 28 | 0xfac};
    p->options = wc_default_options();
    p->options.dump_ir = p->options.validate_ir = true;
    wc_guest *guest = &p->options.guest;
    guest->isa = isa;
    guest->code = p->code;
    guest->memory_address = 0;
    guest->user_sgpr_count = 12;
    memcpy(guest->user_sgprs, descriptors, sizeof descriptors);

    isa_inst scale = isa_blank(target_of(p), OP_v_lshlrev_b32); /* v1 = 4 * the thread */
    scale.dst.code = REG_V0 + 1;
    scale.src[0].code = REG_ZERO + 2;
    append(p, scale);
}

static void append_access(program *p, isa_opcode opcode, unsigned data, unsigned address, int32_t offset) {
    isa_inst inst = isa_blank(target_of(p), opcode);
    (inst.dst.type != TYPE_NONE ? &inst.dst : &inst.src[1])->code = REG_V0 + data;
    inst.src[0].code = REG_V0 + address;
    inst.immediate = offset;
    if (inst.encoding == ENC_MIMG)
        inst.src[2].code = IMAGE_SGPR;
    else
        inst.memory.offen = true;
    append(p, inst);
}

static unsigned count_in_ir(const program *p, const char *text) {
    unsigned count = 0;
    for (const char *at = p->shader.ir_text; (at = strstr(at, text)); at++)
        count++;
    return count;
}

static void compile(program *p) {
    ck_assert_msg(wc_compile(&p->options, &p->shader) == WC_OK, "%s", p->shader.error);
}

static const struct {
    wc_isa isa;
    isa_opcode load, store;
    unsigned address;
    unsigned loads, stores, updates;
} copies[] = {
    {WC_GFX1030, OP_buffer_load_dword, OP_buffer_store_dword, 1, 1, 1, 0},
    {WC_GFX1030, OP_buffer_load_dwordx4, OP_buffer_store_dwordx4, 1, 4, 4, 0},
    {WC_GFX1030, OP_buffer_load_format_x, OP_buffer_store_format_x, 0, 1, 1, 0},
    {WC_GFX1030, OP_image_load, OP_image_store, 0, 1, 1, 0},
    {WC_GFX1030, OP_buffer_load_dwordx4, OP_buffer_store_dwordx4, 0, 5, 4, 2},
    {WC_GFX1013, OP_buffer_load_dwordx4, OP_buffer_store_dwordx4, 0, 4, 4, 0},
    {WC_GFX1030, OP_buffer_load_ubyte, OP_buffer_store_byte, 0, 1, 0, 1},
};

/* Only v1 is known to be a multiple of 4. */
START_TEST(a_known_descriptor_leaves_only_the_accesses) {
    program p;
    start(&p, copies[_i].isa);
    append_access(&p, copies[_i].load, 4, copies[_i].address, 0);
    append_access(&p, copies[_i].store, 4, copies[_i].address, copies[_i].load == OP_image_load ? 0 : 1024);
    compile(&p);
    ck_assert_uint_eq(count_in_ir(&p, "load.memory"), copies[_i].loads);
    ck_assert_uint_eq(count_in_ir(&p, "store.memory"), copies[_i].stores);
    ck_assert_uint_eq(count_in_ir(&p, "update.memory"), copies[_i].updates);
    ck_assert_uint_eq(count_in_ir(&p, "= call") + count_in_ir(&p, "= mul") + count_in_ir(&p, "fault"), 0);
    wc_shader_free(&p.shader);
}
END_TEST

START_TEST(barriers_come_between_stores_but_not_inside_one) {
    program p;
    start(&p, WC_GFX1030);
    append_access(&p, OP_buffer_store_dwordx4, 4, 0, 0);
    append_access(&p, OP_buffer_store_dwordx4, 4, 0, 2);
    compile(&p);
    ck_assert_uint_eq(count_in_ir(&p, "wave_barrier"), 1);
    wc_shader_free(&p.shader);
}
END_TEST

START_TEST(image_loads_merge_unless_a_store_comes_between) {
    bool stores_between = _i;
    program p;
    start(&p, WC_GFX1030);
    append_access(&p, OP_image_load, 4, 0, 0);
    if (stores_between)
        append_access(&p, OP_image_store, 0, 1, 0);
    append_access(&p, OP_image_load, 5, 0, 0);
    append_access(&p, OP_buffer_store_dwordx2, 4, 1, 0);
    compile(&p);
    ck_assert_uint_eq(count_in_ir(&p, "load.memory"), 1 + stores_between);
    wc_shader_free(&p.shader);
}
END_TEST

static const struct {
    isa_opcode opcode;
    unsigned word;
    uint32_t flipped;
    const char *reason;
} bad_images[] = {
    {OP_image_store, 3, TILED << 20, "tiled"},
    {OP_image_store, 1, (FORMAT_32_UINT ^ FORMAT_BC1) << 20, "data format"},
    {OP_image_store, 3, (IMAGE_2D ^ 14U) << 28, "multisampled"},
    {OP_image_store_pck, 3, (unsigned)IMAGE_2D << 28, "no image"},
};

START_TEST(a_bad_image_is_refused_if_known_and_checked_if_not) {
    program p;
    start(&p, WC_GFX1030);
    append_access(&p, bad_images[_i].opcode, 0, 0, 0);
    p.options.guest.user_sgprs[IMAGE_SGPR + bad_images[_i].word] ^= bad_images[_i].flipped;
    ck_assert_int_eq(wc_compile(&p.options, &p.shader), WC_REFUSED);
    ck_assert_msg(strstr(p.shader.error, bad_images[_i].reason), "%s", p.shader.error);
    wc_shader_free(&p.shader);

    p.options.pushed_sgprs = 1U << (IMAGE_SGPR + bad_images[_i].word);
    compile(&p);
    ck_assert_uint_gt(count_in_ir(&p, "fault.8"), 0);
    wc_shader_free(&p.shader);
}
END_TEST

START_TEST(sampling_is_refused_with_the_reason) {
    program p;
    start(&p, _i);
    append_access(&p, OP_image_sample, 4, 0, 0);
    ck_assert_int_eq(wc_compile(&p.options, &p.shader), WC_REFUSED);
    ck_assert_msg(strstr(p.shader.error, "image_sample") && strstr(p.shader.error, "host sampler"), "%s",
                  p.shader.error);
    wc_shader_free(&p.shader);
}
END_TEST

/* Odd bits and operands, with descriptors that are random constants or not known at all. */
static wc_status compile_mutant(wc_isa isa, isa_inst inst, unsigned short seed[3]) {
    program p;
    start(&p, isa);
    wc_guest *guest = &p.options.guest;
    mutate_form(target_of(&p), seed, &inst);
    isa_inst decoded;
    ck_assert_pstr_eq(isa_pack(target_of(&p), &inst, p.code + guest->code_words, &decoded), NULL);
    guest->code_words += decoded.words;
    guest->lds_bytes = guest->scratch_bytes = nrand48(seed) % 2 * 256;
    for (unsigned i = 0; i < guest->user_sgpr_count; i++)
        guest->user_sgprs[i] = jrand48(seed);
    p.options.pushed_sgprs = nrand48(seed) % 2 ? 0 : (1U << guest->user_sgpr_count) - 1;
    p.options.disabled_passes = nrand48(seed) % 8 ? 0 : 1U << WC_PASS_FOLD;
    p.options.dump_ir = false;

    wc_status status = wc_compile(&p.options, &p.shader);
    ck_assert_msg(status == WC_OK || status == WC_REFUSED, "%s: %s", isa_opcodes[inst.opcode].mnemonic,
                  p.shader.error);
    wc_shader_free(&p.shader);
    return status;
}

START_TEST(any_memory_instruction_is_translated_or_refused) {
    unsigned short seed[3] = {_i, 4, 5};
    unsigned translated = 0;
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        isa_inst inst;
        if (isa_opcodes[opcode].family >= FAMILY_LDS && plain_form(test_targets[_i], opcode, 0, &inst))
            for (unsigned round = 0; round < 4; round++)
                translated += compile_mutant(_i, inst, seed) == WC_OK;
    }
    ck_assert_uint_gt(translated, 800);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("memory translation");
    TCase *tests = tcase_create("memory");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_known_descriptor_leaves_only_the_accesses, 0,
                        sizeof copies / sizeof *copies);
    tcase_add_test(tests, barriers_come_between_stores_but_not_inside_one);
    tcase_add_loop_test(tests, image_loads_merge_unless_a_store_comes_between, 0, 2);
    tcase_add_loop_test(tests, a_bad_image_is_refused_if_known_and_checked_if_not, 0,
                        sizeof bad_images / sizeof *bad_images);
    tcase_add_loop_test(tests, sampling_is_refused_with_the_reason, 0, WC_ISA_COUNT);
    tcase_add_loop_test(tests, any_memory_instruction_is_translated_or_refused, 0, WC_ISA_COUNT);
    suite_add_tcase(suite, tests);
    return suite;
}
