#include "harness/case/traits.h"

#include "harness/support/memory.h"

#include <xxhash.h>

/* How the scalar registers are used. Rows can share a wave only if none is both a mask and a number. */
typedef struct scalar_uses {
    isa_registers masks, numbers;
    bool sees_wave; /* other lanes, the lane's number, or whether a whole mask is zero */
    bool wave_wide; /* state or memory that all lanes share */
} scalar_uses;

static bool overlap(const isa_registers *first, const isa_registers *second) {
    uint64_t both = 0;
    for (size_t i = 0; i < COUNT_OF(first->bits); i++)
        both |= first->bits[i] & second->bits[i];
    return both != 0;
}

static void note_operand(const isa_operand *operand, bool relative, case_traits *traits, scalar_uses *uses) {
    if (operand->type == TYPE_NONE)
        return;
    bool scalar = operand->code < REG_ZERO && operand->code != REG_NULL;
    if (relative && (scalar || operand->code >= REG_V0))
        add_registers(&traits->named, operand->code, operand->dwords);
    if (scalar)
        add_registers(operand->type == TYPE_MASK ? &uses->masks : &uses->numbers, operand->code,
                      operand->dwords);
    uses->sees_wave |= operand->code == REG_VCCZ || operand->code == REG_EXECZ;
}

static bool keeps_lanes_apart(const isa_inst *inst) {
    switch (inst->opcode) {
    case OP_s_nop:
    case OP_s_waitcnt:
    case OP_s_round_mode:
    case OP_s_denorm_mode:
    case OP_s_setreg_imm32_b32: return true;
    default: return inst->encoding >= ENC_VOP1 && inst->encoding <= ENC_VOP3P;
    }
}

static bool stays_in_its_body(const test_case *test, const isa_inst *inst) {
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    if ((flags & (IS_JUMP | ENDS_PROGRAM)) || inst->opcode == OP_s_getpc_b64 || inst->opcode == OP_s_call_b64)
        return false;
    size_t next = inst->offset / 4 + inst->words;
    return !(flags & IS_BRANCH) ||
           (inst->immediate >= 0 && next + (size_t)inst->immediate <= test->word_count);
}

static void note_memory(const isa_inst *inst, case_traits *traits) {
    if (inst->encoding < ENC_DS)
        return;
    bool is_ds = isa_opcodes[inst->opcode].family == FAMILY_LDS;
    traits->uses_gds |= is_ds && inst->memory.gds;
    traits->uses_lds |= (is_ds && !inst->memory.gds) || inst->encoding == ENC_FLAT || inst->memory.lds;
}

static void note_instruction(const test_case *test, const isa_inst *inst, case_traits *traits,
                             scalar_uses *uses) {
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    bool relative = flags & (RELATIVE_SRC | RELATIVE_DST), vector = inst->encoding >= ENC_VOP1;
    isa_add_reads(test->target, inst, &traits->observed);
    if (!relative) {
        isa_add_reads(test->target, inst, &traits->named);
        isa_add_writes(test->target, inst, &traits->named);
    }
    traits->relative_vgprs |= relative && vector;
    traits->relative_sgprs |= relative && !vector;
    note_operand(&inst->dst, relative, traits, uses);
    note_operand(&inst->sdst, relative, traits, uses);
    for (size_t i = 0; i < COUNT_OF(inst->src); i++)
        note_operand(&inst->src[i], relative, traits, uses);
    if (flags & READS_VCC)
        add_registers(&uses->masks, REG_VCC_LO, test->target.wave_size / 32);
    bool dpp = vector && inst->encoding <= ENC_VOP3P && inst->alu.extension >= EXT_DPP16;
    uses->sees_wave |=
        dpp || (flags & (CROSSES_LANES | IS_BRANCH)) || (!vector && (flags & (READS_EXEC | WRITES_EXEC)));
    uses->wave_wide |= relative || !keeps_lanes_apart(inst);
    traits->may_be_packed &= !relative && stays_in_its_body(test, inst);
    note_memory(inst, traits);
}

static void note_place(const test_case *test, case_place place, case_traits *traits, scalar_uses *uses) {
    add_place_registers(test->target, place, &traits->named);
    if (place.kind == PLACE_LANE_BIT)
        add_place_registers(test->target, place, &uses->masks);
    else if (place.kind == PLACE_SCALAR)
        add_place_registers(test->target, place, &uses->numbers);
    uses->wave_wide |= place.kind != PLACE_VGPR && place.kind != PLACE_LANE_BIT;
    traits->uses_lds |= place.kind == PLACE_LDS;
    traits->uses_gds |= place.kind == PLACE_GDS;
}

