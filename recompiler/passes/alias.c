#include "recompiler/passes/alias.h"

/* base + offset; a constant address has base 0. */
typedef struct address {
    ir_value base;
    uint32_t offset;
} address;

static address address_of(const ir_program *ir, const ir_inst *access) {
    const ir_inst *sum = &ir->insts[access->arg[0]];
    if (sum->op == IR_CONST)
        return (address){0, sum->imm};
    if (sum->op == IR_ADD && ir->insts[sum->arg[1]].op == IR_CONST)
        return (address){sum->arg[0], ir->insts[sum->arg[1]].imm};
    return (address){access->arg[0], 0};
}

/* Whether b overlaps a when it starts `distance` bytes after it. */
static bool overlaps(const ir_inst *a, const ir_inst *b, int64_t distance) {
    return distance < ir_ops[a->op].bytes && -distance < ir_ops[b->op].bytes;
}

alias_answer alias_by_region(const ir_inst *a, const ir_inst *b) {
    if (a->space != b->space || a->last < b->first || b->last < a->first)
        return ALIAS_NEVER;
    return ir_is_private(a->space) ? ALIAS_WITHIN_A_LANE : ALIAS_ACROSS_LANES;
}

/* Different offsets from one base prove nothing by themselves: another lane's base may make up the
 * difference. That is ruled out only where the base is known to rise by a fixed step from lane to lane. */
static bool meets_another_lane(const ir_program *ir, const ir_inst *a, const ir_inst *b, int64_t distance,
                               int32_t step) {
    if (step == 0)
        return overlaps(a, b, distance);
    if (step == IR_ANY_STEP || step % 4)
        return true;
    int64_t nearest = -distance / step;
    for (int64_t lanes_apart = nearest - 2; lanes_apart <= nearest + 2; lanes_apart++)
        if (lanes_apart && lanes_apart < ir->wave_size && -lanes_apart < ir->wave_size &&
            overlaps(a, b, distance + lanes_apart * step))
            return true;
    return false;
}

alias_answer alias_by_address(const ir_program *ir, const ir_inst *a, const ir_inst *b) {
    alias_answer at_worst = alias_by_region(a, b);
    if (at_worst == ALIAS_NEVER)
        return at_worst;
    address first = address_of(ir, a), second = address_of(ir, b);
    if (first.base != second.base)
        return at_worst;
    int64_t distance = (int32_t)(second.offset - first.offset);
    if (at_worst == ALIAS_ACROSS_LANES &&
        meets_another_lane(ir, a, b, distance, ir->insts[first.base].lane_step))
        return ALIAS_ACROSS_LANES;
    return overlaps(a, b, distance) ? ALIAS_WITHIN_A_LANE : ALIAS_NEVER;
}
