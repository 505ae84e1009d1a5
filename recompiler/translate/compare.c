/* Vector compares. GCN's signalling ones differ only in the exceptions that they raise. */
#include "recompiler/translate/vector.h"

static void write_masks(translator *t, ir_value holds) {
    if (t->inst->sdst.type != TYPE_NONE)
        tr_mask_result(t, t->inst->sdst.code, holds);
    if (isa_opcodes[t->inst->opcode].flags & WRITES_EXEC)
        tr_mask_result(t, REG_EXEC_LO, holds);
}

static ir_value compare_integers(ir_program *ir, unsigned relations, bool is_signed, ir_value a, ir_value b) {
    ir_op less = is_signed ? IR_SLT : IR_ULT, at_most = is_signed ? IR_SLE : IR_ULE;
    switch (relations) {
    case IF_LESS: return ir_wide2(ir, less, a, b);
    case IF_EQUAL: return ir_wide2(ir, IR_EQ, a, b);
    case IF_GREATER: return ir_wide2(ir, less, b, a);
    case IF_LESS | IF_EQUAL: return ir_wide2(ir, at_most, a, b);
    case IF_LESS | IF_GREATER: return ir_wide2(ir, IR_NE, a, b);
    default: return ir_wide2(ir, at_most, b, a);
    }
}

void tr_vector_compare(translator *t) {
    isa_type type = t->inst->src[0].type;
    unsigned relations = t->arg[0],
             all = IF_LESS | IF_EQUAL | IF_GREATER | (isa_is_float(type) ? IF_UNORDERED : 0);
    ir_value a = tr_source(t, 0), b = tr_source(t, 1);
    if (relations == 0 || relations == all)
        write_masks(t, tr_flag(relations == all));
    else if (isa_is_float(type))
        write_masks(t,
                    tr_float_op(t, FLOAT_COMPARE, type, (ir_value[3]){a, b, ir_const(t->ir, relations)}, 0));
    else
        write_masks(t, compare_integers(t->ir, relations, tr_is_signed(type), a, b));
}

void tr_vector_class(translator *t) {
    isa_type type = t->inst->src[0].type;
    write_masks(t, ir_call(t->ir, RT_float_class, tr_float_head(t, type, tr_source(t, 0)), tr_source(t, 1),
                           tr_format(t, type)));
}
