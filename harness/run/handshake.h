/* Tells a fault in the code under test from one in the wrapper round it. */
#ifndef HARNESS_RUN_HANDSHAKE_H
#define HARNESS_RUN_HANDSHAKE_H

#include "harness/run/result.h"

/* For a case that failed or was declined: runs its wrapper round an s_nop, and says so in the result's
 * message if that does not pass either. */
void check_handshake(backend *device, const test_case *test, case_result *result);

#endif
