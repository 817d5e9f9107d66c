// What the driver does about signals.
#pragma once

#include "base/support.h"

#include <signal.h>

typedef void signal_handler(int, siginfo_t *, void *context);

// A handler may never return, so no signal is blocked in one. One that may switch fibers has to run on the fiber's
// stack.
void on_signal(int signal, signal_handler *, bool switches_fibers);

// Makes this the handler of every signal by which a program crashes.
void on_crash(signal_handler *);

// Ends the run, or the set-up, as having crashed.
signal_handler signals_end_run;

// Where a signal interrupted its thread, in the original code. It is 0 if that is not known on this processor.
uintptr_t interrupted_at(const void *context);

// Whether it interrupted the runtime itself, and not a copy of it.
bool is_in_original_runtime(const void *context);

// Calls the function while the context is that of the original code, so that the stack can be unwound.
void with_original_context(void *context, void (*function)(void *argument), void *argument);
