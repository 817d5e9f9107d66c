#include "debug/debugger.h"

#include "base/listeners.h"
#include "protocol/channel.h"
#include "protocol/history.h"
#include "protocol/program.h"
#include "reset/signals.h"
#include "search/saved.h"
#include "watch/code.h"
#include "watch/watch.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static uint32_t calls;
static int failing_thread = -1;
static enum { RUNNING, FENCED, STOPPED } state;

// The debugger sets it.
static volatile int attached;

static void protect_code(int left_out) {
    for (const struct segment *segment = code_segments(); segment->range.end; segment++) {
        uintptr_t begin = segment->range.begin & -(uintptr_t)getpagesize();
        if (mprotect((void *)begin, segment->range.end - begin, segment->protection & ~left_out) != 0)
            fail("cannot change the protection of the runtime's code");
    }
}

static void on_fault(int signal, siginfo_t *info, void *context) {
    if (state != FENCED || !is_in_original_runtime(context))
        signals_end_run(signal, info, context);
    protect_code(0);
    state = STOPPED;
    // Some kernels let only an ancestor attach, unless the process names another whose descendants may.
    prctl(PR_SET_PTRACER, (unsigned long)program->debug.tracer);
    channel_print("stopped %d 0x%" PRIxPTR " %p\n", getpid(), interrupted_at(context), (void *)&attached);
    channel_flush();
    while (!attached)
        poll(NULL, 0, 10);
}

// With its code not executable, the runtime faults at the very next instruction that it runs.
static void stop_if_due(void) {
    bool has_switches_left = program->threads && schedule_taken->length < saved_schedule->length;
    if (state != RUNNING || threads_current() != failing_thread || (failing_thread != 0 && has_switches_left))
        return;
    state = FENCED;
    watch_stop();
    on_signal(SIGSEGV, on_fault, false);
    protect_code(PROT_EXEC);
}

static void on_moment(enum moment moment, const volatile void *address, uintptr_t detail) {
    (void)address;
    if (moment == MOMENT_CALL && ++calls == program->debug.call)
        failing_thread = threads_current();
    if (moment == MOMENT_CALL || moment == MOMENT_RESUMED)
        stop_if_due();
    // The run ends for a reason that no signal may have shown the debugger.
    if (moment == MOMENT_ENDING && detail != COMPLETED && state == STOPPED) {
        signal(SIGTRAP, SIG_DFL);
        raise(SIGTRAP);
    }
}

void debugger_begin(void) {
    listeners.moment = on_moment;
}
