/* A backend is whatever can run a guest program: memory goes in, memory comes out. */
#ifndef HARNESS_BACKEND_BACKEND_H
#define HARNESS_BACKEND_BACKEND_H

#include "harness/support/error.h"
#include "wavecheck.h"

typedef struct backend_request {
    wc_guest guest;
    /* Bit N: user SGPRs N and N+1 hold an address in guest memory, in their low 48 bits. A backend that
     * cannot put memory at guest.memory_address moves these along with it. */
    uint32_t address_sgprs;
    uint32_t groups;  /* along x */
    uint32_t *memory; /* changed in place */
    size_t memory_words;
    size_t input_words; /* nobody looks at this many words, from the start, after the run */
} backend_request;

typedef enum backend_status {
    BACKEND_OK,
    BACKEND_UNSUPPORTED, /* it declined this program */
    BACKEND_FAULTED,     /* it ran, but the memory is not to be trusted */
    BACKEND_LOST,        /* it must be opened anew */
    BACKEND_TIMED_OUT,   /* it gave up waiting, and must be opened anew */
} backend_status;

/* Plain data, so that it can pass between processes. */
typedef struct backend_identity {
    char kind[16]; /* "vulkan", "model", ... */
    char device[256];
    char driver[256]; /* its name and version, for people */
    char silicon[16]; /* the AMD chip, such as "gfx1033", only if guest code runs on it natively */
    /* The rest is Vulkan's, and 0 elsewhere. */
    uint32_t vendor_id, device_id, driver_version, api_version;
    uint8_t pipeline_cache_uuid[16];
    uint32_t subgroup_size; /* as reported */
    bool is_gpu;
    wc_profile profile; /* what the next translation will be given */
} backend_identity;

typedef struct backend backend;
struct backend {
    backend_status (*run)(backend *self, backend_request *request);
    /* The module that `run` would use, which needs wc_shader_free whatever the status. NULL for a backend
     * that does not use wavecheck's recompiler. */
    backend_status (*translate)(backend *self, const wc_guest *guest, wc_shader *shader);
    void (*close)(backend *self);
    bool wants_packs; /* each new program costs it far more than running one does */
    bool is_adapter;  /* it is somebody else's recompiler, and may not take every wrapper */
    backend_identity identity;
    char error[512]; /* why the last run was not BACKEND_OK */
};

typedef struct backend_options {
    const char *backend;       /* "KIND" or "KIND:ARGUMENT"; NULL is "vulkan" */
    const char *device;        /* an index or part of a name; NULL picks a GPU where there is one */
    const char *profile_path;  /* from `qualify` */
    const wc_profile *profile; /* takes the place of the device's own */
    bool host_lowerings;
    uint32_t disabled_passes; /* bit N: wc_pass N */
    double timeout;           /* seconds; 0 for the default */
} backend_options;

enum { DEFAULT_TIMEOUT_SECONDS = 60 };

/* NULL on failure. Close it with backend->close. A process that has opened one must not fork a worker. */
backend *backend_open(const backend_options *options, diagnostic *error);

/* What each kind provides, for the table in backend.c. `argument` follows the colon, or is NULL. */
typedef backend *backend_opener(const backend_options *options, const char *argument, diagnostic *error);
backend_opener vulkan_open, model_backend_open, exec_open, amd_open;

/* Sets backend->error and returns `status`. */
backend_status backend_fail(backend *device, backend_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
