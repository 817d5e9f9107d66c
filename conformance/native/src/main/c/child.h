// Runs something in a forked child, which may crash or never finish.
#pragma once

#include "program.h"

#include <signal.h>

// What a child shows its parent.
extern struct progress {
    // Changes whenever the child gets anywhere.
    volatile uint64_t pulse;
    // Calls into the runtime so far. One call may have to undo them all, so it is given that much longer.
    volatile uint64_t calls;
    // Instructions traced so far.
    volatile uint64_t steps;
    // Kernel ids: 0 for no thread, and -1 for one that has yet to start.
    volatile pid_t thread[MAX_THREADS + 1];
    // The runtime started a thread of its own.
    volatile bool started_thread;
} * progress;

// The parent sends these to each thread of a child that has stalled, which may only need another thread to run.
enum { SIGNAL_SPINNING = SIGUSR1, SIGNAL_ASLEEP = SIGUSR2 };

typedef void signal_handler(int, siginfo_t *, void *context);

void child_set_up(void);

// Gives a history with an end, whatever `body` does.
void child_run(void (*body)(void));

// The kernel's id for the calling thread.
pid_t child_thread_id(void);

void on_signal(int signal, signal_handler *);

// Ends the run. It is the handler of every fatal signal.
signal_handler child_crashed;

// Where a signal interrupted its thread, or 0 if that is not known on this processor.
uintptr_t interrupted_at(const void *context);
