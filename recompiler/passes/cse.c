/* Common subexpressions, loads among them. One walk does it: control flow is structured, so an earlier value
 * can be reused exactly while the arm that defines it is open. */
#include <string.h>

#include "recompiler/passes/alias.h"
#include "recompiler/passes/passes.h"

/* Every store is checked against each remembered load, so the limit keeps the pass linear. */
enum { MAX_LOADS = 32 };

typedef struct cse {
    ir_program *ir;
    ir_value *replacement; /* for each value: itself, or the earlier one that it equals */
    uint32_t *arm_of;      /* for each value, the IF or ELSE that it stands under */
    ir_value arm;
    ir_value *table;
    uint32_t table_mask;
    ir_value loads[MAX_LOADS];
    uint32_t load_count;
} cse;

/* An arm that has ended has no replacement. */
static bool in_reach(const cse *pass, ir_value value) {
    return pass->arm_of[value] == 0 || pass->replacement[pass->arm_of[value]] != 0;
}

static bool same(const ir_inst *a, const ir_inst *b) {
    return a->op == b->op && a->imm == b->imm && a->space == b->space &&
           !memcmp(a->arg, b->arg, sizeof a->arg);
}

static ir_value find_or_add_pure(cse *pass, ir_value value) {
    const ir_inst *inst = &pass->ir->insts[value];
    uint64_t hash = (uint64_t)inst->imm << 8 | inst->op;
    for (unsigned i = 0; i < inst->arg_count; i++)
        hash = hash * 0x100000001b3ULL + inst->arg[i];
    for (uint32_t slot = (uint32_t)((hash * 0x9e3779b97f4a7c15ULL) >> 32);; slot++) {
        ir_value *entry = &pass->table[slot & pass->table_mask];
        if (*entry && !same(&pass->ir->insts[*entry], inst))
            continue;
        if (!*entry || !in_reach(pass, *entry))
            *entry = value;
        return *entry;
    }
}

static ir_value find_or_add_load(cse *pass, ir_value value) {
    for (uint32_t i = 0; i < pass->load_count; i++)
        if (same(&pass->ir->insts[pass->loads[i]], &pass->ir->insts[value]) && in_reach(pass, pass->loads[i]))
            return pass->loads[i];
    if (pass->load_count == MAX_LOADS)
        memmove(pass->loads, pass->loads + 1, --pass->load_count * sizeof *pass->loads);
    return pass->loads[pass->load_count++] = value;
}

static void forget_loads(cse *pass, const ir_inst *inst) {
    if (ir_effects(inst) & IR_FORGETS)
        pass->load_count = 0;
    if (!(ir_effects(inst) & IR_WRITES))
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pass->load_count; i++)
        if (alias_by_address(pass->ir, &pass->ir->insts[pass->loads[i]], inst) == ALIAS_NEVER)
            pass->loads[kept++] = pass->loads[i];
    pass->load_count = kept;
}

/* On its second trip, the top of a loop comes after everything in it. */
static void forget_round_loop(cse *pass, const ir_inst *loop) {
    unsigned depth = 1;
    for (const ir_inst *inst = loop + 1; depth && pass->load_count; inst++) {
        depth += (inst->op == IR_LOOP) - (inst->op == IR_END_LOOP);
        forget_loads(pass, inst);
    }
}

static void follow_arms(cse *pass, ir_value value, unsigned effects) {
    if (effects & IR_CLOSES) {
        pass->replacement[pass->arm] = 0;
        pass->arm = pass->arm_of[pass->arm];
    }
    pass->arm_of[value] = pass->arm;
    if (effects & IR_OPENS)
        pass->arm = value;
}

static ir_value visit(cse *pass, ir_value value) {
    ir_inst *inst = &pass->ir->insts[value];
    unsigned effects = ir_effects(inst);
    follow_arms(pass, value, effects);
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (inst->arg[i] < value)
            inst->arg[i] = pass->replacement[inst->arg[i]];

    if (!(effects & (IR_UPDATES | IR_KEEP | IR_MERGES | IR_UNSCOPED)))
        return find_or_add_pure(pass, value);
    if ((effects & IR_UPDATES) == IR_READS)
        return find_or_add_load(pass, value);
    if (inst->op == IR_LOOP)
        forget_round_loop(pass, inst);
    forget_loads(pass, inst);
    return value;
}

void pass_cse(ir_program *ir) {
    cse pass = {.ir = ir,
                .replacement = arena_take(ir->pool, ir->count, sizeof *pass.replacement),
                .arm_of = arena_take(ir->pool, ir->count, sizeof *pass.arm_of),
                .table_mask = ~0U >> __builtin_clz(ir->count + ir->count / 2)};
    pass.table = arena_take_zeroed(ir->pool, (size_t)pass.table_mask + 1, sizeof *pass.table);
    pass.replacement[0] = 0;
    for (ir_value value = 1; value < ir->count; value++) {
        pass.replacement[value] = visit(&pass, value);
        if (pass.replacement[value] != value)
            ir->insts[value] = (ir_inst){.op = IR_NOP};
    }
    /* Only these operands lie ahead of their users. */
    for (ir_inst *inst = ir->insts; inst < ir->insts + ir->count; inst++)
        if (inst->op == IR_LOOP_PHI)
            inst->arg[1] = pass.replacement[inst->arg[1]];
}
