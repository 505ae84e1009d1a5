/* Atomics on any space: the host's own operation where Vulkan 1.1 has one, else an update by a rule of
 * runtime/atomic.glsl. */
#include "recompiler/translate/memory.h"

typedef struct atomic_rule {
    ir_op on_word; /* IR_UPDATE for `word_function` */
    runtime_function word_function, pair_function;
    bool reads_mode;
} atomic_rule;

/* clang-format off */
static const atomic_rule rules[ATOMIC_KIND_COUNT] = {
    [ATOMIC_SWAP]               = {IR_ATOMIC_SWAP,  0,                          RT_atomic_swap64,             false},
    [ATOMIC_COMPARE_SWAP]       = {IR_COMPARE_SWAP, 0,                          RT_atomic_compare_swap64,     false},
    [ATOMIC_FLOAT_COMPARE_SWAP] = {IR_UPDATE,       RT_atomic_compare_swap_f32, RT_atomic_compare_swap_f64,   true},
    [ATOMIC_ADD]                = {IR_ATOMIC_ADD,   0,                          RT_add64,                     false},
    [ATOMIC_SUB]                = {IR_ATOMIC_SUB,   0,                          RT_atomic_sub64,              false},
    [ATOMIC_REVERSE_SUB]        = {IR_UPDATE,       RT_atomic_reverse_sub,      RT_atomic_reverse_sub64,      false},
    [ATOMIC_CLAMPED_SUB]        = {IR_UPDATE,       RT_atomic_clamped_sub,      0,                            false},
    [ATOMIC_INCREMENT]          = {IR_UPDATE,       RT_atomic_increment,        RT_atomic_increment64,        false},
    [ATOMIC_DECREMENT]          = {IR_UPDATE,       RT_atomic_decrement,        RT_atomic_decrement64,        false},
    [ATOMIC_WRAP]               = {IR_UPDATE,       RT_atomic_wrap,             0,                            false},
    [ATOMIC_SMIN]               = {IR_ATOMIC_SMIN,  0,                          RT_atomic_smin64,             false},
    [ATOMIC_SMAX]               = {IR_ATOMIC_SMAX,  0,                          RT_atomic_smax64,             false},
    [ATOMIC_UMIN]               = {IR_ATOMIC_UMIN,  0,                          RT_atomic_umin64,             false},
    [ATOMIC_UMAX]               = {IR_ATOMIC_UMAX,  0,                          RT_atomic_umax64,             false},
    [ATOMIC_AND]                = {IR_ATOMIC_AND,   0,                          RT_atomic_and64,              false},
    [ATOMIC_OR]                 = {IR_ATOMIC_OR,    0,                          RT_atomic_or64,               false},
    [ATOMIC_XOR]                = {IR_ATOMIC_XOR,   0,                          RT_atomic_xor64,              false},
    [ATOMIC_MASKED_OR]          = {IR_UPDATE,       RT_atomic_masked_or,        RT_atomic_masked_or64,        false},
    [ATOMIC_FLOAT_ADD]          = {IR_UPDATE,       RT_atomic_add_f32,          0,                            true},
    [ATOMIC_FLOAT_MIN]          = {IR_UPDATE,       RT_atomic_min_f32,          RT_atomic_min_f64,            true},
    [ATOMIC_FLOAT_MAX]          = {IR_UPDATE,       RT_atomic_max_f32,          RT_atomic_max_f64,            true},
};
/* clang-format on */

static void check_pair_alignment(translator *t, const memory_access *access, ir_value taking_part) {
    ir_program *ir = t->ir;
    ir_value odd = ir_op_imm(ir, IR_NE, ir_op_imm(ir, IR_AND, access->address[0], 4), 0);
    ir_fault(ir, WC_FAULT_MISALIGNED, ir_both(ir, taking_part, odd));
}

ir_value tr_atomic(translator *t, const memory_access *access, ir_value taking_part, atomic_kind kind,
                   atomic_data data) {
    ir_program *ir = t->ir;
    const atomic_rule *rule = &rules[kind];
    bool pair = access->piece_bytes == 8;
    ir_place place = tr_place_of(t, access, 0, ir_both(ir, taking_part, access->in_range[0]));
    if (!pair && rule->on_word == IR_COMPARE_SWAP)
        return ir_compare_swap(ir, place, data.first, data.second);
    if (!pair && rule->on_word != IR_UPDATE)
        return ir_atomic(ir, rule->on_word, place, data.first);

    if (pair)
        check_pair_alignment(t, access, place.taking_part);
    uint32_t denormal_bits = pair ? WC_MODE_KEEP_F16_F64_INPUTS | WC_MODE_KEEP_F16_F64_RESULTS
                                  : WC_MODE_KEEP_F32_INPUTS | WC_MODE_KEEP_F32_RESULTS;
    ir_value mode = rule->reads_mode ? tr_mode(t, denormal_bits) : 0;
    return ir_update(ir, place, pair ? rule->pair_function : rule->word_function, data.first,
                     data.second ? data.second : mode, mode);
}

static bool compares(const translator *t) {
    return t->arg[0] == ATOMIC_COMPARE_SWAP || t->arg[0] == ATOMIC_FLOAT_COMPARE_SWAP;
}

unsigned tr_atomic_bytes(const translator *t, const isa_operand *operand) {
    return operand->dwords * (compares(t) ? 2 : 4);
}

atomic_data tr_atomic_data(translator *t, const isa_operand *operand) {
    unsigned bytes = tr_atomic_bytes(t, operand);
    ir_value value = tr_read_wide(t, operand, 0, bytes);
    return (atomic_data){value, compares(t) ? tr_read_wide(t, operand, bytes / 4, bytes) : 0};
}

ir_value tr_read_wide(translator *t, const isa_operand *operand, unsigned index, unsigned bytes) {
    ir_value lo = tr_dword(t, operand, index);
    return bytes == 8 ? ir_pair(t->ir, lo, tr_dword(t, operand, index + 1)) : lo;
}

void tr_write_wide(translator *t, unsigned index, ir_value value) {
    const isa_operand *dst = &t->inst->dst;
    if (dst->type == TYPE_NONE || dst->code == REG_NULL)
        return;
    bool pair = ir_type_of(t->ir, value) == IR_U64;
    tr_write(t, dst->code + index, pair ? ir_lo(t->ir, value) : value);
    if (pair)
        tr_write(t, dst->code + index + 1, ir_hi(t->ir, value));
}
