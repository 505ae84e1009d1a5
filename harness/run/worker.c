#include "harness/run/worker.h"

#include "harness/run/check.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Keeps the first failure, and calls it a flake if another round came out otherwise. */
static void add_round(case_result *total, const case_result *round, uint32_t number) {
    double seconds = total->seconds + round->seconds;
    bool differs = round->verdict != total->verdict || round->digest != total->digest;
    if (ends_backend(round->verdict)) {
        *total = *round;
    } else if (differs && total->verdict != VERDICT_FLAKE) {
        if (!is_failure(total->verdict))
            *total = *round;
        total->verdict = VERDICT_FLAKE;
        snprintf(total->message, sizeof total->message,
                 "round %u of --repeat gave another result than round 1", number);
    }
    total->seconds = seconds;
}

static void do_job(backend *device, const test_case *cases, const worker_job *job, case_result *totals) {
    const test_case *tests[MOST_CASES_IN_A_JOB];
    for (uint32_t i = 0; i < job->count; i++)
        tests[i] = &cases[job->cases[i]];
    case_result *later = allocate(job->count, sizeof *later);
    bool usable = true;
    for (uint32_t round = 1; usable && round <= job->repeat; round++) {
        case_result *results = round == 1 ? totals : later;
        if (job->packed)
            check_cases(device, tests, job->count, results);
        else
            check_case(device, &cases[job->cases[0]], results);
        for (uint32_t i = 0; i < job->count; i++) {
            usable &= !ends_backend(results[i].verdict);
            if (round > 1)
                add_round(&totals[i], &results[i], round);
        }
    }
    free(later);
}

static void serve(int socket, const test_case *cases, const backend_options *options) {
    worker_greeting greeting = {0};
    backend *device = backend_open(options, &greeting.error);
    if (device)
        greeting = (worker_greeting){
            .opened = true, .wants_packs = device->wants_packs, .identity = device->identity};
    if (!write_exactly(socket, &greeting, sizeof greeting) || !device)
        return;
    case_result *results = allocate(MOST_CASES_IN_A_JOB, sizeof *results);
    for (worker_job job; read_exactly(socket, &job, sizeof job);) {
        do_job(device, cases, &job, results);
        if (!write_exactly(socket, results, job.count * sizeof *results))
            break;
    }
    free(results);
    device->close(device);
}

/* Ctrl-C is for the parent to act on, and a worker must not outlive it. */
static void detach_from(pid_t parent) {
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
}

bool worker_start(worker_process *worker, const test_case *cases, const backend_options *options,
                  diagnostic *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_with(error, EXIT_UNCHECKED, "cannot start a worker: %s", strerror(errno));
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        detach_from(parent);
        close(ends[0]);
        serve(ends[1], cases, options);
        fflush(NULL);
        _exit(EXIT_SUCCESS);
    }
    if (child < 0) {
        error_set(error, EXIT_UNCHECKED, "cannot start a worker: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    *worker = (worker_process){child < 0 ? 0 : child, ends[0]};
    return child > 0;
}

bool worker_send(const worker_process *worker, const worker_job *job) {
    return TEMP_FAILURE_RETRY(send(worker->socket, job, sizeof *job, MSG_NOSIGNAL)) == sizeof *job;
}

void worker_dismiss(const worker_process *worker) {
    shutdown(worker->socket, SHUT_WR);
}

void worker_end(worker_process *worker, int milliseconds, char *fate, size_t size) {
    poll(&(struct pollfd){.fd = worker->socket, .events = POLLRDHUP}, 1, milliseconds);
    kill(worker->id, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(worker->id, &status, 0));
    close(worker->socket);
    worker->id = 0;
    if (fate && WIFSIGNALED(status))
        snprintf(fate, size, "the worker died of signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else if (fate)
        snprintf(fate, size, "the worker exited with status %d", WEXITSTATUS(status));
}
