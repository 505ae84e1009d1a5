/* Memory instructions as text. */
#include "recompiler/isa/print.h"

static void put_or_off(isa_printer *p, const isa_operand *operand) {
    isa_put_operand(p, operand);
    if (operand->type == TYPE_NONE) {
        isa_put_separator(p);
        isa_put(p, "off");
    }
}

static void put_number(isa_printer *p, const char *name, int32_t value) {
    if (value)
        isa_put(p, " %s:%d", name, value);
}

static void put_cache_policy(isa_printer *p) {
    isa_put_flag(p, p->inst->memory.glc, "glc");
    isa_put_flag(p, p->inst->memory.slc, "slc");
    isa_put_flag(p, p->inst->memory.dlc, "dlc");
}

/* The syntax names a register even for a load that goes to LDS. */
static void put_result(isa_printer *p) {
    static const isa_operand unused = {.code = REG_V0, .type = TYPE_B32, .dwords = 1};
    isa_put_operand(p, p->inst->memory.lds ? &unused : &p->inst->dst);
}

static void put_scalar_memory(isa_printer *p) {
    const isa_inst *inst = p->inst;
    int32_t offset = inst->immediate;
    if (isa_layout_of(p->target.isa, inst) == LAYOUT_SMEM_PROBE) {
        isa_put_separator(p);
        isa_put(p, "%u", inst->memory.probe);
    }
    isa_put_operand(p, inst->src[2].type != TYPE_NONE ? &inst->src[2] : &inst->dst);
    isa_put_operand(p, &inst->src[0]);
    if (inst->src[1].code != REG_NULL) {
        isa_put_operand(p, &inst->src[1]);
        put_number(p, "offset", offset);
    } else if (p->target.isa == WC_GFX700) {
        isa_put(p, ", 0x%x", (uint32_t)offset / 4);
    } else {
        isa_put(p, ", %s0x%x", offset < 0 ? "-" : "", offset < 0 ? 0 - (uint32_t)offset : (uint32_t)offset);
    }
    put_cache_policy(p);
}

static void put_data_share(isa_printer *p) {
    const isa_inst *inst = p->inst;
    isa_put_operand(p, &inst->dst);
    for (unsigned i = 0; i < 3; i++)
        isa_put_operand(p, &inst->src[i]);
    if (isa_opcodes[inst->opcode].flags & TWO_OFFSETS) {
        put_number(p, "offset0", inst->immediate & 0xff);
        put_number(p, "offset1", inst->immediate >> 8);
    } else {
        put_number(p, "offset", inst->immediate);
    }
    isa_put_flag(p, inst->memory.gds, "gds");
}

static void put_buffer(isa_printer *p) {
    const isa_inst *inst = p->inst;
    if (inst->src[2].type == TYPE_NONE)
        return;
    if (inst->src[1].type != TYPE_NONE)
        isa_put_operand(p, &inst->src[1]);
    else
        put_result(p);
    put_or_off(p, &inst->src[0]);
    isa_put_operand(p, &inst->src[2]);
    isa_put_operand(p, &inst->src[3]);
    if (inst->encoding == ENC_MTBUF)
        isa_put(p, " format:%u", inst->memory.format);
    isa_put_flag(p, inst->memory.idxen, "idxen");
    isa_put_flag(p, inst->memory.offen, "offen");
    isa_put_flag(p, inst->memory.addr64, "addr64");
    put_number(p, "offset", inst->immediate);
    put_cache_policy(p);
    isa_put_flag(p, inst->memory.lds, "lds");
    isa_put_flag(p, inst->memory.tfe, "tfe");
}

static void put_flat(isa_printer *p) {
    const isa_inst *inst = p->inst;
    put_result(p);
    if (isa_opcodes[inst->opcode].src[0] != TYPE_NONE)
        put_or_off(p, &inst->src[0]);
    isa_put_operand(p, &inst->src[1]);
    if (inst->encoding != ENC_FLAT)
        put_or_off(p, &inst->src[2]);
    put_number(p, "offset", inst->immediate);
    put_cache_policy(p);
    isa_put_flag(p, inst->memory.lds, "lds");
    isa_put_flag(p, inst->memory.tfe, "tfe");
}

static void put_image_address(isa_printer *p) {
    const isa_inst *inst = p->inst;
    isa_operand range = inst->src[0];
    if (inst->memory.address_count == 0) {
        range.dwords = isa_llvm_address_dwords(p->target, inst);
        isa_put_operand(p, &range);
        return;
    }
    isa_put_separator(p);
    for (unsigned i = 0; i < inst->memory.address_count && i < ISA_MAX_IMAGE_ADDRESSES; i++)
        isa_put(p, "%sv%u", i ? ", " : "[", inst->memory.addresses[i]);
    isa_put(p, "]");
}

static void put_image(isa_printer *p) {
    static const char *const dims[] = {"1D",       "2D",       "3D",      "CUBE",
                                       "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
    const isa_inst *inst = p->inst;
    isa_operand descriptor = inst->src[2];
    descriptor.dwords = isa_is_ray_test(inst->opcode) ? 4 : 8; /* even with r128 */
    isa_put_operand(p, inst->src[1].type != TYPE_NONE ? &inst->src[1] : &inst->dst);
    put_image_address(p);
    isa_put_operand(p, &descriptor);
    isa_put_operand(p, &inst->src[3]);
    if (!isa_is_ray_test(inst->opcode)) {
        isa_put(p, " dmask:0x%x", inst->memory.dmask);
        if (p->target.isa != WC_GFX700)
            isa_put(p, " dim:SQ_RSRC_IMG_%s", dims[inst->memory.dim % 8]);
        isa_put_flag(p, inst->memory.unorm, "unorm");
        put_cache_policy(p);
        isa_put_flag(p, inst->memory.r128, "r128");
    }
    isa_put_flag(p, inst->memory.a16, "a16");
    isa_put_flag(p, inst->memory.tfe, "tfe");
    isa_put_flag(p, inst->memory.lwe, "lwe");
    isa_put_flag(p, inst->memory.da, "da");
    isa_put_flag(p, inst->memory.d16, "d16");
}

void isa_put_memory(isa_printer *p) {
    switch (p->inst->encoding) {
    case ENC_SMEM: put_scalar_memory(p); break;
    case ENC_DS: put_data_share(p); break;
    case ENC_MUBUF:
    case ENC_MTBUF: put_buffer(p); break;
    case ENC_MIMG: put_image(p); break;
    default: put_flat(p); break;
    }
}
