#include "harness/backend/exec_process.h"

#include "harness/support/clock.h"
#include "harness/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20, LONGEST_POLL_MS = 60000 };

/* `group` 0 starts a new process group. */
static int spawn_shell(pid_t *pid, char *script, pid_t group, int input, int output) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigdefault(&attributes, &all);

    char *arguments[] = {(char[]){"sh"}, (char[]){"-c"}, script, NULL};
    int failure = posix_spawn(pid, "/bin/sh", &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

/* The watchdog leads the command's process group, and kills that group once the lifeline closes. So even a
 * worker that is killed outright leaves no hung adapter behind. */
static int start_watchdog(exec_process *process) {
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return errno;
    process->lifeline = lifeline[1];
    char script[] = "read -r _; kill -KILL 0";
    int failure = spawn_shell(&process->watchdog, script, 0, lifeline[0], STDERR_FILENO);
    close(lifeline[0]);
    return failure;
}

static int start_command(exec_process *process, const char *command) {
    int output[2];
    if (pipe2(process->input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0)
        return errno;
    process->output = output[0];
    fcntl(process->input[1], F_SETFL, O_NONBLOCK);
    fcntl(process->input[1], F_SETPIPE_SZ, PIPE_BYTES);
    fcntl(process->output, F_SETPIPE_SZ, PIPE_BYTES);

    char *script = must_have(strdup(command));
    int failure = spawn_shell(&process->pid, script, process->watchdog, process->input[0], output[1]);
    free(script);
    close(output[1]);
    return failure;
}

static const exec_process stopped = {.input = {-1, -1}, .output = -1, .lifeline = -1};

int exec_process_start(exec_process *process, const char *command) {
    *process = stopped;
    int failure = start_watchdog(process);
    if (!failure)
        failure = start_command(process, command);
    if (failure)
        exec_process_stop(process, 0);
    return failure;
}

void exec_process_allow(exec_process *process, double seconds) {
    process->deadline = clock_seconds() + seconds;
}

static bool wait_for(const exec_process *process, struct pollfd *files, nfds_t count) {
    for (double left; (left = process->deadline - clock_seconds()) > 0;)
        if (poll(files, count, (int)fmin(ceil(left * 1000), LONGEST_POLL_MS)) > 0)
            return true;
    return false;
}

exec_transfer exec_process_write(exec_process *process, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        struct pollfd files[] = {{process->output, POLLIN, 0}, {process->input[1], POLLOUT, 0}};
        if (!wait_for(process, files, 2))
            return EXEC_LATE;
        if (files[0].revents)
            return EXEC_INTERRUPTED;
        ssize_t written = write(process->input[1], (const char *)bytes + done, size - done);
        done += written > 0 ? (size_t)written : 0;
    }
    return EXEC_DONE;
}

exec_transfer exec_process_read(exec_process *process, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        if (!wait_for(process, &(struct pollfd){process->output, POLLIN, 0}, 1))
            return EXEC_LATE;
        ssize_t got = read(process->output, (char *)bytes + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return EXEC_CLOSED;
        done += got > 0 ? (size_t)got : 0;
    }
    return EXEC_DONE;
}

exec_transfer exec_process_read_line(exec_process *process, char *line, size_t size, size_t *length) {
    for (*length = 0; *length < size;) {
        exec_transfer transfer = exec_process_read(process, &line[*length], 1);
        if (transfer != EXEC_DONE)
            return transfer;
        if (line[(*length)++] == '\n')
            break;
    }
    return EXEC_DONE;
}

bool exec_process_has_output(const exec_process *process) {
    int waiting = 0;
    return ioctl(process->output, FIONREAD, &waiting) == 0 && waiting > 0;
}

static bool ends_within(pid_t pid, double seconds, int *status) {
    double deadline = clock_seconds() + seconds;
    pid_t ended;
    while ((ended = waitpid(pid, status, WNOHANG)) == 0 && clock_seconds() < deadline)
        poll(NULL, 0, 1);
    return ended == pid;
}

int exec_process_stop(exec_process *process, double grace) {
    close(process->input[0]);
    close(process->input[1]);
    int status = -1;
    bool running = process->pid && !ends_within(process->pid, grace, &status);
    if (process->watchdog) {
        kill(-process->watchdog, SIGKILL);
        waitpid(process->watchdog, NULL, 0);
    }
    if (running) {
        kill(process->pid, SIGKILL); /* it may have left the group */
        waitpid(process->pid, NULL, 0);
    }
    close(process->output);
    close(process->lifeline);
    *process = stopped;
    return status;
}
