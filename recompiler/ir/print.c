#include <ctype.h>

#include "recompiler/ir/ir.h"

static const char *const type_names[IR_TYPE_COUNT] = {"void", "bool", "u32", "pair", "quad"};
static const char *const space_names[IR_SPACE_COUNT] = {"memory", "lds", "gds", "scratch", "parked"};

static void print_operand(const ir_program *ir, FILE *out, ir_value value) {
    if (value >= ir->count || ir->insts[value].op != IR_CONST)
        fprintf(out, "%%%u", value);
    else if (ir->insts[value].type == IR_BOOL)
        fputs(ir->insts[value].imm ? "true" : "false", out);
    else
        fprintf(out, ir->insts[value].imm < 10 ? "%u" : "0x%x", ir->insts[value].imm);
}

static void print_instruction(const ir_program *ir, FILE *out, ir_value value) {
    const ir_inst *inst = &ir->insts[value];
    if (inst->op == IR_NOTE) {
        fprintf(out, "; %s", ir->notes[inst->imm]);
        return;
    }
    if (inst->type != IR_VOID)
        fprintf(out, "%%%u: %s = ", value, inst->type < IR_TYPE_COUNT ? type_names[inst->type] : "?");
    for (const char *letter = ir_ops[inst->op].name; *letter; letter++)
        fputc(tolower((unsigned char)*letter), out);
    if (ir_ops[inst->op].bytes)
        fprintf(out, ".%s", space_names[inst->space]);
    if (ir_ops[inst->op].effects & IR_CALLS)
        fprintf(out, " %s", runtime_functions[inst->imm].name);
    else if (ir_ops[inst->op].effects & IR_NUMBERED)
        fprintf(out, ".%u", inst->imm);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        fputs(i ? ", " : " ", out);
        print_operand(ir, out, inst->arg[i]);
    }
}

void ir_print(const ir_program *ir, FILE *out, ir_value at, const char *complaint) {
    int depth = 0;
    for (ir_value value = 1; value < ir->count; value++) {
        const ir_inst *inst = &ir->insts[value];
        if (inst->op == IR_NOP || inst->op == IR_CONST)
            continue;
        depth -= depth > 0 && ((ir_effects(inst) & IR_CLOSES) || inst->op == IR_END_LOOP);
        fprintf(out, "%*s", 4 * depth, "");
        print_instruction(ir, out, value);
        fputc('\n', out);
        if (value == at)
            fprintf(out, "%*s^^^ %s\n", 4 * depth, "", complaint);
        depth += (ir_effects(inst) & IR_OPENS) || inst->op == IR_LOOP;
    }
}
