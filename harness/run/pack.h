/* Streams the rows of one or more modules through a single guest program, and has the outputs compared. */
#ifndef HARNESS_RUN_PACK_H
#define HARNESS_RUN_PACK_H

#include "harness/run/modules.h"

/* Twins must follow their leaders. What comes of it goes into the modules' results. */
backend_status run_modules(backend *device, const case_module *modules, size_t count);

#endif
