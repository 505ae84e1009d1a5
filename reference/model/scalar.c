/* The scalar ALU. An opcode's 32-bit and 64-bit forms share one rule, and so do its SOP2 and SOPK forms. */
#include "reference/model/bits.h"

#include <stdlib.h>

uint64_t read_special(wave *w, const isa_inst *inst, const isa_operand *operand) {
    uint64_t constant = 0, aperture_end = operand->code & 1 ? 0 : UINT32_MAX;
    if (isa_constant(inst, operand, &constant))
        return constant;
    switch (operand->code) {
    case REG_VCCZ: return lane_mask(w, REG_VCC_LO) == 0;
    case REG_EXECZ: return exec_mask(w) == 0;
    case REG_SCC: return w->scc;
    case REG_SHARED_BASE:
    case REG_SHARED_LIMIT: return (uint64_t)WC_SHARED_APERTURE << 32 | aperture_end;
    case REG_PRIVATE_BASE:
    case REG_PRIVATE_LIMIT: return (uint64_t)WC_PRIVATE_APERTURE << 32 | aperture_end;
    default: wave_stop(w, inst, MODEL_REFUSED, "an operand has no meaning in a compute shader"); return 0;
    }
}

typedef struct scalar_work {
    wave *w;
    const isa_inst *inst;
    unsigned bits; /* of the first source */
    uint64_t a, b;
    int64_t signed_a, signed_b;
} scalar_work;

static void result(const scalar_work *x, uint64_t value) {
    write_scalar(x->w, x->inst->dst.code, x->inst->dst.dwords, value);
}

static void result_and_scc(const scalar_work *x, uint64_t value, bool scc) {
    result(x, value);
    x->w->scc = scc;
}

static void result_and_nonzero(const scalar_work *x, uint64_t value) {
    result_and_scc(x, value, value & low_bits(32 * x->inst->dst.dwords));
}

static void result_and_carry(const scalar_work *x, uint64_t value) {
    result_and_scc(x, value, value >> 32);
}

static void result_and_overflow(const scalar_work *x, int64_t value) {
    result_and_scc(x, value, value != (int32_t)value);
}

static void choose(const scalar_work *x, bool first) {
    result_and_scc(x, first ? x->a : x->b, first);
}

static bool arithmetic(const scalar_work *x) {
    uint64_t a = x->a, b = x->b;
    int64_t signed_a = x->signed_a, signed_b = x->signed_b;
    bool scc = x->w->scc;
    switch (x->inst->opcode) {
    case OP_s_add_u32: result_and_carry(x, a + b); break;
    case OP_s_sub_u32: result_and_carry(x, a - b); break;
    case OP_s_addc_u32: result_and_carry(x, a + b + scc); break;
    case OP_s_subb_u32: result_and_carry(x, a - b - scc); break;
    case OP_s_lshl1_add_u32: result_and_carry(x, (a << 1) + b); break;
    case OP_s_lshl2_add_u32: result_and_carry(x, (a << 2) + b); break;
    case OP_s_lshl3_add_u32: result_and_carry(x, (a << 3) + b); break;
    case OP_s_lshl4_add_u32: result_and_carry(x, (a << 4) + b); break;
    case OP_s_add_i32:
    case OP_s_addk_i32: result_and_overflow(x, signed_a + signed_b); break;
    case OP_s_sub_i32: result_and_overflow(x, signed_a - signed_b); break;
    case OP_s_mul_i32:
    case OP_s_mulk_i32: result(x, signed_a * signed_b); break;
    case OP_s_mul_hi_u32: result(x, a * b >> 32); break;
    case OP_s_mul_hi_i32: result(x, signed_a * signed_b >> 32); break;
    case OP_s_abs_i32: result_and_nonzero(x, llabs(signed_a)); break;
    case OP_s_absdiff_i32: result_and_nonzero(x, llabs(sign_extend(a - b, 32))); break;
    case OP_s_min_i32: choose(x, signed_a < signed_b); break;
    case OP_s_min_u32: choose(x, a < b); break;
    case OP_s_max_i32: choose(x, signed_a > signed_b); break;
    case OP_s_max_u32: choose(x, a > b); break;
    default: return false;
    }
    return true;
}

