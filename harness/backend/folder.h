/* The adapter protocol through files, for a machine that wavecheck cannot run on. A request that has no
 * answer yet is written to the folder and declined. */
#ifndef HARNESS_BACKEND_FOLDER_H
#define HARNESS_BACKEND_FOLDER_H

#include "harness/backend/backend.h"

typedef struct folder_backend {
    backend base;
    const char *path;
    unsigned take;      /* part of each file's name, so that a program can be asked for more than once */
    size_t written;     /* new requests */
    size_t unanswered;  /* requests, new or old */
    diagnostic trouble; /* why it was last BACKEND_LOST: a file could not be read or written */
} folder_backend;

folder_backend *folder_open(const char *path, diagnostic *error);

#endif
