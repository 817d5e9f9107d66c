// The driver for a system that lacks Linux or glibc, such as a Mac. It is built from base, protocol, runtime and this
// folder, and plays sequential programs, each in a process of its own and on libc's own heap.
//
// Usage: driver [DEPENDENCY...] LIBRARY
#include "base/progress.h"
#include "portable/caller.h"
#include "portable/crashes.h"
#include "protocol/channel.h"
#include "protocol/child.h"
#include "protocol/history.h"
#include "protocol/replies.h"
#include "runtime/classes.h"
#include "runtime/names.h"
#include "runtime/play.h"
#include "runtime/self_test.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// A stall is counted in polls and not by the clock, which goes on while the machine is suspended.
enum { POLL_MS = 50, STALL_POLLS = 40, CALLS_FOR_A_POLL = 50000 };

// A runtime that hangs in one trace does so in hundreds, so the later ones get less time. A finding is run again by a
// new driver, which waits in full.
enum { LATER_STALL_POLLS = 3 };
static uint64_t stall_polls = STALL_POLLS;

static _Noreturn void play_in_child(int output) {
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    crashes_catch();
    caller_begin();
    play_prepare();
    play();
    end_run(COMPLETED, 0, "");
}

// The pipe closes when the child ends.
static bool stalls(int pipe_from_child) {
    uint64_t pulse = 0;
    for (uint64_t idle = 0; idle < stall_polls + progress->calls / CALLS_FOR_A_POLL; idle++) {
        if (poll(&(struct pollfd){.fd = pipe_from_child, .events = POLLIN}, 1, POLL_MS) > 0)
            return false;
        idle = progress->pulse == pulse ? idle : 0;
        pulse = progress->pulse;
    }
    stall_polls = LATER_STALL_POLLS;
    return true;
}

static void run(int output) {
    history_reset();
    *progress = (struct progress){.has_used_kernel = true};
    int ends[2], status;
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail("fork: %s", strerror(errno));
    if (child == 0)
        play_in_child(output);
    close(ends[1]);
    bool has_stalled = stalls(ends[0]);
    close(ends[0]);
    if (has_stalled)
        kill(child, SIGKILL);
    waitpid(child, &status, 0);
    child_end_history(status, has_stalled ? "a call did not return" : NULL, output);
}

static const char *name_no_place(uintptr_t code) {
    (void)code;
    return NULL;
}

static void print(void) {
    history_print(name_no_place, NULL);
}

int main(int argc, char **argv) {
    if (argc < 2)
        fail("usage: %s [DEPENDENCY...] LIBRARY", argv[0]);
    FILE *output = tmpfile();
    if (!output)
        fail("cannot make a temporary file: %s", strerror(errno));
    progress_set_up();
    channel_open();
    program_set_up();
    history_set_up();
    replies_set_up();
    names_set_up();
    crashes_catch();

    adapter_load(argc - 1, argv + 1);
    classes_define();
    self_test_run();
    set_up_step = NULL;

    adapter_print_greeting("");
    for (;;) {
        replies_await_program();
        run(fileno(output));
        if (history_outcome() != ABANDONED)
            replies_offer(print, 0, true);
        replies_end(history_gap_reason(), NULL);
    }
}
