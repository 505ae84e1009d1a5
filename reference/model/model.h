/* The CPU model: an interpreter that shares the decoder with the recompiler, and no semantics. */
#ifndef REFERENCE_MODEL_MODEL_H
#define REFERENCE_MODEL_MODEL_H

#include "wavecheck.h"

typedef enum model_status {
    MODEL_OK,
    MODEL_REFUSED, /* it reached an instruction that it has no rule for */
    MODEL_FAULTED, /* the hardware would fault the wave */
    MODEL_TOO_LONG,
} model_status;

typedef struct model_dispatch {
    const wc_guest *guest;
    uint32_t groups; /* along x */
    uint32_t *memory;
    size_t memory_words;
    uint64_t max_steps; /* instructions per workgroup; 0 for no limit */
    bool left_memory;   /* set if an access that no range check stopped fell outside `memory` */
    char error[256];
} model_dispatch;

/* Runs the workgroups in order, on `memory` in place. Any number of threads may call it at once. */
model_status model_run(model_dispatch *dispatch);

#endif
