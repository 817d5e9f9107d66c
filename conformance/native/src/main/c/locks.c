// The locks that a runtime takes. These definitions come before libc's. A thread that finds one taken passes the turn
// on instead of blocking, which keeps schedules exact and shows a deadlock at once.
#include "accesses.h"
#include "hooks.h"
#include "libc.h"
#include "stacks.h"
#include "stepper.h"
#include "threads.h"
#include "watch.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

static void reach(const volatile void *lock, size_t size, uintptr_t code) {
    if (stacks_is_unwinding())
        return;
    stepper_hook(code, lock);
    accesses_note(WRITE, lock, size);
}

static int taken(int error, const volatile void *lock, uintptr_t code) {
    if (error == 0) {
        watch_lock(NULL);
        order_atomic(lock, ACTION_READ, ORDER_LOCK, code);
    }
    return error;
}

#define LOCK(type, name, attempt)                                                                                      \
    int attempt(type *lock) {                                                                                          \
        reach(lock, sizeof *lock, CALLER);                                                                             \
        return taken(libc()->attempt(lock), lock, CALLER);                                                             \
    }                                                                                                                  \
    int name(type *lock) {                                                                                             \
        int error;                                                                                                     \
        for (reach(lock, sizeof *lock, CALLER); (error = libc()->attempt(lock)) == EBUSY;) {                           \
            watch_lock(lock);                                                                                          \
            threads_wait();                                                                                            \
            accesses_note(WRITE, lock, sizeof *lock);                                                                  \
        }                                                                                                              \
        return taken(error, lock, CALLER);                                                                             \
    }

#define UNLOCK(type, name)                                                                                             \
    int name(type *lock) {                                                                                             \
        reach(lock, sizeof *lock, CALLER);                                                                             \
        order_atomic(lock, ACTION_WRITE, ORDER_UNLOCK, CALLER);                                                        \
        return libc()->name(lock);                                                                                     \
    }

LOCK(pthread_mutex_t, pthread_mutex_lock, pthread_mutex_trylock)
LOCK(pthread_spinlock_t, pthread_spin_lock, pthread_spin_trylock)
LOCK(pthread_rwlock_t, pthread_rwlock_rdlock, pthread_rwlock_tryrdlock)
LOCK(pthread_rwlock_t, pthread_rwlock_wrlock, pthread_rwlock_trywrlock)
UNLOCK(pthread_mutex_t, pthread_mutex_unlock)
UNLOCK(pthread_spinlock_t, pthread_spin_unlock)
UNLOCK(pthread_rwlock_t, pthread_rwlock_unlock)
UNLOCK(sem_t, sem_post)

int sem_trywait(sem_t *semaphore) {
    reach(semaphore, sizeof *semaphore, CALLER);
    return taken(libc()->sem_trywait(semaphore), semaphore, CALLER);
}

// This one really blocks, and the parent notices that.
int sem_wait(sem_t *semaphore) {
    reach(semaphore, sizeof *semaphore, CALLER);
    watch_lock(semaphore);
    return taken(libc()->sem_wait(semaphore), semaphore, CALLER);
}
