/* Sorts the table's opcodes into the groups that programs draw from. */
#include "recompiler/translate/opcodes.h"
#include "harness/fuzz/program.h"
#include "harness/suite/form.h"

#include <fnmatch.h>

static bool matches_any(isa_opcode opcode, const char *const *globs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (fnmatch(globs[i], isa_opcodes[opcode].mnemonic, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

/* A plain access of at most a slot, at an address that the lane gives. */
static bool fits_a_slot(isa_opcode opcode) {
    static const char *const others[] = {"*format*", "*addtid*", "*src2*",     "*condxchg*",
                                         "*_b96",    "*_b128",   "*dwordx[34]"};
    const isa_opcode_info *info = &isa_opcodes[opcode];
    return (info->family == FAMILY_LDS || info->family == FAMILY_BUFFER) && info->src[0] != TYPE_NONE &&
           !(info->flags & (TWO_OFFSETS | GDS_ONLY)) && !matches_any(opcode, others, COUNT_OF(others));
}

static uint32_t memory_groups(isa_opcode opcode) {
    static const char *const commuting[] = {
        "ds_add_u??",         "ds_m[ia][nx]_[iu]??",          "ds_xor_b??",        "ds_or_b??",
        "buffer_atomic_add*", "buffer_atomic_[su]m[ia][nx]*", "buffer_atomic_xor*"};
    if (isa_opcodes[opcode].src[1] == TYPE_NONE)
        return 1 << GROUP_LOAD;
    return 1 << GROUP_UPDATE | matches_any(opcode, commuting, COUNT_OF(commuting)) << GROUP_COMMUTING;
}

static uint32_t groups_of(isa_opcode opcode) {
    const isa_opcode_info *info = &isa_opcodes[opcode];
    bool has_float = isa_is_float(info->dst) || isa_is_float(info->src[0]);
    if (fits_a_slot(opcode))
        return memory_groups(opcode);
    if (info->flags & (RELATIVE_SRC | RELATIVE_DST))
        return 1 << GROUP_RELATIVE;
    if (!form_stands_alone(opcode) || form_is_estimate(opcode))
        return 0;
    if (info->flags & WRITES_EXEC)
        return 1 << GROUP_WRITES_EXEC;
    switch (info->family) {
    case FAMILY_SCALAR: return 1 << GROUP_SCALAR | (info->dst == TYPE_NONE) << GROUP_SCALAR_TEST;
    case FAMILY_COMPARE: return 1 << GROUP_COMPARE;
    case FAMILY_LANES: return 1 << GROUP_LANES;
    default: return 1 << (has_float ? GROUP_FLOAT : GROUP_INTEGER);
    }
}

void fuzz_find_opcodes(fuzz_opcodes *opcodes, wc_isa isa, const char *const *except, size_t except_count) {
    *opcodes = (fuzz_opcodes){.isa = isa};
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        if (!isa_has_opcode(isa, opcode) || translate_refusal(isa, opcode) ||
            matches_any(opcode, except, except_count))
            continue;
        uint32_t groups = groups_of(opcode);
        for (opcode_group group = 0; group < GROUP_COUNT; group++)
            if (groups >> group & 1)
                opcodes->members[group][opcodes->counts[group]++] = opcode;
    }
}
