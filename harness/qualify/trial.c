#include "harness/qualify/trial.h"

#include <stdio.h>

#include "harness/program/builder.h"
#include "harness/qualify/operands.h"
#include "harness/suite/edge.h"

enum { FIRST_RESULT = 8, PLAIN_ROWS = 1 << 15, VARIED_ROWS = 1 << 12, MOST_OPCODES = 4 };

const wc_lowering trial_order[WC_LOWERING_COUNT] = {
    WC_LOWERING_FLOAT_CONTROLS,
    WC_LOWERING_GUARDED_ADD_MUL,
    WC_LOWERING_GUARDED_FMA,
    WC_LOWERING_GUARDED_MIN_MAX,
    WC_LOWERING_GUARDED_F64,
    WC_LOWERING_ADD_MUL,
    WC_LOWERING_FMA,
    WC_LOWERING_MIN_MAX,
    WC_LOWERING_F64,
    WC_LOWERING_F16,
    WC_LOWERING_COMPARE,
    WC_LOWERING_FROM_INTEGER,
    WC_LOWERING_TO_INTEGER,
    WC_LOWERING_PACK_HALF,
    WC_LOWERING_PACK_HALF_RTZ,
    WC_LOWERING_UNPACK_HALF,
    WC_LOWERING_INT64_ATOMICS,
};

/* Opcode 0 is a scalar one, and ends a list. */
static const isa_opcode opcodes[WC_LOWERING_COUNT][MOST_OPCODES + 1] = {
    [WC_LOWERING_FLOAT_CONTROLS] = {OP_v_add_f32, OP_v_sub_f32, OP_v_mul_f32},
    [WC_LOWERING_MIN_MAX] = {OP_v_min_f32, OP_v_max_f32, OP_v_min3_f32, OP_v_max3_f32},
    [WC_LOWERING_ADD_MUL] = {OP_v_add_f32, OP_v_sub_f32, OP_v_mul_f32},
    [WC_LOWERING_FMA] = {OP_v_fma_f32},
    [WC_LOWERING_COMPARE] = {OP_v_cmp_lt_f32, OP_v_cmp_eq_f32, OP_v_cmp_nle_f32},
    [WC_LOWERING_FROM_INTEGER] = {OP_v_cvt_f32_i32, OP_v_cvt_f32_u32},
    [WC_LOWERING_TO_INTEGER] = {OP_v_cvt_i32_f32, OP_v_cvt_u32_f32},
    [WC_LOWERING_PACK_HALF] = {OP_v_cvt_f16_f32},
    [WC_LOWERING_PACK_HALF_RTZ] = {OP_v_cvt_pkrtz_f16_f32},
    [WC_LOWERING_UNPACK_HALF] = {OP_v_cvt_f32_f16},
    [WC_LOWERING_F16] = {OP_v_add_f16, OP_v_mul_f16, OP_v_fma_f16},
    [WC_LOWERING_F64] = {OP_v_add_f64, OP_v_mul_f64, OP_v_fma_f64},
    [WC_LOWERING_INT64_ATOMICS] = {OP_buffer_atomic_add_x2, OP_buffer_atomic_umax_x2,
                                   OP_buffer_atomic_smin_x2},
    [WC_LOWERING_GUARDED_MIN_MAX] = {OP_v_min_f32, OP_v_max_f32, OP_v_min3_f32, OP_v_max3_f32},
    [WC_LOWERING_GUARDED_ADD_MUL] = {OP_v_add_f32, OP_v_sub_f32, OP_v_mul_f32},
    [WC_LOWERING_GUARDED_FMA] = {OP_v_fma_f32},
    [WC_LOWERING_GUARDED_F64] = {OP_v_add_f64, OP_v_mul_f64, OP_v_fma_f64},
};

typedef struct trial_builder {
    lowering_trial *trial;
    code_builder code;
    case_place *outputs;
} trial_builder;

static unsigned dwords_of(isa_type type) {
    return edge_bits(type) == 64 ? 2 : 1;
}

static void add_outputs(trial_builder *b, case_place first, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        b->trial->made_at[b->trial->test.output_count] = (uint16_t)b->code.count;
        b->outputs[b->trial->test.output_count++] = place_after(first, i);
    }
}

/* Each instruction gets a destination of its own, which is returned. */
static code_operand add_instruction(trial_builder *b, isa_opcode opcode, const code_operand sources[3]) {
    const isa_opcode_info *info = &isa_opcodes[opcode];
    uint32_t number = FIRST_RESULT + (uint32_t)b->trial->test.output_count;
    bool compares = info->dst == TYPE_NONE;
    add_outputs(b, (case_place){PLACE_VGPR, number}, compares ? 1 : dwords_of(info->dst));
    code_operand dst = vgpr(number), mask = reg(REG_VCC_LO);
    emit3(&b->code, opcode, compares ? mask : dst, sources[0], info->src[1] ? sources[1] : IMPLIED,
          info->src[2] ? sources[2] : IMPLIED);
    if (compares)
        emit3(&b->code, OP_v_cndmask_b32, dst, constant(0), constant(1), mask);
    return dst;
}

static code_operand landmark_operand(isa_type type, unsigned index) {
    enum { REG_ONE = REG_HALF + 2, REG_MINUS_ONE };
    if (index == LANDMARK_ONE || index == LANDMARK_MINUS_ONE)
        return reg(index == LANDMARK_ONE ? REG_ONE : REG_MINUS_ONE);
    return constant((uint32_t)(landmark(type, index) >> (type == TYPE_F64 ? 32 : 0)));
}

