#ifndef HARNESS_SUPPORT_PROCESSORS_H
#define HARNESS_SUPPORT_PROCESSORS_H

#include <sched.h>

/* How many this process may run on. The call fails only where there are more than a cpu_set_t holds. */
static inline unsigned processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : CPU_SETSIZE;
}

#endif
