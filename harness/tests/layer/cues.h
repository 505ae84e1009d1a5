/* Constants that a test puts in guest code. The fault layer acts on the modules that hold them. */
#ifndef HARNESS_TESTS_LAYER_CUES_H
#define HARNESS_TESTS_LAYER_CUES_H

typedef enum fault_cue {
    CUE_LOSE_DEVICE = 0x5eed0000,
    CUE_KILL,
    CUE_HANG,
    CUE_SKIP_DISPATCH,
    CUE_SKIP_AT_FIRST, /* only a process's first two dispatches: one attempt, and its look for unwritten
                          values */
    CUE_SKIP_LATER,    /* only the dispatches after its fourth */
    CUE_COMPANY,       /* harmless; the two below act only in a module that has this too */
    CUE_KILL_IN_COMPANY,
    CUE_MISCOMPILE_IN_COMPANY,
    CUE_NONE,
} fault_cue;

#endif
