// Finds who took the lock that a thread waits for. A lock of the runtime's own making is a word that is updated
// atomically, and its holder is whoever changed that last.
#pragma once

#include "base/support.h"

void holders_set_up(void);

// The running thread has taken one of libc's locks.
void holders_locked(const volatile void *lock);

// It is about to read this word, or to update it atomically.
void holders_reads(const volatile void *address);
void holders_updates(const volatile void *address, size_t size);

// It waits: for this lock, or if that is null, for the last such word that it has looked at.
void holders_waits(const volatile void *lock);

// Keeps the stack of the holder of each lock that a thread with a stack of the role "waits" is waiting for.
void holders_explain(void);
