/* Progress on standard error: a bar with the time left on a terminal, a plain line now and then in a log. */
#ifndef HARNESS_REPORT_PROGRESS_H
#define HARNESS_REPORT_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* One thread at a time may use it. */
typedef struct progress {
    const char *unit; /* plural: "cases", "values", "programs" */
    uint64_t total, done, failed;
    double started, shown; /* seconds */
    bool on_terminal, visible;
} progress;

progress progress_start(const char *unit, uint64_t total);

/* Counts `done` more, `failed` of them failures. It is cheap, and redraws only when that is due, so it may
 * also be called with zeros while waiting. */
void progress_advance(progress *self, uint64_t done, uint64_t failed);

/* Takes the bar off the screen. Call it before printing anything, and at the end. */
void progress_hide(progress *self);

/* The counts and the time left, `elapsed` seconds after the start. */
void progress_describe(const progress *self, double elapsed, char *text, size_t size);

typedef enum colour { COLOUR_RESET, COLOUR_BOLD, COLOUR_DIM, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW } colour;

/* The escape sequence for a colour; "" in a log, on a dumb terminal, or when NO_COLOR is set. */
const char *colour_code(FILE *stream, colour which);

#endif
