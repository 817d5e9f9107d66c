#include "thread/conditions.h"

#include "base/listeners.h"
#include "thread/locks.h"
#include "thread/sleep.h"

#include <errno.h>
#include <limits.h>

int conditions_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline,
                    uintptr_t code) {
    listeners.reach(&(struct touch){condition, sizeof *condition, ACTION_UPDATE, code});
    sleep_prepare(condition);
    int error = locks_unlock_mutex(mutex, code);
    if (error)
        return error;
    // A monotonic clock counts from the start of the machine, so no deadline by it is as late as this.
    bool is_monotonic = deadline && deadline->tv_sec < 1000000000;
    bool is_woken = sleep_until_woken(sleep_ends_soon(is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, deadline));
    error = locks_lock_mutex(mutex, false, code);
    return error ? error : is_woken ? 0 : ETIMEDOUT;
}

int conditions_wake(pthread_cond_t *condition, int most, uintptr_t code) {
    listeners.reach(&(struct touch){condition, sizeof *condition, ACTION_UPDATE, code});
    sleep_wake(condition, most);
    return 0;
}

// These come before libc's.

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return conditions_wait(condition, mutex, NULL, CALLER);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
    return conditions_wait(condition, mutex, deadline, CALLER);
}

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *deadline) {
    (void)clock;
    return conditions_wait(condition, mutex, deadline, CALLER);
}

int pthread_cond_signal(pthread_cond_t *condition) {
    return conditions_wake(condition, 1, CALLER);
}

int pthread_cond_broadcast(pthread_cond_t *condition) {
    return conditions_wake(condition, INT_MAX, CALLER);
}
