/* The opcode table, the encoder and the printer against llvm-mc. */
#include "recompiler/isa/form.h"
#include "recompiler/tests/instructions.h"
#include "recompiler/tests/main.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MUTANTS_PER_FORM = 4, MAX_LINES = OP_COUNT * FORM_COUNT * (MUTANTS_PER_FORM + 1), LINE_BYTES = 512 };

/* Starts llvm-mc on what has been written to `input`. `redirection` says what to keep of its two streams. */
static FILE *start_llvm(isa_target target, const char *action, FILE *input, const char *redirection) {
    char command[LINE_BYTES];
    snprintf(command, sizeof command, "llvm-mc -arch=amdgcn -mcpu=%s %s %s /dev/fd/%d %s",
             wc_isa_name(target.isa),
             target.wave_size == 64 ? "-mattr=+wavefrontsize64,-wavefrontsize32" : "", action, fileno(input),
             redirection);
    rewind(input);
    FILE *output = popen(command, "r");
    ck_assert_ptr_nonnull(output);
    return output;
}

typedef struct sample {
    uint32_t words[ISA_MAX_WORDS];
    char text[ISA_MAX_TEXT];
} sample;

static bool only_in_manual(isa_opcode opcode) {
    return opcode == OP_buffer_load_format_d16_hi_x || opcode == OP_buffer_store_format_d16_hi_x ||
           opcode == OP_image_gather4h;
}

/* Returns false for a form that is printed as `.long`. */
static bool make_sample(isa_target target, const isa_inst *inst, sample *result) {
    isa_inst decoded;
    isa_print(target, inst, result->text, sizeof result->text);
    const char *fault = isa_pack(target, inst, result->words, &decoded);
    if (fault)
        ck_abort_msg("%s: %s", result->text, fault);
    for (unsigned i = decoded.words; i < ISA_MAX_WORDS; i++)
        result->words[i] = 0;
    return result->text[0] != '.';
}

static size_t make_samples(isa_target target, sample *samples) {
    unsigned short seed[3] = {target.isa, target.wave_size, 1};
    size_t count = 0;
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        isa_inst plain;
        if (isa_has_opcode(target.isa, opcode)) {
            bool spelt =
                plain_form(target, opcode, 0, &plain) && make_sample(target, &plain, &samples[count]);
            ck_assert_msg(spelt != only_in_manual(opcode), "%s", isa_opcodes[opcode].mnemonic);
        }
        for (unsigned form = 0; form < FORM_COUNT; form++) {
            if (!plain_form(target, opcode, form, &plain))
                continue;
            count += make_sample(target, &plain, &samples[count]);
            for (unsigned i = 0; i < MUTANTS_PER_FORM; i++) {
                isa_inst mutant = plain;
                mutate_form(target, seed, &mutant);
                count += make_sample(target, &mutant, &samples[count]);
            }
        }
    }
    return count;
}

/* Reads the bytes of "encoding: [0x01,0x02...]". */
static bool parse_encoding(char *line, uint32_t words[ISA_MAX_WORDS]) {
    char *at = strstr(line, "encoding: [");
    memset(words, 0, ISA_MAX_WORDS * sizeof *words);
    if (!at)
        return false;
    at = strchr(at, '[');
    for (unsigned i = 0; *at != ']' && i < 4 * ISA_MAX_WORDS; i++)
        words[i / 4] |= (uint32_t)strtoul(at + 1, &at, 16) << (i % 4 * 8);
    return true;
}

START_TEST(printed_text_assembles_to_the_same_words) {
    isa_target target = test_targets[_i];
    sample *samples = calloc(MAX_LINES, sizeof *samples);
    size_t count = make_samples(target, samples), seen = 0;
    FILE *input = tmpfile();
    for (size_t i = 0; i < count; i++)
        fprintf(input, "%s\n", samples[i].text);

    FILE *output = start_llvm(target, "-show-encoding", input, "");
    char line[LINE_BYTES];
    uint32_t words[ISA_MAX_WORDS];
    while (fgets(line, sizeof line, output))
        if (parse_encoding(line, words) && memcmp(words, samples[seen++].words, sizeof words) != 0)
            ck_abort_msg("ours: %s\nllvm-mc: %s", samples[seen - 1].text, line);
    ck_assert_int_eq(pclose(output), 0);
    ck_assert_uint_eq(seen, count);
    ck_assert_uint_gt(count, 4000);
    fclose(input);
    free(samples);
}
END_TEST

