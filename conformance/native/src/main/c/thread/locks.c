#include "thread/locks.h"

#include "base/listeners.h"
#include "thread/fibers.h"
#include "thread/sleep.h"
#include "thread/threads.h"

#include <errno.h>

// The functions with POSIX's names come before libc's, and leave the lock's state to libc's own.

struct kind {
    size_t size;
    int (*attempt)(void *lock); // gives EBUSY if the caller has to wait
    int (*release)(void *lock);
};

static int try_lock(const struct kind *kind, void *lock, uintptr_t code) {
    listeners.reach(&(struct touch){lock, kind->size, ACTION_UPDATE, code});
    int error = kind->attempt(lock);
    if (error == 0) {
        listeners.order(&(struct touch){lock, kind->size, ACTION_READ, code}, ORDER_LOCK);
        listeners.moment(MOMENT_LOCKED, lock, 0);
    }
    return error;
}

static int lock(const struct kind *kind, void *lock, bool times_out, uintptr_t code) {
    int error;
    while ((error = try_lock(kind, lock, code)) == EBUSY) {
        if (times_out && threads_are_stuck())
            return ETIMEDOUT;
        threads_wait(lock);
    }
    return error;
}

static int unlock(const struct kind *kind, void *lock, uintptr_t code) {
    struct touch touch = {lock, kind->size, ACTION_WRITE, code};
    listeners.reach(&touch);
    listeners.order(&touch, ORDER_UNLOCK);
    return kind->release(lock);
}

#define KIND(name, type, attempt, release)                                                                             \
    static int attempt_##name(void *lock) {                                                                            \
        return attempt(lock);                                                                                          \
    }                                                                                                                  \
    static int release_##name(void *lock) {                                                                            \
        return release(lock);                                                                                          \
    }                                                                                                                  \
    static const struct kind name = {sizeof(type), attempt_##name, release_##name};

static int try_semaphore(sem_t *semaphore) {
    return libc()->sem_trywait(semaphore) == 0 ? 0 : errno == EAGAIN ? EBUSY : errno;
}

KIND(mutexes, pthread_mutex_t, libc()->pthread_mutex_trylock, libc()->pthread_mutex_unlock)
KIND(spin_locks, pthread_spinlock_t, libc()->pthread_spin_trylock, libc()->pthread_spin_unlock)
KIND(read_locks, pthread_rwlock_t, libc()->pthread_rwlock_tryrdlock, libc()->pthread_rwlock_unlock)
KIND(write_locks, pthread_rwlock_t, libc()->pthread_rwlock_trywrlock, libc()->pthread_rwlock_unlock)
KIND(semaphores, sem_t, try_semaphore, libc()->sem_post)

// Mutexes

int locks_lock_mutex(pthread_mutex_t *mutex, bool times_out, uintptr_t code) {
    enum { TYPE_BITS = 3 };
    if ((mutex->__data.__kind & TYPE_BITS) == PTHREAD_MUTEX_ERRORCHECK && mutex->__data.__owner == fibers_thread_id())
        return EDEADLK;
    return lock(&mutexes, mutex, times_out, code);
}

int locks_try_mutex(pthread_mutex_t *mutex, uintptr_t code) {
    return try_lock(&mutexes, mutex, code);
}

int locks_unlock_mutex(pthread_mutex_t *mutex, uintptr_t code) {
    return unlock(&mutexes, mutex, code);
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
    return locks_lock_mutex(mutex, false, CALLER);
}

int pthread_mutex_trylock(pthread_mutex_t *mutex) {
    return locks_try_mutex(mutex, CALLER);
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
    return locks_lock_mutex(mutex, sleep_ends_soon(CLOCK_REALTIME, deadline), CALLER);
}

int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *deadline) {
    return locks_lock_mutex(mutex, sleep_ends_soon(clock, deadline), CALLER);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    return locks_unlock_mutex(mutex, CALLER);
}

// Spin locks

int pthread_spin_lock(pthread_spinlock_t *spin_lock) {
    return lock(&spin_locks, (void *)spin_lock, false, CALLER);
}

int pthread_spin_trylock(pthread_spinlock_t *spin_lock) {
    return try_lock(&spin_locks, (void *)spin_lock, CALLER);
}

int pthread_spin_unlock(pthread_spinlock_t *spin_lock) {
    return unlock(&spin_locks, (void *)spin_lock, CALLER);
}

// Read-write locks

static int lock_rwlock(const struct kind *kind, pthread_rwlock_t *rwlock, bool times_out, uintptr_t code) {
    return rwlock->__data.__cur_writer == fibers_thread_id() ? EDEADLK : lock(kind, rwlock, times_out, code);
}

#define RWLOCK(mode, kind)                                                                                             \
    int pthread_rwlock_##mode##lock(pthread_rwlock_t *rwlock) {                                                        \
        return lock_rwlock(&kind, rwlock, false, CALLER);                                                              \
    }                                                                                                                  \
    int pthread_rwlock_try##mode##lock(pthread_rwlock_t *rwlock) {                                                     \
        return try_lock(&kind, rwlock, CALLER);                                                                        \
    }                                                                                                                  \
    int pthread_rwlock_timed##mode##lock(pthread_rwlock_t *rwlock, const struct timespec *deadline) {                  \
        return lock_rwlock(&kind, rwlock, sleep_ends_soon(CLOCK_REALTIME, deadline), CALLER);                          \
    }                                                                                                                  \
    int pthread_rwlock_clock##mode##lock(pthread_rwlock_t *rwlock, clockid_t clock, const struct timespec *deadline) { \
        return lock_rwlock(&kind, rwlock, sleep_ends_soon(clock, deadline), CALLER);                                   \
    }

RWLOCK(rd, read_locks)
RWLOCK(wr, write_locks)

int pthread_rwlock_unlock(pthread_rwlock_t *rwlock) {
    return unlock(&write_locks, rwlock, CALLER);
}

// Semaphores

static int through_errno(int error) {
    if (error)
        errno = error == EBUSY ? EAGAIN : error;
    return error ? -1 : 0;
}

int sem_wait(sem_t *semaphore) {
    return through_errno(lock(&semaphores, semaphore, false, CALLER));
}

int sem_trywait(sem_t *semaphore) {
    return through_errno(try_lock(&semaphores, semaphore, CALLER));
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    return through_errno(lock(&semaphores, semaphore, sleep_ends_soon(CLOCK_REALTIME, deadline), CALLER));
}

int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline) {
    return through_errno(lock(&semaphores, semaphore, sleep_ends_soon(clock, deadline), CALLER));
}

int sem_post(sem_t *semaphore) {
    return unlock(&semaphores, semaphore, CALLER);
}
