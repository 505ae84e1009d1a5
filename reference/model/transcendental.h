/* What the transcendental unit computes. */
#ifndef REFERENCE_MODEL_TRANSCENDENTAL_H
#define REFERENCE_MODEL_TRANSCENDENTAL_H

#include "reference/model/softfloat.h"

/* Only the first three have an f64 form. Logarithms are to base 2, and angles are in turns. */
typedef enum fp_function { FP_RCP, FP_RSQ, FP_SQRT, FP_LOG, FP_EXP, FP_SIN, FP_COS } fp_function;

/* y = function(x), for `count` floats of this many bits. The arrays must not overlap. */
void fp_evaluate(fp_function function, unsigned bits, uint32_t mode, const uint64_t *x, uint64_t *y,
                 size_t count);

#endif
