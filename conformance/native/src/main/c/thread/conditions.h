// Condition variables.
#pragma once

#include "base/libc.h"

// `deadline` may be null. `code` is the place in the runtime.
int conditions_wait(pthread_cond_t *, pthread_mutex_t *, const struct timespec *deadline, uintptr_t code);
int conditions_wake(pthread_cond_t *, int most, uintptr_t code);
