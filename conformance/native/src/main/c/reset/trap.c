#include "reset/trap.h"

#ifdef __x86_64__

#include "base/memory.h"
#include "reset/signals.h"
#include "thread/fibers.h"
#include "thread/system_calls.h"
#include "watch/code.h"

#include <sys/prctl.h>
#include <sys/syscall.h>

// Syscall user dispatch, from Linux 5.11. Older headers lack the names.
enum { SET_SYSCALL_USER_DISPATCH = 59, DISPATCH_ON = 1, SYSCALL_SIZE = 2, RESTORER_SIZE = 16 };

// The kernel reads this at each system call.
static volatile char *is_on;
static void (*on_other)(void);

struct call {
    long number, argument[6], result;
    bool is_emulated;
};

static void emulate(void *argument) {
    struct call *call = argument;
    call->is_emulated = system_calls_emulate(call->number, call->argument, &call->result);
}

static void on_system_call(int signal, siginfo_t *info, void *context) {
    (void)signal;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    struct call call = {.number = info->si_syscall,
                        .argument = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10],
                                     registers[REG_R8], registers[REG_R9]}};
    // libc asks for the thread's id in order to signal it.
    if (call.number != SYS_gettid || code_is_runtime(interrupted_at(context)))
        with_original_context(context, emulate, &call);
    registers[REG_RAX] = call.is_emulated ? call.result : call.number;
    if (!call.is_emulated) {
        trap_turn(false);
        on_other();
        registers[REG_RIP] -= SYSCALL_SIZE;
    }
}

bool trap_set_up(void (*new_on_other)(void)) {
    if (!is_on)
        is_on = reserve_kept(1);
    on_other = new_on_other;
    on_signal(SIGSYS, on_system_call, true);
    // Each handler returns by a system call in this function of libc's.
    struct sigaction action;
    sigaction(SIGSYS, NULL, &action);
    return fibers_switch_in_user_space() &&
           prctl(SET_SYSCALL_USER_DISPATCH, DISPATCH_ON, action.sa_restorer, RESTORER_SIZE, is_on) == 0;
}

bool trap_turn(bool on) {
    bool was_on = is_on && *is_on;
    if (is_on)
        *is_on = on;
    return was_on;
}

#else

bool trap_set_up(void (*on_other)(void)) {
    (void)on_other;
    return false;
}

bool trap_turn(bool on) {
    (void)on;
    return false;
}

#endif
