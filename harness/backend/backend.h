/* A backend is whatever can run a guest program: memory goes in, memory comes out. */
#ifndef HARNESS_BACKEND_BACKEND_H
#define HARNESS_BACKEND_BACKEND_H

#include "wavecheck.h"

typedef struct backend_request {
    wc_guest guest;
    /* Bit N: user SGPRs N and N+1 hold an address in guest memory, in their low 48 bits. A backend that
     * cannot put memory at guest.memory_address moves these along with it. */
    uint32_t address_sgprs;
    uint32_t groups;  /* along x */
    uint32_t *memory; /* changed in place */
    size_t memory_words;
} backend_request;

typedef enum backend_status {
    BACKEND_OK,
    BACKEND_UNSUPPORTED, /* it declined this program */
    BACKEND_FAULTED,     /* it ran, but the memory is not to be trusted */
    BACKEND_LOST,        /* it must be opened anew */
} backend_status;

typedef struct backend backend;
struct backend {
    backend_status (*run)(backend *self, backend_request *request);
    void (*close)(backend *self);
    char device[256];
    char driver[256];
    char error[512]; /* why the last run was not BACKEND_OK */
};

#endif
