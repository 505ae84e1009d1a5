/* Vector ALU, interpolation and export instructions as text. */
#include "recompiler/isa/print.h"

static const char *suffix_of(isa_target target, const isa_inst *inst) {
    static const char *const extensions[] = {[EXT_SDWA] = "_sdwa", [EXT_DPP16] = "_dpp", [EXT_DPP8] = "_dpp"};
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    isa_encoding shortest = info->on[target.isa].encoding;
    if (shortest == ENC_VOP3 || shortest == ENC_VOP3P)
        return "";
    if (inst->encoding == ENC_VOP3)
        return "_e64";
    if (inst->encoding != ENC_VINTRP && inst->alu.extension != EXT_NONE)
        return extensions[inst->alu.extension % 4];
    return info->flags & (NO_VOP3 | NO_EXTENSION | LITERAL_SRC1 | LITERAL_SRC2) ? "" : "_e32";
}

static void put_result_modifiers(isa_printer *p, bool clamp, isa_omod omod) {
    static const char *const omods[] = {"", " mul:2", " mul:4", " div:2"};
    isa_put_flag(p, clamp, "clamp");
    isa_put(p, "%s", omods[omod % 4]);
}

/* A list with a bit for each source, left out when all have their usual value. */
static void put_bits(isa_printer *p, const char *name, unsigned bits, unsigned count, bool usual) {
    unsigned all = (1U << count) - 1;
    if ((bits & all) == (usual ? all : 0))
        return;
    isa_put(p, " %s:", name);
    for (unsigned i = 0; i < count; i++)
        isa_put(p, "%c%u", i ? ',' : '[', (bits >> i) & 1);
    isa_put(p, "]");
}

#define SOURCE_BITS(inst, bit) ((inst)->src[0].bit | (inst)->src[1].bit << 1 | (inst)->src[2].bit << 2)

static unsigned source_count(const isa_inst *inst) {
    return (inst->src[0].type != TYPE_NONE) + (inst->src[1].type != TYPE_NONE) +
           (inst->src[2].type != TYPE_NONE);
}

static void put_packed_modifiers(isa_printer *p) {
    const isa_inst *inst = p->inst;
    unsigned count = source_count(inst);
    put_bits(p, "op_sel", SOURCE_BITS(inst, op_sel), count, false);
    put_bits(p, "op_sel_hi", SOURCE_BITS(inst, op_sel_hi), count, !isa_is_mix(inst->opcode));
    if (isa_is_mix(inst->opcode))
        return;
    put_bits(p, "neg_lo", SOURCE_BITS(inst, neg), count, false);
    put_bits(p, "neg_hi", SOURCE_BITS(inst, neg_hi), count, false);
}

static void put_op_sel(isa_printer *p) {
    const isa_inst *inst = p->inst;
    unsigned count = source_count(inst);
    if (isa_opcodes[inst->opcode].family == FAMILY_LANES)
        put_bits(p, "op_sel", SOURCE_BITS(inst, op_sel), 2, false);
    else
        put_bits(p, "op_sel", SOURCE_BITS(inst, op_sel) | inst->dst.op_sel << count, count + 1, false);
}

static void put_sdwa(isa_printer *p) {
    static const char *const selects[] = {"DWORD",  "BYTE_0", "BYTE_1", "BYTE_2",
                                          "BYTE_3", "WORD_0", "WORD_1"};
    static const char *const unused[] = {"PAD", "SEXT", "PRESERVE"};
    const isa_inst *inst = p->inst;
    if (inst->dst.type != TYPE_NONE)
        isa_put(p, " dst_sel:%s dst_unused:UNUSED_%s", selects[inst->dst.select % SDWA_SELECTS],
                unused[inst->alu.dst_unused % 3]);
    for (unsigned i = 0; i < 2 && inst->src[i].type != TYPE_NONE; i++)
        isa_put(p, " src%u_sel:%s", i, selects[inst->src[i].select % SDWA_SELECTS]);
}

static void put_lane_list(isa_printer *p, const char *name, unsigned lanes, unsigned width) {
    isa_put(p, " %s:", name);
    for (unsigned lane = 0; lane < lanes; lane++)
        isa_put(p, "%c%u", lane ? ',' : '[', isa_field(p->inst->alu.dpp_control, lane * width, width));
    isa_put(p, "]");
}

