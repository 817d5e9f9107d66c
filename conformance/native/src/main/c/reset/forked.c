#include "reset/forked.h"

#include "base/accesses.h"

#include "base/progress.h"
#include "protocol/child.h"
#include "reset/signals.h"
#include "reset/stalls.h"
#include "reset/trap.h"

#include "thread/fibers.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

struct request {
    void (*body)(void);
    bool has_limit;
};

struct reply {
    int status;
    const char *stall;
};

static int requests[2], replies[2];

// A run's standard output and error.
static int output;

// fork also takes and resets libc's locks, which touches a dozen pages. With one thread, none of them is held.
static pid_t fork_bare(void) {
#if __GLIBC_PREREQ(2, 34)
    return _Fork();
#else
    return fork();
#endif
}

static void on_other_system_call(void) {
    progress->has_used_kernel = true;
    accesses_note_unknown();
}

static _Noreturn void run_child(struct request request) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    // With the trap, a run does the same here as in process, up to the point where that would give it up.
    bool traps = request.has_limit && trap_set_up(on_other_system_call);
    progress->has_used_kernel = !traps;
    trap_turn(traps);
    fibers_prepare(0, request.body);
    fibers_switch(0);
    fail("a run did not end");
}

static _Noreturn void serve_forks(void) {
    close(requests[1]);
    on_crash(signals_end_run);
    stalls_set_up();
    for (struct request request; read(requests[0], &request, sizeof request) == sizeof request;) {
        pid_t child = fork_bare();
        if (child < 0)
            fail("fork: %s", strerror(errno));
        if (child == 0)
            run_child(request);
        struct reply reply = {0};
        if (request.has_limit)
            reply.stall = stalls_await(child, &reply.status);
        else
            waitpid(child, &reply.status, 0);
        if (write(replies[1], &reply, sizeof reply) != sizeof reply)
            break;
    }
    _exit(0);
}

void forked_set_up(void) {
    // glibc has a function for memfd_create only in its later versions.
    if ((output = (int)syscall(SYS_memfd_create, "output", 0)) < 0 || pipe(requests) != 0 || pipe(replies) != 0)
        fail("cannot make a file or a pipe: %s", strerror(errno));
    pid_t server = fork_bare();
    if (server < 0)
        fail("fork: %s", strerror(errno));
    if (server == 0)
        serve_forks();
    close(requests[0]);
    close(replies[1]);
}

void forked_run(void (*body)(void), bool has_limit) {
    struct request request = {body, has_limit};
    struct reply reply;
    if (write(requests[1], &request, sizeof request) != sizeof request ||
        read(replies[0], &reply, sizeof reply) != sizeof reply)
        fail("the process that forks the runs has ended, perhaps for lack of memory or by a limit");

    child_end_history(reply.status, reply.stall, output);
}
