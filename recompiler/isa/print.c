/* Instructions as text: operands, and the scalar encodings. */
#include "recompiler/isa/print.h"

#include <stdarg.h>
#include <stdio.h>

void isa_put(isa_printer *p, const char *format, ...) {
    size_t room = sizeof p->text - p->length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(p->text + p->length, room, format, arguments);
    va_end(arguments);
    p->length += length < room ? length : room - 1;
}

void isa_put_separator(isa_printer *p) {
    isa_put(p, p->operands++ ? ", " : " ");
}

void isa_put_flag(isa_printer *p, bool set, const char *name) {
    if (set)
        isa_put(p, " %s", name);
}

static void put_range(isa_printer *p, const char *file, unsigned first, unsigned count) {
    if (count == 1)
        isa_put(p, "%s%u", file, first);
    else
        isa_put(p, "%s[%u:%u]", file, first, first + count - 1);
}

static const char *pair_name(wc_isa isa, unsigned even_code) {
    switch (even_code) {
    case REG_VCC_LO: return "vcc";
    case REG_EXEC_LO: return "exec";
    case SGPR_COUNT - 2: return isa == WC_GFX700 ? "flat_scratch" : NULL;
    case REG_TTMP0: return isa == WC_GFX700 ? "tba" : NULL;
    case REG_TTMP0 + 2: return isa == WC_GFX700 ? "tma" : NULL;
    default: return NULL;
    }
}

static void put_scalar_register(isa_printer *p, unsigned code, unsigned dwords) {
    const char *pair = pair_name(p->target.isa, code & ~1U);
    if (pair)
        isa_put(p, "%s%s", pair, dwords > 1 ? "" : code % 2 ? "_hi" : "_lo");
    else if (code < SGPR_COUNT)
        put_range(p, "s", code, dwords);
    else if (code < REG_M0)
        put_range(p, "ttmp", code - REG_TTMP0 - (p->target.isa == WC_GFX700 ? 4 : 0), dwords);
    else
        isa_put(p, code == REG_M0 ? "m0" : "null");
}

static const char *constant_name(const isa_operand *operand) {
    static const char *const floats[] = {"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0"};
    unsigned index = operand->code - REG_HALF;
    switch (operand->code) {
    case REG_SHARED_BASE: return "src_shared_base";
    case REG_SHARED_LIMIT: return "src_shared_limit";
    case REG_PRIVATE_BASE: return "src_private_base";
    case REG_PRIVATE_LIMIT: return "src_private_limit";
    case REG_VCCZ: return "src_vccz";
    case REG_EXECZ: return "src_execz";
    case REG_SCC: return "src_scc";
    case CODE_INVERSE_2PI: return operand->dwords == 2 ? "0.15915494309189532" : "0.15915494";
    default: return index < 8 ? floats[index] : "reserved";
    }
}

static void put_value(isa_printer *p, const isa_operand *operand) {
    unsigned code = operand->code;
    uint64_t value = 0;
    if (code >= REG_V0)
        put_range(p, "v", code - REG_V0, operand->dwords);
    else if (code < REG_ZERO)
        put_scalar_register(p, code, operand->dwords);
    else if (code == REG_LITERAL)
        isa_put(p, "0x%x", p->inst->literal);
    else if (code <= CODE_MINUS_16 && isa_constant(p->inst, operand, &value))
        isa_put(p, "%d", (int32_t)value);
    else
        isa_put(p, "%s", constant_name(operand));
}

void isa_put_operand(isa_printer *p, const isa_operand *operand) {
    if (operand->type == TYPE_NONE)
        return;
    uint64_t value;
    bool mix = isa_is_mix(p->inst->opcode);
    bool abs = operand->abs || (mix && operand->neg_hi);
    bool neg = operand->neg && (mix || p->inst->encoding != ENC_VOP3P);
    /* A minus sign would become part of the number. */
    bool neg_call = neg && !abs && isa_constant(p->inst, operand, &value);
    isa_put_separator(p);
    isa_put(p, "%s%s%s", operand->sext ? "sext(" : "", neg_call ? "neg(" : neg ? "-" : "", abs ? "|" : "");
    put_value(p, operand);
    isa_put(p, "%s%s%s", abs ? "|" : "", neg_call ? ")" : "", operand->sext ? ")" : "");
}

