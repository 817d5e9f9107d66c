// The ways in which a runtime waits. These definitions come before libc's, and each passes the turn on instead of
// blocking. That keeps schedules exact, and shows a deadlock at once.
#include "accesses.h"
#include "threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define LOCK_BY_TRYING(name, type, attempt)                                                                            \
    int name(type *lock) {                                                                                             \
        int error;                                                                                                     \
        while (accesses_note(WRITE, lock, sizeof *lock), (error = attempt(lock)) == EBUSY)                             \
            threads_wait();                                                                                            \
        return error;                                                                                                  \
    }

LOCK_BY_TRYING(pthread_mutex_lock, pthread_mutex_t, pthread_mutex_trylock)
LOCK_BY_TRYING(pthread_spin_lock, pthread_spinlock_t, pthread_spin_trylock)
LOCK_BY_TRYING(pthread_rwlock_rdlock, pthread_rwlock_t, pthread_rwlock_tryrdlock)
LOCK_BY_TRYING(pthread_rwlock_wrlock, pthread_rwlock_t, pthread_rwlock_trywrlock)

int sched_yield(void) {
    threads_wait();
    return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *remaining) {
    (void)duration, (void)remaining;
    return sched_yield();
}

int usleep(useconds_t duration) {
    (void)duration;
    return sched_yield();
}

unsigned sleep(unsigned duration) {
    (void)duration;
    return (unsigned)sched_yield();
}

long syscall(long number, ...) {
    long word[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < COUNT_OF(word); i++)
        word[i] = va_arg(arguments, long);
    va_end(arguments);

    // A futex wait is allowed to return for no reason.
    int command = (int)word[1] & FUTEX_CMD_MASK;
    if (number == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET))
        return sched_yield();
    // No thread of a run ever sleeps on a futex of the runtime's, so to wake one does nothing.
    if (number != SYS_futex || command != FUTEX_WAKE)
        accesses_note_unknown();

    static long (*real)(long, ...);
    if (!real)
        *(void **)&real = dlsym(RTLD_NEXT, "syscall");
    return real(number, word[0], word[1], word[2], word[3], word[4], word[5]);
}
