/* Checks types against the table of operations, that control flow nests, and that each use is dominated. */
#include <string.h>

#include "recompiler/ir/ir.h"

typedef struct validator {
    const ir_program *ir;
    ir_value *opener; /* for each value, the IF or ELSE whose arm defines it; 0 at the top */
    bool *closed;     /* for each IF and ELSE, whether its arm has ended */
    ir_value *nest;   /* the open IFs, ELSEs and LOOPs */
    uint32_t depth;
    ir_value arm;      /* the innermost open arm */
    ir_value ended[2]; /* the arms of the branch that has just ended, while phis may follow */
    bool at_loop_head;
} validator;

static bool usable(const validator *v, ir_value value, ir_value user) {
    const ir_inst *inst = &v->ir->insts[value];
    return (ir_effects(inst) & IR_UNSCOPED) || (value < user && !v->closed[v->opener[value]]);
}

/* Spells out a signature that a runtime function completes. An update passes the first parameter itself. */
static const char *full_signature(const ir_inst *inst, char *text, size_t size) {
    const char *own = ir_ops[inst->op].signature;
    if (!(ir_effects(inst) & IR_CALLS))
        return own;
    if (inst->op == IR_CALL)
        return runtime_functions[inst->imm].signature;
    snprintf(text, size, "%.*s%s", (int)strlen(own) - 1, own, runtime_functions[inst->imm].signature + 3);
    return text;
}

static bool fits(char letter, ir_type type, const ir_inst *inst) {
    if (letter == 'x')
        return type == inst->type && type != IR_VOID;
    if (letter == 'v')
        return type == IR_U128 ? inst->imm < 4 : type == IR_U64 && inst->imm < 2;
    return type < IR_TYPE_COUNT && type == ir_type_of_letter(letter);
}

static const char *check_types(const validator *v, const ir_inst *inst) {
    char text[32];
    const char *signature = full_signature(inst, text, sizeof text);
    if (!fits(signature[0], inst->type, inst))
        return "the result has the wrong type";
    if (strlen(signature + 2) != inst->arg_count)
        return "the number of operands is wrong";
    for (unsigned i = 0; i < inst->arg_count; i++) {
        if (inst->arg[i] >= v->ir->count)
            return "an operand does not exist";
        if (!fits(signature[2 + i], v->ir->insts[inst->arg[i]].type, inst))
            return "an operand has the wrong type";
    }
    return NULL;
}

static const char *check_uses(const validator *v, ir_value value) {
    const ir_inst *inst = &v->ir->insts[value];
    if (inst->op == IR_PHI && !v->ended[0])
        return "a phi must follow the end of a branch";
    if (inst->op == IR_LOOP_PHI && !v->at_loop_head)
        return "a loop's phi must follow its start";
    /* What a loop's phi takes from the trip before is checked at the loop's end. */
    for (unsigned i = 0; i < (inst->op == IR_LOOP_PHI ? 1U : inst->arg_count); i++) {
        bool from_its_arm =
            inst->op == IR_PHI && inst->arg[i] < value && v->opener[inst->arg[i]] == v->ended[i];
        if (!from_its_arm && !usable(v, inst->arg[i], value))
            return "an operand is not defined on every path to here";
    }
    return NULL;
}

static const char *check_carried_values(const validator *v, ir_value loop, ir_value end) {
    for (const ir_inst *phi = &v->ir->insts[loop + 1]; phi->op == IR_LOOP_PHI || phi->op == IR_NOP; phi++)
        if (phi->op == IR_LOOP_PHI && !usable(v, phi->arg[1], end))
            return "a value for the next trip is not defined on every path to here";
    return NULL;
}

static const char *follow_nesting(validator *v, ir_value value) {
    ir_op op = v->ir->insts[value].op;
    if (op != IR_NOP && op != IR_CONST && !(ir_ops[op].effects & IR_MERGES)) {
        v->ended[0] = v->ended[1] = 0;
        v->at_loop_head = op == IR_LOOP;
    }
    ir_op must_be_in = op == IR_ELSE       ? IR_IF
                       : op == IR_END_IF   ? IR_ELSE
                       : op == IR_END_LOOP ? IR_LOOP
                                           : IR_NOP;
    ir_value ending = must_be_in && v->depth ? v->nest[--v->depth] : 0;
    if (v->ir->insts[ending].op != must_be_in)
        return "control flow does not nest";
    if (op == IR_END_LOOP)
        return check_carried_values(v, ending, value);
    if (ending) {
        v->closed[ending] = true;
        v->arm = v->opener[op == IR_ELSE ? ending : v->opener[ending]];
    }
    if (op == IR_END_IF) {
        v->ended[0] = v->opener[ending];
        v->ended[1] = ending;
    }
    if (op == IR_IF || op == IR_ELSE || op == IR_LOOP)
        v->nest[v->depth++] = value;
    if (ir_ops[op].effects & IR_OPENS)
        v->arm = value;
    return NULL;
}

const char *ir_validate(const ir_program *ir, ir_value *at) {
    validator v = {.ir = ir,
                   .opener = arena_take_zeroed(ir->pool, ir->count, sizeof *v.opener),
                   .closed = arena_take_zeroed(ir->pool, ir->count, sizeof *v.closed),
                   .nest = arena_take(ir->pool, ir->count, sizeof *v.nest)};
    for (*at = 1; *at < ir->count; ++*at) {
        v.opener[*at] = v.arm;
        const char *complaint = check_types(&v, &ir->insts[*at]);
        if (!complaint)
            complaint = check_uses(&v, *at);
        if (!complaint)
            complaint = follow_nesting(&v, *at);
        if (complaint)
            return complaint;
    }
    *at = v.depth ? v.nest[v.depth - 1] : 0;
    return v.depth ? "this never ends" : NULL;
}
