#include "recompiler/translate/opcodes.h"

#include <stdarg.h>

#include "recompiler/translate/lanes.h"
#include "recompiler/translate/memory.h"
#include "recompiler/translate/scalar.h"
#include "recompiler/translate/vector.h"

typedef struct translation {
    void (*handler)(translator *t);
    const char *refusal;
    uint16_t arg[3];
} translation;

/* The constants that a line leaves out are 0. */
#define DO(...) DO_WITH(__VA_ARGS__, 0, 0, 0, )
#define DO_WITH(function, a, b, c, ...)           \
    {                                             \
        .handler = (function), .arg = { a, b, c } \
    }
#define NOTHING \
    { 0 }
#define REFUSE(why) \
    { .refusal = (why) }

static const translation translations[OP_COUNT] = {
#define OP(mnemonic, gfx1030, gfx1013, gfx700, dst, sdst, src0, src1, src2, flags, ...) __VA_ARGS__,
#include "recompiler/isa/opcodes.def"
#undef OP
};

const char *translate_refusal(wc_isa isa, isa_opcode opcode) {
    return isa_has_opcode(isa, opcode) ? translations[opcode].refusal : "the ISA has no such opcode";
}

void tr_refuse(translator *t, const char *format, ...) {
    char reason[160], words[9 * ISA_MAX_WORDS + 1] = "";
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);

    const isa_inst *inst = t->inst;
    const wc_guest *guest = &t->options->guest;
    for (size_t i = 0, first = inst->offset / 4; i < inst->words && first + i < guest->code_words; i++)
        snprintf(words + 9 * i, sizeof words - 9 * i, " %08x", guest->code[first + i]);
    t->ir->pool->shader->error_offset = inst->offset;
    arena_fail(t->ir->pool, WC_REFUSED, "%s at offset 0x%x (%s): %s",
               inst->opcode < OP_COUNT ? isa_opcodes[inst->opcode].mnemonic : "unknown instruction",
               inst->offset, words + 1, reason);
}

/* Runs the handler on a copy of the instruction whose first source has been fetched. */
static void translate_with_fetch(translator *t, const translation *how, bool relative, bool dpp) {
    const isa_inst *original = t->inst;
    t->fetched = relative ? tr_relative_source(t, 0) : tr_read(t, original->src[0].code);
    if (dpp)
        t->fetched = tr_dpp(t, t->fetched);
    isa_inst fetched = *original;
    fetched.src[0].code = REG_FETCHED;
    t->inst = &fetched;
    how->handler(t);
    t->inst = original;
}

void translate_instruction(translator *t) {
    const isa_inst *inst = t->inst;
    const translation *how = &translations[inst->opcode];
    if (how->refusal)
        tr_refuse(t, "%s", how->refusal);
    if (!how->handler)
        return;
    t->arg = how->arg;
    t->dpp_writes = 0;
    bool vector_alu = inst->encoding >= ENC_VOP1 && inst->encoding <= ENC_VOP3P;
    bool relative = vector_alu && (isa_opcodes[inst->opcode].flags & (RELATIVE_SRC | SWAPS)) == RELATIVE_SRC;
    bool dpp = vector_alu && inst->alu.extension >= EXT_DPP16;
    if (relative || dpp)
        translate_with_fetch(t, how, relative, dpp);
    else
        how->handler(t);
}
