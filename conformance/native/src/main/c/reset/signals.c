#include "reset/signals.h"

#include "base/listeners.h"
#include "base/memory.h"
#include "heap/heap.h"
#include "protocol/history.h"
#include "runtime/callbacks.h"
#include "watch/code.h"
#include "watch/watch.h"

#include <string.h>

static uintptr_t *program_counter(const void *context) {
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
#if defined(__x86_64__)
    return (uintptr_t *)&machine->gregs[REG_RIP];
#elif defined(__aarch64__)
    return (uintptr_t *)&machine->pc;
#else
    static uintptr_t unknown;
    (void)machine;
    return &unknown;
#endif
}

uintptr_t interrupted_at(const void *context) {
    return watch_original(*program_counter(context));
}

bool is_in_original_runtime(const void *context) {
    return code_is_runtime(*program_counter(context));
}

void with_original_context(void *context, void (*function)(void *), void *argument) {
    uintptr_t actual = *program_counter(context);
    *program_counter(context) = watch_original(actual);
    function(argument);
    *program_counter(context) = actual;
}

void on_signal(int signal, signal_handler *handler, bool switches_fibers) {
    int flags = SA_SIGINFO | SA_RESTART | SA_NODEFER | (switches_fibers ? 0 : SA_ONSTACK);
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = flags}, NULL);
}

void on_crash(signal_handler *handler) {
    enum { STACK_SIZE = 1 << 18 };
    static void *stack;
    if (!stack)
        stack = reserve_kept(STACK_SIZE);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}, NULL);
    const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        on_signal(fatal[i], handler, false);
}

// A call through a bad pointer leaves no frame to unwind from, so the stack is taken from the call.
static void undo_bad_call(void *context) {
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
#if defined(__x86_64__)
    machine->gregs[REG_RIP] = *(greg_t *)machine->gregs[REG_RSP] - 1;
    machine->gregs[REG_RSP] += 8;
#elif defined(__aarch64__)
    machine->pc = machine->regs[30] - 4;
#else
    (void)machine;
#endif
}

void signals_end_run(int signal, siginfo_t *info, void *context) {
    uintptr_t at = *program_counter(context) = interrupted_at(context), address = (uintptr_t)info->si_addr;
    bool is_freed = signal == SIGSEGV && heap_is_freed(address);
    enum outcome outcome = is_freed ? USED_AFTER_FREE : signal == SIGABRT ? ABORTED : CRASHED;
    const char *detail = is_freed ? "freed memory was accessed" : strsignal(signal);
    if (set_up_step)
        end_run(outcome, 0, detail);
    // An unwinder may fault in its turn, and the run has its end by then.
    if (history_outcome() != UNFINISHED)
        leave_run();

    callbacks_read_warnings();
    history_end(outcome, code_is_runtime(at) ? at : watch_latest_place(), detail);
    if (signal == SIGSEGV && address == at)
        undo_bad_call(context);
    listeners.moment(MOMENT_FAILED, is_freed ? info->si_addr : NULL, 0);
    end_run(outcome, 0, detail);
}