static void put_hardware_register(isa_printer *p) {
    enum { MODE = 1 };
    uint32_t bits = p->inst->immediate;
    unsigned id = isa_field(bits, 0, 6), low = isa_field(bits, 6, 5), width = isa_field(bits, 11, 5) + 1;
    isa_put_separator(p);
    if (id == MODE)
        isa_put(p, "hwreg(HW_REG_MODE");
    else
        isa_put(p, "hwreg(%u", id);
    if (low != 0 || width != 32)
        isa_put(p, ", %u, %u", low, width);
    isa_put(p, ")");
}

/* A counter at its highest value is not waited for. Returns false if the constant has no such spelling. */
static bool put_wait_counts(isa_printer *p) {
    bool gcn = p->target.isa == WC_GFX700;
    uint32_t bits = (uint16_t)p->inst->immediate, no_wait = gcn ? 0x0f7f : 0xff7f;
    uint32_t vector = no_wait & 0xc00f, exports = no_wait & 0x0070, others = no_wait & 0x3f00;
    if ((bits & ~no_wait) || bits == no_wait)
        return false;
    if ((bits & vector) != vector)
        isa_put(p, " vmcnt(%u)", isa_field(bits, 0, 4) | isa_field(bits, 14, 2) << 4);
    if ((bits & exports) != exports)
        isa_put(p, " expcnt(%u)", isa_field(bits, 4, 3));
    if ((bits & others) != others)
        isa_put(p, " lgkmcnt(%u)", isa_field(bits, 8, 6));
    return true;
}

static void put_immediate(isa_printer *p) {
    const isa_inst *inst = p->inst;
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    if (inst->immediate == 0 && (flags & (NO_IMMEDIATE | ENDS_PROGRAM)))
        return;
    if (inst->opcode == OP_s_waitcnt && put_wait_counts(p))
        return;
    isa_put_separator(p);
    if ((flags & IS_BRANCH) || (inst->encoding == ENC_SOPP && inst->immediate >= 0 && inst->immediate <= 64))
        isa_put(p, "%d", inst->immediate);
    else
        isa_put(p, "0x%x", (uint16_t)inst->immediate);
}

static void put_scalar(isa_printer *p) {
    const isa_inst *inst = p->inst;
    bool has_immediate = inst->encoding == ENC_SOPK || inst->encoding == ENC_SOPP;
    bool sets_register = inst->opcode == OP_s_setreg_b32 || inst->opcode == OP_s_setreg_imm32_b32;
    if (sets_register)
        put_hardware_register(p);
    isa_put_operand(p, &inst->dst);
    if (!has_immediate || inst->dst.type == TYPE_NONE)
        isa_put_operand(p, &inst->src[0]);
    isa_put_operand(p, &inst->src[1]);
    if (inst->opcode == OP_s_getreg_b32)
        put_hardware_register(p);
    else if (has_immediate && !sets_register)
        put_immediate(p);
}

void isa_print(isa_target target, const isa_inst *inst, char *text, size_t size) {
    isa_printer printer = {.target = target, .inst = inst}, *p = &printer;
    uint32_t words[ISA_MAX_WORDS];
    isa_inst decoded;
    if (!isa_pack(target, inst, words, &decoded)) {
        p->inst = &decoded;
        if (isa_broken_rule(target, &decoded) || !isa_llvm_can_spell(target, &decoded)) {
            for (unsigned i = 0; i < decoded.words; i++)
                isa_put(p, "%s0x%08x", i ? ", " : ".long ", words[i]);
            isa_put(p, " ; ");
        }
    }

    if (inst->opcode >= OP_COUNT) {
        isa_put(p, "; no instruction");
    } else {
        isa_put(p, "%s", isa_opcodes[inst->opcode].mnemonic);
        if (isa_opcodes[inst->opcode].family == FAMILY_GRAPHICS)
            isa_put_graphics(p);
        else if (isa_is_vector_alu(inst))
            isa_put_vector(p);
        else if (inst->encoding >= ENC_SMEM)
            isa_put_memory(p);
        else
            put_scalar(p);
    }
    snprintf(text, size, "%s", p->text);
}
