// Finds who last changed a word: who took a lock that a thread waits for, or wrote to a freed block. One run finds the
// word, and the same run again watches it. Only for x86-64, and only while stacks are wanted.
#pragma once

#include "support.h"

#include <signal.h>

void watch_set_up(void);

// Before the first run.
void watch_forget(void);

// Whether the first run has named a word.
bool watch_has_words(void);

// At the start of each run, in the child. It watches the words named so far.
void watch_begin(void);

// The calling thread waits for the lock at this address, or with null, no longer waits.
void watch_lock(const volatile void *address);

// The calling thread waits in a loop of its own, and its next atomic instruction will show what for. `context` is a
// signal handler's, or null.
void watch_find_lock(void *context);

// This word was written to when it should not have been.
void watch_write(const volatile void *address);

// The run may be about to end. Keeps the stack of each change that explains a word.
void watch_explain(void);

// For the handlers of SIGSEGV and of a single step. Each returns whether the signal was for this.
bool watch_handles_fault(const siginfo_t *, void *context);
bool watch_handles_step(void *context);