case_traits traits_of(const test_case *test) {
    case_traits traits = {.may_be_packed = true};
    scalar_uses uses = {.wave_wide = test->memory_bytes > 0};
    add_registers(&uses.masks, REG_EXEC_LO, test->target.wave_size / 32);
    for (isa_inst inst = {0}; case_next_instruction(test, &inst);) {
        if (inst.opcode != OP_COUNT) {
            note_instruction(test, &inst, &traits, &uses);
        } else {
            uses.sees_wave = true;
            traits.may_be_packed = false;
        }
    }
    for (size_t i = 0; i < test->input_count; i++)
        note_place(test, test->inputs[i], &traits, &uses);
    for (size_t i = 0; i < test->output_count; i++) {
        note_place(test, test->outputs[i], &traits, &uses);
        add_place_registers(test->target, test->outputs[i], &traits.observed);
    }
    for (size_t i = 0; i < descriptor_count_of(test); i++)
        add_registers(&traits.named, descriptor_of(test, i).sgpr, descriptor_of(test, i).word_count);

    bool lanes_apart = test->scope == SCOPE_ROW && !uses.sees_wave && !overlap(&uses.masks, &uses.numbers);
    traits.rows_share_waves = lanes_apart && !uses.wave_wide;
    traits.ignores_wave_size = lanes_apart;
    return traits;
}

static bool is_in_descriptor(const test_case *test, uint32_t sgpr) {
    for (size_t i = 0; i < descriptor_count_of(test); i++)
        if (sgpr - descriptor_of(test, i).sgpr < descriptor_of(test, i).word_count)
            return true;
    return false;
}

/* With these left alone by all its cases, a pack always has room for the wrapper. */
static bool names_high_registers(const case_traits *traits) {
    enum { FIRST_SGPR = 88, END_SGPR = 104, FIRST_VGPR = 248 };
    isa_registers high = {0};
    add_registers(&high, FIRST_SGPR, END_SGPR - FIRST_SGPR);
    add_registers(&high, REG_V0 + FIRST_VGPR, REG_COUNT - REG_V0 - FIRST_VGPR);
    return overlap(&traits->named, &high);
}

uint64_t pack_key(const test_case *test) {
    enum { MOST_WORDS = 256, MOST_PLACES = 32 };
    case_traits traits = traits_of(test);
    if (!traits.may_be_packed || names_high_registers(&traits) || traits.uses_gds || test->waves > 1 ||
        test->scratch_bytes || test->vgprs || test->word_count > MOST_WORDS ||
        test->input_count + test->output_count > MOST_PLACES)
        return 0;
    /* A pack loads the inputs of all its cases, and gives 0 to those that a row's own case lacks. Its cases
     * must agree on the inputs for which that is not the same as leaving them out. */
    isa_registers inputs[2] = {0};
    for (size_t i = 0; i < test->input_count; i++) {
        case_place place = test->inputs[i];
        bool preset =
            place.kind == PLACE_SCALAR &&
            (place.index == REG_EXEC_LO || place.index == REG_EXEC_HI || is_in_descriptor(test, place.index));
        if (preset || place.kind == PLACE_LANE_BIT)
            add_place_registers(test->target, place, &inputs[preset]);
    }
    uint32_t shape[] = {test->target.wave_size, test->scope == SCOPE_WAVE || traits.rows_share_waves,
                        test->scope, traits.uses_lds ? test->lds_bytes + 1 : 0, test->memory_bytes};
    uint64_t key = XXH3_64bits_withSeed(inputs, sizeof inputs, XXH3_64bits(shape, sizeof shape));
    return XXH3_64bits_withSeed(test->descriptors, test->descriptor_count * sizeof *test->descriptors, key) |
           1;
}

uint32_t raw_buffer_flags(wc_isa isa) {
    /* XYZW and 32-bit float; on gfx10 also the range check on bytes, and the bit that must be set. */
    return isa == WC_GFX700 ? 0x00027fac : 0x31016fac;
}

size_t descriptor_count_of(const test_case *test) {
    return test->memory_bytes ? 1 + test->descriptor_count : 0;
}

case_descriptor descriptor_of(const test_case *test, size_t index) {
    if (index > 0)
        return test->descriptors[index - 1];
    return (case_descriptor){.word_count = 4,
                             .words = {0, 0, test->memory_bytes, raw_buffer_flags(test->target.isa)}};
}
