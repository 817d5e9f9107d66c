// Threads that sleep until another wakes them, as on a futex or a condition variable. None wakes for no reason, so a
// lost wake-up is a hang.
#pragma once

#include "base/support.h"

#include <time.h>

// Whether a wait with this limit ends by itself. One of over ten seconds is taken to be for good. Null is no limit.
bool sleep_is_brief(const struct timespec *duration);
bool sleep_ends_soon(clockid_t, const struct timespec *deadline);

// From now on a wake-up for this address reaches the running thread.
void sleep_prepare(const volatile void *address);

// Returns true once the thread has been woken. If `times_out`, returns false when no thread is left to wake it.
bool sleep_until_woken(bool times_out);

// Wakes at most so many threads, those that have slept longest first, and returns how many.
int sleep_wake(const volatile void *address, int most);
void sleep_wake_all(void);
