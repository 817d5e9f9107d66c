#include "debugger.h"

#include "child.h"
#include "code.h"
#include "libc.h"
#include "threads.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/prctl.h>

static const struct program *program;
static int channel;
static uint32_t calls;
static int failing_thread = -1;
static bool stopped;

// The debugger sets it.
static volatile int attached;

void debugger_want(const struct program *new_program, FILE *out) {
    program = new_program;
    channel = fileno(out);
}

bool debugger_is_wanted(void) {
    return program;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
    if (!code_is_fenced(interrupted_at(context)))
        child_crashed(signal, info, context);
    code_fence(false);
    stopped = true;
    // Some kernels let only an ancestor attach, unless the process names another whose descendants may.
    prctl(PR_SET_PTRACER, (unsigned long)program->debug.tracer);
    char line[100];
    int length = snprintf(line, sizeof line, "stopped %d 0x%" PRIxPTR " %p\n", getpid(), interrupted_at(context),
                          (void *)&attached);
    if (write(channel, line, (size_t)length) != length)
        fail("cannot say where the run has stopped");
    while (!attached)
        poll(NULL, 0, 10);
}

// With its code fenced, the runtime faults at the very next instruction that it runs.
void debugger_resumed(bool may_stop) {
    if (may_stop && !stopped && threads_current() == failing_thread) {
        on_signal(SIGSEGV, on_fault);
        code_fence(true);
    }
}

void debugger_before_call(bool may_stop) {
    if (program && ++calls == program->debug.call)
        failing_thread = threads_current();
    debugger_resumed(may_stop);
}

void debugger_run_failed(void) {
    if (stopped) {
        signal(SIGTRAP, SIG_DFL);
        raise(SIGTRAP);
    }
}