static void add_variations(trial_builder *b, isa_opcode opcode, const code_operand in[3]) {
    isa_type type = b->trial->type;
    bool has_several = isa_opcodes[opcode].src[1] != TYPE_NONE;
    for (unsigned i = 0; i < CONSTANT_LANDMARKS; i++) {
        code_operand k = landmark_operand(type, i);
        add_instruction(b, opcode, (code_operand[]){k, k, k});
        if (!has_several)
            continue;
        add_instruction(b, opcode, (code_operand[]){k, in[1], in[2]});
        add_instruction(b, opcode, (code_operand[]){in[0], isa_opcodes[opcode].src[2] ? in[1] : k, k});
    }
    add_instruction(b, opcode, (code_operand[]){in[0], in[0], in[0]});
    if (!isa_is_float(type))
        return;
    isa_opcode multiply = type == TYPE_F16 ? OP_v_mul_f16 : type == TYPE_F32 ? OP_v_mul_f32 : OP_v_mul_f64;
    add_instruction(b, opcode, (code_operand[]){add_instruction(b, multiply, in), in[2], in[0]});
}

/* All the lanes of a wave contend for one place, in operations whose order does not matter. */
static void add_atomic(trial_builder *b, isa_opcode opcode) {
    test_case *test = &b->trial->test;
    test->scope = SCOPE_WAVE;
    test->memory_bytes = CASE_DEFAULT_BYTES;
    isa_inst inst = isa_blank(test->target, opcode);
    inst.immediate = (int32_t)(4 * test->output_count);
    set_operand(&inst, &inst.src[1], vgpr(0));
    set_operand(&inst, &inst.src[2], reg(REG_S0));
    set_operand(&inst, &inst.src[3], constant(0));
    add_outputs(b, (case_place){PLACE_MEMORY, (uint32_t)inst.immediate}, 2);
    emit(&b->code, &inst);
}

static void add_code(trial_builder *b, wc_lowering lowering, trial_stage stage) {
    unsigned step = dwords_of(b->trial->type);
    const code_operand inputs[] = {vgpr(0), vgpr(step), vgpr(2 * step)};
    for (const isa_opcode *opcode = opcodes[lowering]; *opcode; opcode++) {
        if (lowering == WC_LOWERING_INT64_ATOMICS)
            add_atomic(b, *opcode);
        else if (stage == TRIAL_PLAIN)
            add_instruction(b, *opcode, inputs);
        else
            add_variations(b, *opcode, inputs);
    }
}

const lowering_trial *trial_build(wc_lowering lowering, trial_stage stage, memory_pool *pool) {
    static const case_place inputs[] = {{PLACE_VGPR, 0}, {PLACE_VGPR, 1}, {PLACE_VGPR, 2},
                                        {PLACE_VGPR, 3}, {PLACE_VGPR, 4}, {PLACE_VGPR, 5}};
    bool atomic = lowering == WC_LOWERING_INT64_ATOMICS;
    if (atomic && stage != TRIAL_PLAIN)
        return NULL;

    isa_target target = {WC_GFX1030, 32};
    lowering_trial *trial = pool_allocate(pool, 1, sizeof *trial);
    trial->type = atomic ? TYPE_U64 : isa_opcodes[opcodes[lowering][0]].src[0];
    operand_set rows =
        trial_operands(trial->type, stage == TRIAL_PLAIN && !atomic ? PLAIN_ROWS : VARIED_ROWS, pool);
    trial->run = (case_run){.factors = pool_copy(pool, &rows, 1, sizeof rows), .factor_count = 1};
    trial->test = case_blank(target);

    trial_builder b = {trial, {.target = target}, pool_allocate(pool, TRIAL_MAX_OUTPUTS, sizeof *b.outputs)};
    add_code(&b, lowering, stage);
    test_case *test = &trial->test;
    test->name = wc_lowering_name(lowering);
    test->words = pool_adopt(pool, b.code.words);
    test->word_count = b.code.count;
    test->inputs = inputs;
    test->input_count = rows.width;
    test->outputs = b.outputs;
    test->runs = &trial->run;
    test->run_count = 1;
    return trial;
}

/* The operands from v0 up to the last that the instruction reads, itself or through a product. */
static void take_inputs(const lowering_trial *trial, const isa_inst *inst, uint32_t row,
                        counterexample *example) {
    uint32_t words[6];
    run_inputs(&trial->run, row, 1, words);
    unsigned step = dwords_of(trial->type);
    for (unsigned i = 0; i < 3; i++) {
        example->inputs[i] = step == 2 ? words[2 * (size_t)i] | (uint64_t)words[2 * i + 1] << 32 : words[i];
        for (unsigned j = 0; j < 3; j++)
            if (inst->src[j].type != TYPE_NONE && inst->src[j].code >= REG_V0 + i * step)
                example->input_count = i + 1;
    }
    example->input_digits = edge_bits(trial->type) / 4;
}

counterexample trial_counterexample(const lowering_trial *trial, uint32_t mode, const case_result *result) {
    const test_case *test = &trial->test;
    const value_mismatch *wrong = result->mismatch_count ? &result->mismatches[0] : NULL;
    counterexample example = {.mode = mode};
    isa_inst inst;
    isa_decode(test->target, test->words, test->word_count, wrong ? trial->made_at[wrong->output] : 0, &inst);
    isa_print(test->target, &inst, example.instruction, sizeof example.instruction);
    if (!wrong) {
        snprintf(example.message, sizeof example.message, "%s: %.200s", verdict_names[result->verdict],
                 result->verdict == VERDICT_PASS ? "but the lowering was not used" : result->message);
        return example;
    }
    take_inputs(trial, &inst, wrong->row, &example);
    example.expected = wrong->expected;
    example.actual = wrong->actual;
    example.output_digits = (edge_bits(wrong->type) + 3) / 4;
    return example;
}