static void put_dpp16(isa_printer *p) {
    static const char *const rows[8] = {"row_shl", "row_shr",   "row_ror",   "reserved",
                                        "",        "row_share", "row_xmask", "reserved"};
    const isa_inst *inst = p->inst;
    unsigned control = inst->alu.dpp_control;
    if (control < 0x100)
        put_lane_list(p, "quad_perm", 4, 2);
    else if (control / 16 == 0x14)
        isa_put(p, control % 16 ? " row_half_mirror" : " row_mirror");
    else
        isa_put(p, " %s:%u", rows[isa_field(control, 4, 3)], control % 16);
    isa_put(p, " row_mask:0x%x bank_mask:0x%x", inst->alu.row_mask, inst->alu.bank_mask);
    isa_put_flag(p, inst->alu.bound_ctrl, "bound_ctrl:1");
}

void isa_put_vector(isa_printer *p) {
    const isa_inst *inst = p->inst;
    isa_put(p, "%s", suffix_of(p->target, inst));
    isa_put_operand(p, &inst->dst);
    isa_put_operand(p, &inst->sdst);
    for (unsigned i = 0; i < (isa_opcodes[inst->opcode].flags & ACCUMULATES ? 2U : 3U); i++)
        isa_put_operand(p, &inst->src[i]);
    if (inst->encoding == ENC_VOP3P)
        put_packed_modifiers(p);
    else
        put_op_sel(p);
    put_result_modifiers(p, inst->alu.clamp, inst->alu.omod);
    switch (inst->alu.extension) {
    case EXT_SDWA: put_sdwa(p); break;
    case EXT_DPP16: put_dpp16(p); break;
    case EXT_DPP8: put_lane_list(p, "dpp8", 8, 3); break;
    default: break;
    }
    isa_put_flag(p, inst->alu.fetch_inactive, "fi:1");
}

static void put_export_target(isa_printer *p, unsigned target) {
    enum { DEPTH = 8, NOTHING = 9, POSITION0 = 12, POSITIONS_END = 17, PRIMITIVE = 20, PARAMETER0 = 32 };
    if (target < DEPTH)
        isa_put(p, " mrt%u", target);
    else if (target >= POSITION0 && target < POSITIONS_END)
        isa_put(p, " pos%u", target - POSITION0);
    else if (target >= PARAMETER0)
        isa_put(p, " param%u", target - PARAMETER0);
    else if (target == DEPTH || target == NOTHING || target == PRIMITIVE)
        isa_put(p, target == DEPTH ? " mrtz" : target == NOTHING ? " null" : " prim");
    else
        isa_put(p, " invalid_target_%u", target);
}

static void put_export(isa_printer *p) {
    const isa_inst *inst = p->inst;
    put_export_target(p, inst->graphics.target);
    for (unsigned i = 0; i < 4; i++) {
        if (inst->graphics.enabled & (1 << i)) {
            isa_put_operand(p, &inst->src[inst->graphics.compressed ? i / 2 : i]);
        } else {
            isa_put_separator(p);
            isa_put(p, "off");
        }
    }
    isa_put_flag(p, inst->graphics.done, "done");
    isa_put_flag(p, inst->graphics.compressed, "compr");
    isa_put_flag(p, inst->graphics.valid_mask, "vm");
}

static void put_interpolation(isa_printer *p) {
    static const char *const parameters[] = {"p10", "p20", "p0", "invalid_param_3"};
    const isa_inst *inst = p->inst;
    isa_put(p, "%s", p->target.isa == WC_GFX700 ? "" : suffix_of(p->target, inst));
    isa_put_operand(p, &inst->dst);
    isa_put_operand(p, &inst->src[0]);
    if (inst->opcode == OP_v_interp_mov_f32)
        isa_put(p, ", %s", parameters[inst->graphics.parameter % 4]);
    isa_put(p, ", attr%u.%c", inst->graphics.attribute, "xyzw"[inst->graphics.channel % 4]);
    isa_put_operand(p, &inst->src[2]);
    isa_put_flag(p, inst->graphics.high, "high");
    put_result_modifiers(p, inst->graphics.clamp, inst->graphics.omod);
}

void isa_put_graphics(isa_printer *p) {
    if (p->inst->encoding == ENC_EXP)
        put_export(p);
    else
        put_interpolation(p);
}
