#include "harness/case/case.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

const char *const origin_kind_names[ORIGIN_COUNT] = {"hardware", "manual", "host", "model"};

const value_origin model_origin = {.kind = ORIGIN_MODEL, .source = "the CPU model"};

test_case case_blank(isa_target target) {
    return (test_case){
        .target = target, .waves = 1, .lds_bytes = CASE_DEFAULT_BYTES, .gds_bytes = CASE_DEFAULT_BYTES};
}

size_t run_row_count(const case_run *run) {
    size_t rows = 1;
    for (size_t i = 0; i < run->factor_count; i++)
        rows *= run->factors[i].count;
    return rows;
}

/* Fills one factor's columns. Each of its operands serves `period` rows in a row. */
static void fill_factor(const operand_set *set, size_t period, size_t first, size_t count, size_t stride,
                        uint32_t *row) {
    size_t index = first / period % set->count, served = first % period;
    for (size_t i = 0; i < count; i++, row += stride) {
        if (set->make)
            set->make(set->context, index, row);
        else
            for (size_t word = 0; word < set->width; word++)
                row[word] = set->words[index * set->width + word];
        if (++served == period) {
            served = 0;
            index = index + 1 == set->count ? 0 : index + 1;
        }
    }
}

void run_inputs(const case_run *run, size_t first, size_t count, uint32_t *inputs) {
    size_t stride = 0, period = run_row_count(run);
    for (size_t i = 0; i < run->factor_count; i++)
        stride += run->factors[i].width;
    for (size_t i = 0; i < run->factor_count && count; i++) {
        period /= run->factors[i].count;
        fill_factor(&run->factors[i], period, first, count, stride, inputs);
        inputs += run->factors[i].width;
    }
}

bool run_has_mode(const case_run *run, uint32_t mode) {
    for (size_t i = 0; i < run->mode_count; i++)
        if (run->modes[i] == mode)
            return true;
    return false;
}

uint32_t run_compared_bits(const case_run *run, size_t output) {
    uint32_t bits = UINT32_MAX;
    for (size_t i = 0; i < run->left_out_count; i++)
        if (run->left_out[i].output == output)
            bits &= ~run->left_out[i].bits;
    return bits;
}

uint64_t case_value_count(const test_case *test) {
    uint64_t rows = 0;
    for (size_t i = 0; i < test->run_count; i++)
        rows += (uint64_t)run_row_count(&test->runs[i]) * test->runs[i].mode_count;
    return rows * test->output_count;
}

size_t case_rows_together(const test_case *test) {
    return test->scope == SCOPE_WAVE ? (size_t)test->waves * test->target.wave_size : 1;
}

bool case_next_instruction(const test_case *test, isa_inst *inst) {
    size_t index = inst->offset / 4 + inst->words;
    if (index >= test->word_count)
        return false;
    if (isa_decode(test->target, test->words, test->word_count, index, inst)) {
        size_t words = MIN(MAX(inst->words, 1U), test->word_count - index);
        *inst = (isa_inst){.opcode = OP_COUNT, .offset = (uint32_t)index * 4, .words = (uint8_t)words};
    }
    return true;
}

static bool holds_word(const char *string, const char *word) {
    const char *found = strstr(string, word);
    const char *after = found ? found + strlen(word) : NULL;
    return after && *after != '_' && !isalnum((unsigned char)*after);
}

isa_opcode case_opcode(const test_case *test) {
    isa_opcode first = OP_COUNT;
    for (isa_inst inst = {0}; case_next_instruction(test, &inst);) {
        if (inst.opcode == OP_COUNT)
            continue;
        if (test->name && holds_word(test->name, isa_opcodes[inst.opcode].mnemonic))
            return inst.opcode;
        if (first == OP_COUNT || first == OP_s_nop || first == OP_s_waitcnt)
            first = inst.opcode;
    }
    return first;
}

void describe_instruction(const test_case *test, const isa_inst *inst, text_buffer *out) {
    if (inst->opcode == OP_COUNT) {
        for (size_t i = 0; i < inst->words; i++)
            text_format(out, "%s0x%08x", i ? ", " : ".long ", test->words[inst->offset / 4 + i]);
        return;
    }
    char line[ISA_MAX_TEXT];
    isa_print(test->target, inst, line, sizeof line);
    text_append(out, line, strlen(line));
}

void case_describe_code(const test_case *test, const char *separator, text_buffer *out) {
    for (size_t i = 0; i < test->code_lines; i++)
        text_format(out, "%s%s", i ? separator : "", test->code[i]);
    for (isa_inst inst = {0}; !test->code_lines && case_next_instruction(test, &inst);) {
        text_format(out, "%s", inst.offset ? separator : "");
        describe_instruction(test, &inst, out);
    }
}

static bool names_place(const isa_operand *operand, case_place place) {
    return operand->type != TYPE_NONE && (place.kind == PLACE_VGPR || place.kind == PLACE_SCALAR) &&
           operand->code == (place.kind == PLACE_VGPR ? REG_V0 : 0) + place.index;
}

/* A word in memory is taken to have the type of the float atomic that works on it, if there is one. */
static isa_type type_of_use(const isa_inst *inst, case_place place, bool written) {
    if (!is_register(place.kind)) {
        isa_type data = inst->src[1].type;
        bool aligned = data != TYPE_F64 || place.index % 8 == 0;
        return inst->encoding >= ENC_DS && isa_is_float(data) && aligned ? data : TYPE_NONE;
    }
    const isa_operand *operands = written ? &inst->dst : inst->src;
    for (size_t i = 0; i < (written ? 1 : 4); i++) {
        if (!names_place(&operands[i], place))
            continue;
        bool elsewhere =
            operands[i].select != SEL_DWORD || (operands[i].op_sel && isa_is_16_bit(operands[i].type));
        return elsewhere ? TYPE_B32 : operands[i].type;
    }
    return TYPE_NONE;
}

/* An input takes its type from the first read, and an output from the last write. */
static isa_type place_type(const test_case *test, const case_place *places, size_t count, size_t index,
                           bool written) {
    isa_type type = TYPE_NONE;
    for (isa_inst inst = {0}; case_next_instruction(test, &inst);) {
        isa_type use = type_of_use(&inst, places[index], written);
        if (use != TYPE_NONE && (written || type == TYPE_NONE))
            type = use;
    }
    bool has_high_half =
        index + 1 < count && find_place(&places[index + 1], 1, place_after(places[index], 1)) == 0;
    return type == TYPE_NONE || type > TYPE_F64 || (type >= TYPE_B64 && !has_high_half) ? TYPE_B32 : type;
}

isa_type case_input_type(const test_case *test, size_t input) {
    return place_type(test, test->inputs, test->input_count, input, false);
}

isa_type case_output_type(const test_case *test, size_t output) {
    return place_type(test, test->outputs, test->output_count, output, true);
}