static bool comparison(const scalar_work *x) {
    bool *scc = &x->w->scc;
    switch (x->inst->opcode) {
    case OP_s_cmp_eq_i32:
    case OP_s_cmpk_eq_i32: *scc = x->signed_a == x->signed_b; break;
    case OP_s_cmp_lg_i32:
    case OP_s_cmpk_lg_i32: *scc = x->signed_a != x->signed_b; break;
    case OP_s_cmp_gt_i32:
    case OP_s_cmpk_gt_i32: *scc = x->signed_a > x->signed_b; break;
    case OP_s_cmp_ge_i32:
    case OP_s_cmpk_ge_i32: *scc = x->signed_a >= x->signed_b; break;
    case OP_s_cmp_lt_i32:
    case OP_s_cmpk_lt_i32: *scc = x->signed_a < x->signed_b; break;
    case OP_s_cmp_le_i32:
    case OP_s_cmpk_le_i32: *scc = x->signed_a <= x->signed_b; break;
    case OP_s_cmp_eq_u32:
    case OP_s_cmp_eq_u64:
    case OP_s_cmpk_eq_u32: *scc = x->a == x->b; break;
    case OP_s_cmp_lg_u32:
    case OP_s_cmp_lg_u64:
    case OP_s_cmpk_lg_u32: *scc = x->a != x->b; break;
    case OP_s_cmp_gt_u32:
    case OP_s_cmpk_gt_u32: *scc = x->a > x->b; break;
    case OP_s_cmp_ge_u32:
    case OP_s_cmpk_ge_u32: *scc = x->a >= x->b; break;
    case OP_s_cmp_lt_u32:
    case OP_s_cmpk_lt_u32: *scc = x->a < x->b; break;
    case OP_s_cmp_le_u32:
    case OP_s_cmpk_le_u32: *scc = x->a <= x->b; break;
    case OP_s_bitcmp0_b32:
    case OP_s_bitcmp0_b64: *scc = !(x->a >> x->b % x->bits & 1); break;
    case OP_s_bitcmp1_b32:
    case OP_s_bitcmp1_b64: *scc = x->a >> x->b % x->bits & 1; break;
    default: return false;
    }
    return true;
}

#define BOTH_WIDTHS(name) OP_##name##32 : case OP_##name##64

/* A bit for each nibble that is not zero. */
static uint64_t quad_mask(uint64_t x) {
    uint64_t mask = 0;
    for (unsigned quad = 0; quad < 16; quad++)
        mask |= (uint64_t)((x >> 4 * quad & 15) != 0) << quad;
    return mask;
}

static uint64_t double_each_bit(uint64_t x) {
    uint64_t doubled = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        doubled |= (x >> bit & 1) * 3 << 2 * bit;
    return doubled;
}

static bool bitwise(const scalar_work *x) {
    const isa_operand *dst = &x->inst->dst;
    uint64_t a = x->a, b = x->b;
    unsigned bits = x->bits, count = b & (bits - 1), width = b >> 16 & 127, last = 32 * dst->dwords - 1;
    switch (x->inst->opcode) {
    case BOTH_WIDTHS(s_and_b): result_and_nonzero(x, a & b); break;
    case BOTH_WIDTHS(s_or_b): result_and_nonzero(x, a | b); break;
    case BOTH_WIDTHS(s_xor_b): result_and_nonzero(x, a ^ b); break;
    case BOTH_WIDTHS(s_andn2_b): result_and_nonzero(x, a & ~b); break;
    case BOTH_WIDTHS(s_orn2_b): result_and_nonzero(x, a | ~b); break;
    case BOTH_WIDTHS(s_nand_b): result_and_nonzero(x, ~(a & b)); break;
    case BOTH_WIDTHS(s_nor_b): result_and_nonzero(x, ~(a | b)); break;
    case BOTH_WIDTHS(s_xnor_b): result_and_nonzero(x, ~(a ^ b)); break;
    case BOTH_WIDTHS(s_not_b): result_and_nonzero(x, ~a); break;
    case BOTH_WIDTHS(s_lshl_b): result_and_nonzero(x, a << count); break;
    case BOTH_WIDTHS(s_lshr_b): result_and_nonzero(x, a >> count); break;
    case BOTH_WIDTHS(s_ashr_i): result_and_nonzero(x, x->signed_a >> count); break;
    case BOTH_WIDTHS(s_bfe_u): result_and_nonzero(x, a >> count & low_bits(width)); break;
    case BOTH_WIDTHS(s_bfe_i): result_and_nonzero(x, signed_field(x->signed_a, count, width)); break;
    case BOTH_WIDTHS(s_bfm_b): result(x, low_bits(a & last) << (b & last)); break;
    case BOTH_WIDTHS(s_bitset0_b): result(x, sgpr_pair(x->w, dst->code) & ~(1ULL << (a & last))); break;
    case BOTH_WIDTHS(s_bitset1_b): result(x, sgpr_pair(x->w, dst->code) | 1ULL << (a & last)); break;
    case BOTH_WIDTHS(s_brev_b): result(x, reverse_bits(a, bits)); break;
    case BOTH_WIDTHS(s_bcnt0_i32_b): result_and_nonzero(x, bits - __builtin_popcountll(a)); break;
    case BOTH_WIDTHS(s_bcnt1_i32_b): result_and_nonzero(x, __builtin_popcountll(a)); break;
    case BOTH_WIDTHS(s_ff0_i32_b): result(x, first_one_from_bottom(~a, bits)); break;
    case BOTH_WIDTHS(s_ff1_i32_b): result(x, first_one_from_bottom(a, bits)); break;
    case BOTH_WIDTHS(s_flbit_i32_b): result(x, first_one_from_top(a, bits)); break;
    case OP_s_flbit_i32:
    case OP_s_flbit_i32_i64: result(x, first_unlike_sign(a, bits)); break;
    case BOTH_WIDTHS(s_quadmask_b): result_and_nonzero(x, quad_mask(a)); break;
    case BOTH_WIDTHS(s_wqm_b): result_and_nonzero(x, double_each_bit(double_each_bit(quad_mask(a)))); break;
    case OP_s_bitreplicate_b64_b32: result(x, double_each_bit(a)); break;
    default: return false;
    }
    return true;
}

