// Follows a thread through the runtime's machine code, or stops it at one instruction. Only for x86-64.
#pragma once

#include "support.h"

// Each is called in a signal handler, on the thread concerned. An instruction's occurrences count from 1.
struct stepper_client {
    // While tracing: the thread has come to an instruction that may affect another thread.
    void (*passed)(uintptr_t code, uint32_t occurrence);
    // While tracing: the thread has been round one loop so often that it is probably waiting.
    void (*spinning)(void);
    // The thread stands before the breakpoint, which is now removed. Returns whether to put it back for the next time.
    bool (*stopped)(uintptr_t code);
};

// Returns false if this machine does not allow it.
bool stepper_set_up(const struct stepper_client *);

// Whether to trace the calling thread, and any that runs after it, from the next instruction of the runtime.
void stepper_trace(bool on);

// Starts the calling thread's count of occurrences afresh. It is due before each call, and after the last.
void stepper_restart_count(void);

// The calling thread has had to wait, which explains any idle loop that it was in.
void stepper_note_wait(void);

// Moves the one breakpoint. 0 removes it.
void stepper_break_at(uintptr_t code);
