/* A shell command on two pipes, which is ended, with all that it started, when this process ends. */
#ifndef HARNESS_BACKEND_EXEC_PROCESS_H
#define HARNESS_BACKEND_EXEC_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct exec_process {
    pid_t pid, watchdog;
    int input[2]; /* the reading end stays open here too, so that writing never raises SIGPIPE */
    int output;
    int lifeline;
    double deadline; /* for all that follows; see exec_process_allow */
} exec_process;

typedef enum exec_transfer { EXEC_DONE, EXEC_CLOSED, EXEC_LATE, EXEC_INTERRUPTED } exec_transfer;

/* Returns 0 or an errno value. */
int exec_process_start(exec_process *process, const char *command);

void exec_process_allow(exec_process *process, double seconds);

/* Gives EXEC_INTERRUPTED as soon as the command has written something or has gone. */
exec_transfer exec_process_write(exec_process *process, const void *bytes, size_t size);
exec_transfer exec_process_read(exec_process *process, void *bytes, size_t size);

/* Reads through a line end, or until `line` is full. */
exec_transfer exec_process_read_line(exec_process *process, char *line, size_t size, size_t *length);

bool exec_process_has_output(const exec_process *process);

/* Closes its input, and kills it unless it ends within `grace` seconds. Returns its wait status, or -1 if it
 * had to be killed or was stopped before. */
int exec_process_stop(exec_process *process, double grace);

#endif
