#include "harness/report/progress.h"

#include "harness/support/clock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDEST_BAR = 30, NARROWEST_BAR = 8, USUAL_COLUMNS = 80 };
static const double SECONDS_BETWEEN_BARS = 0.1;
static const double SECONDS_BETWEEN_LINES = 10;
static const double SECONDS_BEFORE_ESTIMATE = 1;

static bool takes_escapes(FILE *stream) {
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

const char *colour_code(FILE *stream, colour which) {
    static const char *const codes[] = {"\033[0m", "\033[1m", "\033[2m", "\033[31m", "\033[32m", "\033[33m"};
    const char *no_colour = getenv("NO_COLOR");
    return takes_escapes(stream) && !(no_colour && *no_colour) ? codes[which] : "";
}

progress progress_start(const char *unit, uint64_t total) {
    double time = clock_seconds();
    return (progress){
        .unit = unit, .total = total, .started = time, .shown = time, .on_terminal = takes_escapes(stderr)};
}

static void describe_time_left(const progress *self, double elapsed, char *text, size_t size) {
    if (self->done == 0 || self->done >= self->total || elapsed < SECONDS_BEFORE_ESTIMATE)
        return;
    uint64_t left = (uint64_t)(elapsed * (double)(self->total - self->done) / (double)self->done + 0.5);
    if (left >= 3600)
        snprintf(text, size, ", %" PRIu64 " h %" PRIu64 " min left", left / 3600, left / 60 % 60);
    else if (left >= 60)
        snprintf(text, size, ", %" PRIu64 " min %" PRIu64 " s left", left / 60, left % 60);
    else
        snprintf(text, size, ", %" PRIu64 " s left", left);
}

void progress_describe(const progress *self, double elapsed, char *text, size_t size) {
    char failed[32] = "", left[48] = "";
    if (self->failed)
        snprintf(failed, sizeof failed, ", %" PRIu64 " failed", self->failed);
    describe_time_left(self, elapsed, left, sizeof left);
    snprintf(text, size, "%" PRIu64 "/%" PRIu64 " %s%s%s", self->done, self->total, self->unit, failed, left);
}

/* The line must not wrap, or the next carriage return would leave half of it behind. */
static void draw_bar(const progress *self, const char *text) {
    static const char full[WIDEST_BAR + 1] = "##############################";
    struct winsize window;
    bool measured = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    int columns = (measured ? window.ws_col : USUAL_COLUMNS) - 1;
    int room = columns - (int)strlen(text) - (int)strlen("[] ");
    if (room < NARROWEST_BAR) {
        fprintf(stderr, "\r%.*s\033[K", columns, text);
        return;
    }
    int width = room < WIDEST_BAR ? room : WIDEST_BAR;
    int filled = self->done >= self->total ? width : (int)(width * (double)self->done / (double)self->total);
    fprintf(stderr, "\r[%s%-*.*s%s] %s\033[K", colour_code(stderr, self->failed ? COLOUR_RED : COLOUR_GREEN),
            width, filled, full, colour_code(stderr, COLOUR_RESET), text);
}

void progress_advance(progress *self, uint64_t done, uint64_t failed) {
    self->done += done;
    self->failed += failed;
    double time = clock_seconds();
    if (time - self->shown < (self->on_terminal ? SECONDS_BETWEEN_BARS : SECONDS_BETWEEN_LINES))
        return;
    self->shown = time;
    char text[160];
    progress_describe(self, time - self->started, text, sizeof text);
    fflush(stdout);
    if (self->on_terminal)
        draw_bar(self, text);
    else
        fprintf(stderr, "%s\n", text);
    self->visible = self->on_terminal;
}

void progress_hide(progress *self) {
    if (self->visible)
        fputs("\r\033[K", stderr);
    self->visible = false;
}
