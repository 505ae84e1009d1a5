/* Whether two memory operations of one wave can touch the same bytes. */
#ifndef RECOMPILER_PASSES_ALIAS_H
#define RECOMPILER_PASSES_ALIAS_H

#include "recompiler/ir/ir.h"

typedef enum alias_answer {
    ALIAS_NEVER,
    ALIAS_WITHIN_A_LANE, /* a lane may meet its own other access, but no other lane's */
    ALIAS_ACROSS_LANES,
} alias_answer;

/* What holds whatever the addresses are. */
alias_answer alias_by_region(const ir_inst *a, const ir_inst *b);

/* Both addresses must come from the same trip of any loop that defines them. */
alias_answer alias_by_address(const ir_program *ir, const ir_inst *a, const ir_inst *b);

#endif
