/* Quicker executors for the instructions that address a wrapper's operands, in their plainest forms. They are
 * most of what a sweep runs, and the general path would spend its time on modifiers that they lack. */
#include "reference/model/clones.h"
#include "reference/model/vector.h"

static void move_scalar(wave *w, const step *s) {
    write_scalar(w, s->inst.dst.code, s->inst.dst.dwords, read_scalar(w, &s->inst, &s->inst.src[0]));
}

/* Each is (src1 << shift) + addend, with a scalar src0 as one of those two. */
CLONED static void shift_and_add(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    if (exec_mask(w) != low_bits(w->lanes)) {
        execute_vector(w, s);
        return;
    }
    uint32_t scalar = (uint32_t)read_scalar(w, inst, &inst->src[0]);
    bool shifts = inst->opcode == OP_v_lshlrev_b32;
    uint32_t shift = shifts ? scalar & 31 : 0, addend = shifts ? 0 : scalar;
    uint32_t keep = inst->opcode == OP_v_mov_b32 ? 0 : UINT32_MAX;
    const uint32_t *from = *vgprs_of(w, &inst->src[1]);
    uint32_t *to = *vgprs_of(w, &inst->dst);
    for (size_t first = 0; first < w->lanes; first += PASS_LANES) {
        uint32_t value[PASS_LANES];
        FOR_PASS(lane) {
            value[lane] = ((from[first + lane] & keep) << shift) + addend;
        }
        FOR_PASS(lane) {
            to[first + lane] = value[lane];
        }
    }
}

executor *shortcut_executor(const isa_inst *inst) {
    switch (inst->opcode) {
    case OP_s_mov_b32:
    case OP_s_mov_b64: return move_scalar;
    case OP_v_mov_b32:
    case OP_v_add_nc_u32:
    case OP_v_lshlrev_b32: {
        bool plain = inst->encoding != ENC_VOP3 && inst->alu.extension == EXT_NONE;
        return plain && !is_vgpr(&inst->src[0]) ? shift_and_add : NULL;
    }
    default: return NULL;
    }
}
