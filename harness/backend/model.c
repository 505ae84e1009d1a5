/* The CPU model as a backend. */
#include "harness/backend/backend.h"

#include "harness/support/memory.h"
#include "reference/model/model.h"

#include <stdio.h>
#include <stdlib.h>

/* Far more than a case that ends takes, so that an endless one cannot hang a command that has no workers. */
enum { MOST_STEPS = 1 << 28 };

static backend_status run(backend *self, backend_request *request) {
    static const backend_status statuses[] = {
        [MODEL_OK] = BACKEND_OK,
        [MODEL_REFUSED] = BACKEND_UNSUPPORTED,
        [MODEL_FAULTED] = BACKEND_FAULTED,
        [MODEL_TOO_LONG] = BACKEND_TIMED_OUT,
    };
    model_dispatch dispatch = {
        .guest = &request->guest,
        .groups = request->groups,
        .memory = request->memory,
        .memory_words = request->memory_words,
        .max_steps = MOST_STEPS,
    };
    backend_status status = statuses[model_run(&dispatch)];
    return status == BACKEND_OK ? status : backend_fail(self, status, "%s", dispatch.error);
}

static void close_model(backend *self) {
    free(self);
}

backend *model_backend_open(const backend_options *options, const char *argument, diagnostic *error) {
    (void)options, (void)argument, (void)error;
    backend *self = allocate(1, sizeof *self);
    *self = (backend){
        .run = run,
        .close = close_model,
        .identity = {.kind = "model", .device = "CPU model", .driver = "wavecheck " WC_VERSION},
    };
    return self;
}
