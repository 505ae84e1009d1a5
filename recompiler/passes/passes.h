/* The passes, in the order in which they run. */
#ifndef RECOMPILER_PASSES_PASSES_H
#define RECOMPILER_PASSES_PASSES_H

#include "recompiler/ir/ir.h"

/* Returns a simpler value equal to an instruction that is about to be appended, or 0. It runs while the
 * program is built, since translation wants to know which descriptors, modes and branch targets are constant.
 */
ir_value pass_fold(ir_program *ir, const ir_inst *inst);

void pass_cse(ir_program *ir);
void pass_dead_code(ir_program *ir);
void pass_barriers(ir_program *ir);

/* The lowerings whose guards the next pass knows. */
enum {
    MERGEABLE_GUARDS =
        1 << WC_LOWERING_GUARDED_MIN_MAX | 1 << WC_LOWERING_GUARDED_ADD_MUL | 1 << WC_LOWERING_GUARDED_FMA
};
bool ir_is_f32_guard(const ir_inst *inst);
void pass_merge_guards(ir_program *ir);

#endif
