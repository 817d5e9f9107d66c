// C11's threads. libc builds them on its POSIX functions, but calls those directly, past the driver's definitions.
// The types have the same layout. This does not include <threads.h>, which older versions of glibc lack.
#include "thread/conditions.h"
#include "thread/locks.h"
#include "thread/sleep.h"
#include "thread/threads.h"

#include <errno.h>
#include <limits.h>

enum { THRD_SUCCESS, THRD_BUSY, THRD_ERROR, THRD_NOMEM, THRD_TIMEDOUT };

static int result_of(int error) {
    return error == 0 ? THRD_SUCCESS : error == EBUSY ? THRD_BUSY : error == ETIMEDOUT ? THRD_TIMEDOUT : THRD_ERROR;
}

int mtx_lock(pthread_mutex_t *mutex) {
    return result_of(locks_lock_mutex(mutex, false, CALLER));
}

int mtx_trylock(pthread_mutex_t *mutex) {
    return result_of(locks_try_mutex(mutex, CALLER));
}

int mtx_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
    return result_of(locks_lock_mutex(mutex, sleep_ends_soon(CLOCK_REALTIME, deadline), CALLER));
}

int mtx_unlock(pthread_mutex_t *mutex) {
    return result_of(locks_unlock_mutex(mutex, CALLER));
}

int cnd_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return result_of(conditions_wait(condition, mutex, NULL, CALLER));
}

int cnd_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
    return result_of(conditions_wait(condition, mutex, deadline, CALLER));
}

int cnd_signal(pthread_cond_t *condition) {
    return conditions_wake(condition, 1, CALLER);
}

int cnd_broadcast(pthread_cond_t *condition) {
    return conditions_wake(condition, INT_MAX, CALLER);
}

void thrd_yield(void) {
    threads_yield();
}

int thrd_sleep(const struct timespec *duration, struct timespec *remaining) {
    (void)duration, (void)remaining;
    threads_yield();
    return 0;
}

int tss_create(pthread_key_t *key, void (*destructor)(void *)) {
    return result_of(pthread_key_create(key, destructor));
}

// The function never runs, so its type does not matter.
int thrd_create(pthread_t *thread, void *(*function)(void *), void *argument) {
    return result_of(pthread_create(thread, NULL, function, argument));
}
