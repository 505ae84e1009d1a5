/* Somebody else's recompiler: a command that speaks the adapter protocol on standard input and output. */
#include "harness/backend/exec_process.h"
#include "harness/backend/protocol.h"
#include "harness/support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { GRACE_SECONDS = 2 };

typedef struct exec_backend {
    backend base;
    exec_process process;
    double timeout;
} exec_backend;

/* Ends the adapter, and says what became of it `when`. */
static backend_status give_up(exec_backend *self, exec_transfer transfer, const char *when) {
    backend *base = &self->base;
    int status = exec_process_stop(&self->process, transfer == EXEC_LATE ? 0 : GRACE_SECONDS);
    if (transfer == EXEC_LATE)
        return backend_fail(base, BACKEND_TIMED_OUT,
                            "the adapter took more than %g s %s (does it flush standard output?)",
                            self->timeout, when);
    if (status == -1)
        return backend_fail(base, BACKEND_LOST, "the adapter closed its output %s", when);

    /* The shell reports a command that died of a signal as 128 and the signal's number. */
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    if (signal > 0 && signal < SIGSYS + 1)
        return backend_fail(base, BACKEND_LOST, "the adapter crashed (%s) %s", strsignal(signal), when);
    return backend_fail(base, BACKEND_LOST, "the adapter exited with status %d %s", WEXITSTATUS(status),
                        when);
}

static exec_transfer read_line(exec_backend *self, protocol_line *line) {
    char bytes[PROTOCOL_LINE_BYTES];
    size_t length;
    exec_transfer transfer = exec_process_read_line(&self->process, bytes, sizeof bytes, &length);
    *line = protocol_parse_line(bytes, length);
    if (transfer != EXEC_DONE || bytes[length - 1] != '\n')
        line->word = PROTOCOL_RUBBISH;
    return transfer;
}

static exec_transfer send_request(exec_backend *self, const backend_request *request) {
    protocol_header header;
    struct iovec parts[PROTOCOL_REQUEST_PARTS];
    protocol_request(request, &header, parts);
    exec_transfer transfer = EXEC_DONE;
    for (int i = 0; i < PROTOCOL_REQUEST_PARTS && transfer == EXEC_DONE; i++)
        transfer = exec_process_write(&self->process, parts[i].iov_base, parts[i].iov_len);
    return transfer;
}

static backend_status exchange(exec_backend *self, backend_request *request) {
    exec_transfer sent = send_request(self, request);
    if (sent == EXEC_LATE)
        return give_up(self, sent, "to read the request");

    protocol_line answer;
    exec_transfer transfer = read_line(self, &answer);
    if (transfer != EXEC_DONE && !answer.text[0])
        return give_up(self, transfer, "without answering");
    backend_status status = protocol_status(&self->base, &answer);
    if (status != BACKEND_LOST && sent == EXEC_INTERRUPTED)
        return backend_fail(&self->base, BACKEND_LOST,
                            "the adapter answered before it had read the whole request");
    if (status != BACKEND_OK)
        return status;

    size_t bytes = request->memory_words * sizeof(uint32_t);
    transfer = exec_process_read(&self->process, request->memory, bytes);
    if (transfer != EXEC_DONE)
        return give_up(self, transfer, "without returning all of the memory");
    if (exec_process_has_output(&self->process))
        return backend_fail(
            &self->base, BACKEND_LOST,
            "the adapter wrote more than the %zu bytes of memory (is its output in binary mode?)", bytes);
    return BACKEND_OK;
}

static backend_status exec_run(backend *base, backend_request *request) {
    exec_backend *self = (exec_backend *)base;
    if (!self->process.pid)
        return BACKEND_LOST;
    exec_process_allow(&self->process, self->timeout);
    backend_status status = exchange(self, request);
    if (status == BACKEND_LOST)
        exec_process_stop(&self->process, 0);
    return status;
}

static void exec_close(backend *base) {
    exec_backend *self = (exec_backend *)base;
    exec_process_stop(&self->process, GRACE_SECONDS);
    free(self);
}

/* Lines before the greeting are passed over, since launchers such as `dotnet run` print some. */
static bool await_greeting(exec_backend *self, const char *command, diagnostic *error) {
    exec_process_allow(&self->process, self->timeout);
    protocol_line line;
    do {
        exec_transfer transfer = read_line(self, &line);
        if (transfer != EXEC_DONE) {
            give_up(self, transfer, "without the greeting \"wavecheck-adapter 1 NAME\"");
            return fail_with(error, EXIT_UNCHECKED, "%s: %s", command, self->base.error);
        }
        if (line.word == PROTOCOL_OTHER_VERSION)
            return fail_with(
                error, EXIT_UNCHECKED,
                "%s: the adapter speaks version \"%.*s\" of the protocol, and this wavecheck version %d",
                command, (int)strcspn(line.text, " "), line.text, PROTOCOL_VERSION);
    } while (line.word != PROTOCOL_GREETING);

    backend_identity *identity = &self->base.identity;
    snprintf(identity->device, sizeof identity->device, "%s", line.text[0] ? line.text : command);
    snprintf(identity->driver, sizeof identity->driver, "adapter protocol %d", PROTOCOL_VERSION);
    return true;
}

backend *exec_open(const backend_options *options, const char *command, diagnostic *error) {
    exec_backend *self = allocate(1, sizeof *self);
    self->base = (backend){.run = exec_run, .close = exec_close, .is_adapter = true, .identity.kind = "exec"};
    self->timeout = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT_SECONDS;
    int failure = exec_process_start(&self->process, command);
    if (failure)
        error_set(error, EXIT_UNCHECKED, "cannot start %s: %s", command, strerror(failure));
    if (failure || !await_greeting(self, command, error)) {
        exec_close(&self->base);
        return NULL;
    }
    return &self->base;
}
