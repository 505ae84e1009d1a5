/* One cubic for each slice of a function's argument, in fixed point; transcendental.c gives the scales. */
#ifndef REFERENCE_MODEL_COEFFICIENTS_H
#define REFERENCE_MODEL_COEFFICIENTS_H

#include <stdint.h>

typedef int32_t coefficient_row[4];

extern const coefficient_row rcp_rows[32], rsq_rows[64], sqrt_rows[32], log_rows[38], exp_rows[32],
    sincos_rows[32];

#endif
