#include "portable/crashes.h"

#include "base/memory.h"
#include "protocol/history.h"
#include "runtime/callbacks.h"

#include <signal.h>
#include <string.h>

static void end_crashed_run(int signal) {
    if (!set_up_step)
        callbacks_read_warnings();
    end_run(signal == SIGABRT ? ABORTED : CRASHED, 0, strsignal(signal));
}

void crashes_catch(void) {
    enum { STACK_SIZE = 1 << 18 };
    sigaltstack(&(stack_t){.ss_sp = reserve(STACK_SIZE), .ss_size = STACK_SIZE}, NULL);
    const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = end_crashed_run, .sa_flags = SA_ONSTACK}, NULL);
}
