// The locks that a runtime takes. A thread that finds one taken passes the turn on instead of blocking, which keeps
// schedules exact and shows a deadlock at once.
#pragma once

#include "base/libc.h"

// `code` is the place in the runtime. With `times_out`, it gives ETIMEDOUT if no thread is left to unlock.
int locks_lock_mutex(pthread_mutex_t *, bool times_out, uintptr_t code);
int locks_try_mutex(pthread_mutex_t *, uintptr_t code);
int locks_unlock_mutex(pthread_mutex_t *, uintptr_t code);
