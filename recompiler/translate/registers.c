#include "recompiler/translate/registers.h"

void registers_init(register_file *file, ir_program *ir) {
    file->ir = ir;
    ir_value zero = ir_const(ir, 0);
    for (unsigned code = 0; code < REG_COUNT; code++)
        file->values[code] = zero;
    file->values[REG_SCC] = IR_FALSE;
}

void registers_set(register_file *file, unsigned code, ir_value value) {
    if (file->open_branches && file->values[code] != value) {
        if (file->log_count == file->log_capacity)
            file->log = arena_grow(file->ir->pool, file->log, &file->log_capacity, file->log_count + 64,
                                   sizeof *file->log);
        file->log[file->log_count++] = (register_change){code, file->values[code]};
    }
    file->values[code] = value;
}

unsigned registers_next(const isa_registers *set, unsigned code) {
    for (; code < REG_COUNT; code = (code | 63) + 1)
        if (set->bits[code / 64] >> (code % 64))
            return code + (unsigned)__builtin_ctzll(set->bits[code / 64] >> (code % 64));
    return REG_COUNT;
}

unsigned registers_count(const isa_registers *set) {
    unsigned count = 0;
    for (unsigned i = 0; i < REG_COUNT / 64; i++)
        count += (unsigned)__builtin_popcountll(set->bits[i]);
    return count;
}

register_branch registers_if(register_file *file, ir_value condition) {
    ir_op1(file->ir, IR_IF, condition);
    file->open_branches++;
    return (register_branch){.log_start = file->log_count};
}

/* Takes back an arm's changes. For each register in `changed`, `left` gets what the arm left in it. */
static void undo_arm(register_file *file, uint32_t log_start, isa_registers *changed,
                     ir_value left[REG_COUNT]) {
    while (file->log_count > log_start) {
        register_change change = file->log[--file->log_count];
        if (!isa_has_register(changed, change.code))
            left[change.code] = file->values[change.code];
        registers_add(changed, change.code);
        file->values[change.code] = change.value;
    }
}

void registers_else(register_file *file, register_branch *branch) {
    branch->first_arm =
        arena_take(file->ir->pool, file->log_count - branch->log_start, sizeof *branch->first_arm);
    isa_registers changed = {0};
    ir_value left[REG_COUNT];
    undo_arm(file, branch->log_start, &changed, left);
    for (unsigned code = 0; (code = registers_next(&changed, code)) < REG_COUNT; code++)
        branch->first_arm[branch->first_arm_count++] = (register_change){code, left[code]};
    ir_op0(file->ir, IR_ELSE, 0);
}

static ir_value phi_of(ir_program *ir, ir_value first, ir_value second) {
    ir_inst phi = {.op = IR_PHI, .type = ir_type_of(ir, first), .arg_count = 2, .arg = {first, second}};
    return first == second ? first : ir_append(ir, &phi);
}

/* Where both arms leave a mask in a register, their booleans merge instead, so that it stays a ballot. The
 * ballots wait until all the phis are made. */
typedef struct merged_masks {
    struct merged_mask {
        unsigned code, half;
        ir_value first, second, bit;
    } masks[REG_ZERO];
    unsigned count;
} merged_masks;

static void merge(register_file *file, merged_masks *merged, unsigned code, ir_value first, ir_value second) {
    struct merged_mask mask = {.code = code};
    int halves[2];
    mask.first = ir_bit_behind(file->ir, first, &halves[0]);
    mask.second = ir_bit_behind(file->ir, second, &halves[1]);
    bool same_half = halves[0] < 0 || halves[1] < 0 ? halves[0] != halves[1] : halves[0] == halves[1];
    if (code >= REG_ZERO || first == second || !mask.first || !mask.second || !same_half) {
        registers_set(file, code, phi_of(file->ir, first, second));
        return;
    }
    mask.half = (unsigned)(halves[0] < 0 ? halves[1] : halves[0]);
    const struct merged_mask *before = merged->count ? &merged->masks[merged->count - 1] : NULL;
    bool other_half = before && before->first == mask.first && before->second == mask.second;
    mask.bit = other_half ? before->bit : phi_of(file->ir, mask.first, mask.second);
    merged->masks[merged->count++] = mask;
}

static void finish_masks(register_file *file, const merged_masks *merged) {
    ir_value ballot = 0;
    for (unsigned i = 0; i < merged->count; i++) {
        const struct merged_mask *mask = &merged->masks[i];
        if (i == 0 || mask->bit != mask[-1].bit)
            ballot = ir_op1(file->ir, IR_BALLOT, mask->bit);
        registers_set(file, mask->code, ir_extract(file->ir, ballot, mask->half));
    }
}

void registers_end_if(register_file *file, const register_branch *branch) {
    isa_registers in_second = {0}, in_first = {0};
    ir_value second[REG_COUNT];
    undo_arm(file, branch->log_start, &in_second, second);
    ir_op0(file->ir, IR_END_IF, 0);
    file->open_branches--;

    merged_masks merged;
    merged.count = 0;
    for (uint32_t i = 0; i < branch->first_arm_count; i++) {
        unsigned code = branch->first_arm[i].code;
        registers_add(&in_first, code);
        merge(file, &merged, code, branch->first_arm[i].value,
              isa_has_register(&in_second, code) ? second[code] : file->values[code]);
    }
    for (unsigned code = 0; (code = registers_next(&in_second, code)) < REG_COUNT; code++)
        if (!isa_has_register(&in_first, code))
            merge(file, &merged, code, file->values[code], second[code]);
    finish_masks(file, &merged);
}

ir_value registers_loop(register_file *file, const isa_registers *written) {
    ir_value loop = ir_op0(file->ir, IR_LOOP, 0);
    for (unsigned code = 0; (code = registers_next(written, code)) < REG_COUNT; code++)
        registers_set(file, code, ir_loop_phi(file->ir, file->values[code], code < REG_V0));
    return loop;
}

void registers_end_loop(register_file *file, ir_value loop, const isa_registers *written, ir_value again) {
    ir_value phi = loop + 1;
    for (unsigned code = 0; (code = registers_next(written, code)) < REG_COUNT; code++)
        ir_carry(file->ir, phi++, file->values[code]);
    ir_op1(file->ir, IR_END_LOOP, again);
}