/* llvm-mc wants unused fields to be 0, so each number is tried with several sets of operands. */
static void write_probes(isa_target target, isa_encoding encoding, unsigned number, FILE *input) {
    static const uint64_t operands[] = {0,
                                        0x0000000000000100,
                                        0x0000000000004000,
                                        0x0000000000020000,
                                        0x0000000000001100,
                                        0x0000000000009f00,
                                        0x0002010000000000,
                                        0x0402010000000000,
                                        0x007d000000000000,
                                        0x007d000000010000,
                                        0xfa00000000000000,
                                        0x1c02010000004000};
    const isa_format *format = isa_format_of(target.isa, encoding);
    uint64_t number_bits = (((uint64_t)1 << format->number_width) - 1) << format->number_low;
    for (size_t i = 0; i < sizeof operands / sizeof *operands; i++) {
        uint64_t bits = format->mark | (operands[i] & ~number_bits) |
                        (((uint64_t)number << format->number_low) & number_bits);
        bits |= (uint64_t)(number >> format->number_width) << format->number_top;
        fputc('[', input);
        for (unsigned byte = 0;
             byte < (encoding == ENC_SOPK || encoding == ENC_VOP2 ? 8 : format->words * 4U); byte++)
            fprintf(input, " 0x%02x", isa_field(bits, byte * 8, 8));
        fputs("]\n", input);
    }
}

static void cut_to_mnemonic(char *line) {
    line[strcspn(line, " \n")] = '\0';
    size_t length = strlen(line);
    if (length > 4 && (strcmp(line + length - 4, "_e32") == 0 || strcmp(line + length - 4, "_e64") == 0))
        line[length - 4] = '\0';
}

START_TEST(the_table_has_every_opcode_that_llvm_disassembles) {
    isa_target target = test_targets[_i];
    FILE *input = tmpfile();
    for (isa_encoding encoding = ENC_SOP1; encoding < ENC_COUNT; encoding++) {
        const isa_format *format = isa_format_of(target.isa, encoding);
        for (unsigned number = 0; number < 1U << (format->number_width + format->number_is_split); number++)
            write_probes(target, encoding, number, input);
    }

    FILE *output = start_llvm(target, "-disassemble", input, "2>/dev/null");
    char line[LINE_BYTES];
    bool seen[OP_COUNT] = {false};
    isa_opcode opcode = OP_exp;
    while (fgets(line, sizeof line, output)) {
        char *mnemonic = line + strspn(line, "\t");
        cut_to_mnemonic(mnemonic);
        /* llvm-mc 14 also accepts this opcode of the first GCN chips, which gfx10 does not have. */
        if (mnemonic[0] == '.' || strcmp(mnemonic, "buffer_wbinvl1") == 0 ||
            strcmp(mnemonic, isa_opcodes[opcode].mnemonic) == 0)
            continue;
        opcode = isa_find_opcode(mnemonic);
        ck_assert_msg(opcode != OP_COUNT && isa_has_opcode(target.isa, opcode), "the table lacks %s",
                      mnemonic);
        seen[opcode] = true;
    }
    pclose(output);
    fclose(input);
    for (opcode = 0; opcode < OP_COUNT; opcode++)
        if (isa_has_opcode(target.isa, opcode) && !seen[opcode] && !only_in_manual(opcode))
            ck_abort_msg("the probes miss %s, so they could miss a new opcode", isa_opcodes[opcode].mnemonic);
}
END_TEST

/* llvm-mc cannot disassemble gfx700, but it says which of the names of all three ISAs that one lacks. */
START_TEST(gfx700_lacks_only_what_llvm_says) {
    FILE *input = tmpfile();
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++)
        fprintf(input, "%s\n", isa_opcodes[opcode].mnemonic);

    FILE *output = start_llvm((isa_target){WC_GFX700, 64}, "", input, "2>&1 >/dev/null");
    char line[LINE_BYTES];
    bool lacks[OP_COUNT] = {false};
    while (fgets(line, sizeof line, output))
        if (strstr(line, "error: instruction not supported") || strstr(line, "error: invalid instruction"))
            lacks[(strtoul(strchr(line, ':') + 1, NULL, 10) - 1) % OP_COUNT] = true;
    pclose(output);
    fclose(input);

    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        bool alias = opcode == OP_v_add_co_u32 || opcode == OP_v_sub_co_u32 || opcode == OP_v_subrev_co_u32;
        bool wrongly_accepted =
            isa_opcodes[opcode].flags & IMAGE_G16; /* it sets a bit that gfx700 reserves */
        if (!alias && !wrongly_accepted)
            ck_assert_msg(lacks[opcode] != isa_has_opcode(WC_GFX700, opcode), "%s",
                          isa_opcodes[opcode].mnemonic);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("isa against llvm-mc");
    TCase *tests = tcase_create("llvm-mc");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, printed_text_assembles_to_the_same_words, 0, TARGET_COUNT);
    tcase_add_loop_test(tests, the_table_has_every_opcode_that_llvm_disassembles, WC_GFX1030, WC_GFX1013 + 1);
    tcase_add_test(tests, gfx700_lacks_only_what_llvm_says);
    suite_add_tcase(suite, tests);
    return suite;
}
