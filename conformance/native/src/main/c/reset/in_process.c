#include "reset/in_process.h"

#include "base/progress.h"
#include "coverage/breakpoints.h"
#include "protocol/history.h"
#include "reset/pages.h"
#include "reset/signals.h"
#include "reset/trap.h"
#include "thread/fibers.h"

#include <string.h>
#include <sys/time.h>

// A run is given up if it has got nowhere between two ticks of processor time. That costs only a fork.
enum { TICK_US = 10000 };

static struct {
    bool is_running, was_given_up;
    uint64_t runs, runs_at_tick, pulse_at_tick;
} * state;

static void leave(void) {
    state->is_running = false;
    trap_turn(false);
    fibers_switch(SUPERVISOR);
}

static void give_up(void) {
    state->was_given_up = true;
    leave();
}

static bool is_write(const void *context) {
#ifdef __x86_64__
    enum { WRITE_FAULT = 2 };
    return ((const ucontext_t *)context)->uc_mcontext.gregs[REG_ERR] & WRITE_FAULT;
#else
    return !context;
#endif
}

static void on_fault(int signal, siginfo_t *info, void *context) {
    bool was_running = state->is_running, was_trapping = trap_turn(false);
    // A tick must not come between the steps of making a page hot.
    state->is_running = false;
    bool is_handled = signal == SIGTRAP
                          ? breakpoints_handle(context)
                          : signal == SIGSEGV && is_write(context) && pages_handle_write((uintptr_t)info->si_addr);
    if (!is_handled) {
        if (was_running)
            give_up();
        fail("the driver crashed between runs: %s, at %p", strsignal(signal), (void *)interrupted_at(context));
    }
    state->is_running = was_running;
    trap_turn(was_trapping);
}

static void on_tick(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)info, (void)context;
    if (state->is_running && state->runs == state->runs_at_tick && progress->pulse == state->pulse_at_tick)
        give_up();
    state->runs_at_tick = state->runs;
    state->pulse_at_tick = progress->pulse;
}

bool in_process_set_up(void) {
    if (!trap_set_up(give_up))
        return false;
    state = reserve_kept(sizeof *state);
    leave_run = leave;
    on_crash(on_fault);
    on_signal(SIGVTALRM, on_tick, false);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, TICK_US}, {0, TICK_US}}, NULL);
    return true;
}

bool in_process_run(void (*body)(void)) {
    state->runs++;
    state->was_given_up = false;
    fibers_prepare(0, body);
    state->is_running = true;
    trap_turn(true);
    fibers_switch(0);
    fibers_clear_stacks();
    pages_restore();
    return !state->was_given_up;
}
