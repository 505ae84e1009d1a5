/* Random operands, weighted toward the places where arithmetic changes its behaviour. */
#ifndef HARNESS_SUITE_EDGE_H
#define HARNESS_SUITE_EDGE_H

#include "harness/support/random.h"
#include "recompiler/isa/isa.h"

/* How many bits of its registers an operand fills. Of a wider operand, 64. */
unsigned edge_bits(isa_type type);

/* Of the float that has so many bits. */
unsigned edge_fraction_bits(unsigned bits);

uint64_t edge_value(random_state *rng, isa_type type);

/* The sources of one instruction. Some are made from those before them, so that sums cancel and compares
 * tie, which independent values would hardly ever do. */
void edge_operands(random_state *rng, const isa_type *types, unsigned count, uint64_t *values);

#endif