static void save_exec(const scalar_work *x, uint64_t saved, uint64_t exec) {
    result_and_scc(x, saved, exec & low_bits(x->bits));
    write_scalar(x->w, REG_EXEC_LO, x->bits / 32, exec);
}

static bool exec_change(const scalar_work *x) {
    uint64_t a = x->a, exec = sgpr_pair(x->w, REG_EXEC_LO);
    switch (x->inst->opcode) {
    case BOTH_WIDTHS(s_and_saveexec_b): save_exec(x, exec, a & exec); break;
    case BOTH_WIDTHS(s_or_saveexec_b): save_exec(x, exec, a | exec); break;
    case BOTH_WIDTHS(s_xor_saveexec_b): save_exec(x, exec, a ^ exec); break;
    case BOTH_WIDTHS(s_nand_saveexec_b): save_exec(x, exec, ~(a & exec)); break;
    case BOTH_WIDTHS(s_nor_saveexec_b): save_exec(x, exec, ~(a | exec)); break;
    case BOTH_WIDTHS(s_xnor_saveexec_b): save_exec(x, exec, ~(a ^ exec)); break;
    case BOTH_WIDTHS(s_andn1_saveexec_b): save_exec(x, exec, ~a & exec); break;
    case BOTH_WIDTHS(s_andn2_saveexec_b): save_exec(x, exec, a & ~exec); break;
    case BOTH_WIDTHS(s_orn1_saveexec_b): save_exec(x, exec, ~a | exec); break;
    case BOTH_WIDTHS(s_orn2_saveexec_b): save_exec(x, exec, a | ~exec); break;
    case BOTH_WIDTHS(s_andn1_wrexec_b): save_exec(x, ~a & exec, ~a & exec); break;
    case BOTH_WIDTHS(s_andn2_wrexec_b): save_exec(x, a & ~exec, a & ~exec); break;
    default: return false;
    }
    return true;
}

/* Past the last SGPR, a relative read gives s0 and a relative write is dropped. */
static uint64_t read_relative(const scalar_work *x, uint64_t distance) {
    uint64_t code = x->inst->src[0].code + distance;
    return sgpr_pair(x->w, code + x->bits / 32 <= SGPR_COUNT ? code : REG_S0);
}

static void write_relative(const scalar_work *x, uint64_t distance, uint64_t value) {
    const isa_operand *dst = &x->inst->dst;
    if (dst->code + distance + dst->dwords <= SGPR_COUNT)
        write_scalar(x->w, dst->code + distance, dst->dwords, value);
}

static bool move(const scalar_work *x) {
    uint64_t a = x->a, b = x->b, old = sgpr_pair(x->w, x->inst->dst.code % REG_ZERO);
    uint32_t m0 = x->w->sgpr[REG_M0];
    switch (x->inst->opcode) {
    case BOTH_WIDTHS(s_mov_b): result(x, a); break;
    case OP_s_movk_i32: result(x, x->signed_b); break;
    case BOTH_WIDTHS(s_cmov_b): result(x, x->w->scc ? a : old); break;
    case OP_s_cmovk_i32: result(x, x->w->scc ? (uint64_t)x->signed_b : old); break;
    case BOTH_WIDTHS(s_cselect_b): result(x, x->w->scc ? a : b); break;
    case OP_s_sext_i32_i8: result(x, sign_extend(a, 8)); break;
    case OP_s_sext_i32_i16: result(x, sign_extend(a, 16)); break;
    case OP_s_pack_ll_b32_b16: result(x, (a & 0xffff) | b << 16); break;
    case OP_s_pack_lh_b32_b16: result(x, (a & 0xffff) | (b & 0xffff0000)); break;
    case OP_s_pack_hh_b32_b16: result(x, a >> 16 | (b & 0xffff0000)); break;
    case BOTH_WIDTHS(s_movrels_b): result(x, read_relative(x, m0)); break;
    case BOTH_WIDTHS(s_movreld_b): write_relative(x, m0, a); break;
    case OP_s_movrelsd_2_b32: write_relative(x, m0 >> 16 & 1023, read_relative(x, m0 & 1023)); break;
    default: return false;
    }
    return true;
}

void execute_scalar(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    bool immediate = inst->encoding == ENC_SOPK;
    scalar_work x = {.w = w, .inst = inst, .bits = inst->src[0].dwords > 1 ? 64 : 32};
    x.a = read_scalar(w, inst, &inst->src[0]);
    x.b = immediate ? (uint16_t)inst->immediate : read_scalar(w, inst, &inst->src[1]);
    x.signed_a = sign_extend(x.a, x.bits);
    x.signed_b = sign_extend(x.b, immediate ? 16 : 32);
    if (!move(&x) && !arithmetic(&x) && !bitwise(&x) && !comparison(&x) && !exec_change(&x))
        wave_refuse(w, inst);
}
