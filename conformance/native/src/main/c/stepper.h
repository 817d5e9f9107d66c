// Follows a thread through the runtime, or stops it at one place. On x86-64 that is any instruction of the machine
// code. Elsewhere it is a call of a hook, so the runtime has to be instrumented.
#pragma once

#include "support.h"

// The tests also build the second kind for x86-64.
#ifndef STEPS_THROUGH_CODE
#ifdef __x86_64__
#define STEPS_THROUGH_CODE 1
#else
#define STEPS_THROUGH_CODE 0
#endif
#endif

// Each is called on the thread concerned, perhaps in a signal handler. An instruction's occurrences count from 1.
struct stepper_client {
    // While tracing: the thread has come to an instruction that may affect another thread.
    void (*passed)(uintptr_t code, uint32_t occurrence);
    // While tracing: the thread has been round one loop so often that it is probably waiting.
    void (*spinning)(void);
    // The thread stands before the breakpoint, which is now removed. Returns whether to put it back for the next time.
    bool (*stopped)(uintptr_t code);
};

// Returns false if this machine or this runtime does not allow it.
bool stepper_set_up(const struct stepper_client *);

// Whether to trace the calling thread, and any that runs after it, from the next instruction of the runtime.
void stepper_trace(bool on);

// Starts the calling thread's count of occurrences afresh. It is due before each call, and after the last.
void stepper_restart_count(void);

// The calling thread has had to wait, which explains any idle loop that it was in.
void stepper_note_wait(void);

// Moves the one breakpoint. 0 removes it.
void stepper_break_at(uintptr_t code);

// The runtime has called a hook or a lock from this place, and is about to touch this address.
void stepper_hook(uintptr_t code, const volatile void *address);
