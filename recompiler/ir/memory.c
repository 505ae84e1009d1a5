/* Building memory operations. The bounds check here is what keeps a wild guest address inside the host's
 * buffers. */
#include "recompiler/ir/build.h"

static ir_value is_inside(ir_program *ir, ir_place place, uint32_t bytes) {
    /* Rounding the size down lets one comparison cover the last byte too. */
    uint32_t whole = ~(bytes - 1);
    if (place.space == IR_MEMORY)
        return ir_op2(ir, IR_ULT, place.address,
                      ir_op_imm(ir, IR_AND, ir_op0(ir, IR_MEMORY_BYTES, 0), whole));
    uint32_t size = ir->space_bytes[place.space] & whole;
    if (place.space == IR_PARKED || (place.last && place.last < size))
        return IR_TRUE;
    return ir_op_imm(ir, IR_ULT, place.address, size);
}

static ir_value append_access(ir_program *ir, ir_op op, ir_place place, uint32_t function,
                              const ir_value *data, unsigned data_count) {
    ir_inst inst = {.op = op,
                    .type = ir_type_of_letter(ir_ops[op].signature[0]),
                    .arg_count = 2 + data_count,
                    .space = place.space,
                    .imm = function,
                    .first = place.first,
                    .last = place.last ? place.last : UINT32_MAX};
    inst.arg[1] = ir_both(ir, place.taking_part, is_inside(ir, place, ir_ops[op].bytes));
    if (inst.arg[1] == IR_FALSE)
        return inst.type == IR_U64 ? ir_const64(ir, 0) : ir_const(ir, 0);

    inst.arg[0] = place.address;
    if (place.space == IR_SCRATCH)
        inst.arg[0] =
            ir_add(ir, place.address, ir_op_imm(ir, IR_MUL, ir->thread, ir->space_bytes[IR_SCRATCH]));
    for (unsigned i = 0; i < data_count; i++)
        inst.arg[2 + i] = data[i];
    return ir_append(ir, &inst);
}

ir_value ir_load(ir_program *ir, ir_op op, ir_place place) {
    return append_access(ir, op, place, 0, NULL, 0);
}

void ir_store(ir_program *ir, ir_place place, ir_value data) {
    append_access(ir, IR_STORE, place, 0, &data, 1);
}

void ir_join_writes(ir_program *ir, ir_value first) {
    bool follows_a_write = false;
    for (ir_inst *inst = ir->insts + first; inst < ir->insts + ir->count; inst++) {
        if (ir_effects(inst) & IR_WRITES) {
            inst->joined = follows_a_write;
            follows_a_write = true;
        }
    }
}

ir_value ir_atomic(ir_program *ir, ir_op op, ir_place place, ir_value data) {
    return append_access(ir, op, place, 0, &data, 1);
}

ir_value ir_compare_swap(ir_program *ir, ir_place place, ir_value data, ir_value comparand) {
    return append_access(ir, IR_COMPARE_SWAP, place, 0, (ir_value[]){data, comparand}, 2);
}

ir_value ir_update_with(ir_program *ir, ir_place place, runtime_function function, const ir_value *args) {
    const char *signature = runtime_functions[function].signature;
    const char *further_parameters = signature + 3;
    unsigned count = 0;
    while (further_parameters[count] && count < IR_MAX_ARGS - 2)
        count++;
    return append_access(ir, signature[0] == 'p' ? IR_UPDATE64 : IR_UPDATE, place, function, args, count);
}
