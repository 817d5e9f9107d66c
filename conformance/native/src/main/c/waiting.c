// The ways in which a runtime waits, other than for a lock. These definitions come before libc's, and each passes the
// turn on instead of blocking.
#include "accesses.h"
#include "libc.h"
#include "threads.h"
#include "watch.h"

#include <linux/futex.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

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
    if (number == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET)) {
        watch_lock((void *)word[0]);
        return sched_yield();
    }
    // No thread of a run ever sleeps on a futex of the runtime's, so to wake one does nothing.
    if (number != SYS_futex || command != FUTEX_WAKE)
        accesses_note_unknown();

    return libc()->syscall(number, word[0], word[1], word[2], word[3], word[4], word[5]);
}
