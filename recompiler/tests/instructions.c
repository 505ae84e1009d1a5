#include "recompiler/tests/instructions.h"

#include "recompiler/isa/form.h"

#include <stdlib.h>
#include <string.h>

const isa_target test_targets[TARGET_COUNT] = {
    {WC_GFX1030, 64}, {WC_GFX1013, 64}, {WC_GFX700, 64}, {WC_GFX1030, 32}};

bool plain_form(isa_target target, isa_opcode opcode, unsigned form, isa_inst *inst) {
    if (!isa_has_opcode(target.isa, opcode))
        return false;
    *inst = isa_blank(target, opcode);
    if (form > 0 && !isa_is_short_vector(inst->encoding))
        return false;
    if (form == 1)
        inst->encoding = ENC_VOP3;
    else if (form > 1)
        inst->alu.extension = form - 1;
    return !isa_check(target, inst);
}

static void mutate_words(unsigned short seed[3], uint32_t words[ISA_MAX_WORDS]) {
    static const unsigned operand_fields[] = {0, 8, 32, 41, 50, 56};
    uint64_t bits = (words[0] | (uint64_t)words[1] << 32) ^ (uint64_t)1 << (nrand48(seed) % 64);
    if (nrand48(seed) % 4 == 0) {
        unsigned low = operand_fields[nrand48(seed) % 6];
        uint64_t special_code = nrand48(seed) % 3 ? 100 + nrand48(seed) % 156 : REG_LITERAL;
        bits = (bits & ~((uint64_t)0x1ff << low)) | special_code << low;
        words[2] = (uint32_t)jrand48(seed) >> (nrand48(seed) % 2 * 16);
    }
    words[0] = (uint32_t)bits;
    words[1] = (uint32_t)(bits >> 32);
}

void mutate_form(isa_target target, unsigned short seed[3], isa_inst *inst) {
    uint32_t words[ISA_MAX_WORDS], changed[ISA_MAX_WORDS];
    isa_inst decoded;
    isa_encode(target, inst, words);
    for (long steps = 1 + nrand48(seed) % 12; steps > 0; steps--) {
        memcpy(changed, words, sizeof words);
        mutate_words(seed, changed);
        if (!isa_decode(target, changed, ISA_MAX_WORDS, 0, &decoded) && decoded.opcode == inst->opcode) {
            memcpy(words, changed, sizeof words);
            *inst = decoded;
        }
    }
}
