/* Random values of MODE, and guest code that changes it. */
#ifndef HARNESS_SUITE_MODE_H
#define HARNESS_SUITE_MODE_H

#include "harness/program/builder.h"
#include "harness/support/random.h"

/* The bits that bear on arithmetic. The rest enable exceptions and debugging, and stay 0. */
uint32_t mode_arithmetic_bits(wc_isa isa);

uint32_t mode_draw(wc_isa isa, random_state *rng);

void mode_emit_from_register(code_builder *code, unsigned sgpr);

/* Draws one of the ways: s_setreg_imm32_b32, or s_round_mode and s_denorm_mode, which set just those fields.
 */
void mode_emit_constant(code_builder *code, uint32_t mode, random_state *rng);

#endif
