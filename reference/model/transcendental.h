/* What the transcendental unit computes, in the format and mode of the unit given. */
#ifndef REFERENCE_MODEL_TRANSCENDENTAL_H
#define REFERENCE_MODEL_TRANSCENDENTAL_H

#include "reference/model/softfloat.h"

uint64_t fp_rcp(const fp_unit *unit, uint64_t x);
uint64_t fp_rsq(const fp_unit *unit, uint64_t x);
uint64_t fp_sqrt(const fp_unit *unit, uint64_t x);

/* These have no f64 form. Logarithms are to base 2, and angles are in turns. */
uint64_t fp_log(const fp_unit *unit, uint64_t x);
uint64_t fp_exp(const fp_unit *unit, uint64_t x);
uint64_t fp_sin(const fp_unit *unit, uint64_t x);
uint64_t fp_cos(const fp_unit *unit, uint64_t x);

#endif
