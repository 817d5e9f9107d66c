#include "thread/system_calls.h"

#include "base/accesses.h"
#include "base/libc.h"
#include "thread/fibers.h"
#include "thread/sleep.h"
#include "thread/threads.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/syscall.h>

static long wait_on(volatile int *word, int expected, bool times_out) {
    accesses_note(READ, word, sizeof *word);
    if (*word != expected)
        return -EAGAIN;
    sleep_prepare(word);
    return sleep_until_woken(times_out) ? 0 : -ETIMEDOUT;
}

// With priority inheritance, the kernel itself takes and releases the lock.
static long lock_for_caller(volatile int *word, bool waits) {
    for (; accesses_note(WRITE, word, sizeof *word), *word != 0; threads_wait(word)) {
        if ((*word & FUTEX_TID_MASK) == fibers_thread_id())
            return -EDEADLK;
        if (!waits)
            return -EAGAIN;
    }
    *word = fibers_thread_id();
    return 0;
}

static long futex(volatile int *word, int operation, int value, const struct timespec *limit) {
    clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    switch (operation & FUTEX_CMD_MASK) {
    case FUTEX_WAIT: return wait_on(word, value, sleep_is_brief(limit));
    case FUTEX_WAIT_BITSET: return wait_on(word, value, sleep_ends_soon(clock, limit));
    case FUTEX_WAKE: return sleep_wake(word, value);
    // To wake more threads than were meant is allowed, since a futex wait may return for no reason.
    case FUTEX_WAKE_BITSET: return sleep_wake(word, MAX_THREADS + 1);
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE: sleep_wake_all(); return 0;
    case FUTEX_LOCK_PI: return lock_for_caller(word, true);
    case FUTEX_TRYLOCK_PI: return lock_for_caller(word, false);
    case FUTEX_UNLOCK_PI: accesses_note(WRITE, word, sizeof *word); return *word = 0;
    default: return -ENOSYS;
    }
}

bool system_calls_emulate(long number, const long argument[6], long *result) {
    *result = 0;
    if (number == SYS_futex)
        *result = futex((int *)argument[0], (int)argument[1], (int)argument[2], (const struct timespec *)argument[3]);
    else if (number == SYS_sched_yield || number == SYS_nanosleep || number == SYS_clock_nanosleep)
        threads_yield();
    else if (number == SYS_gettid)
        *result = fibers_thread_id();
    else
        return false;
    return true;
}

// These come before libc's.

long syscall(long number, ...) {
    long word[6], result;
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < COUNT_OF(word); i++)
        word[i] = va_arg(arguments, long);
    va_end(arguments);

    if (!system_calls_emulate(number, word, &result)) {
        accesses_note_unknown();
        return libc()->syscall(number, word[0], word[1], word[2], word[3], word[4], word[5]);
    }
    if (result < 0)
        errno = (int)-result;
    return result < 0 ? -1 : result;
}

pid_t gettid(void) {
    return fibers_thread_id();
}

int sched_yield(void) {
    threads_yield();
    return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *remaining) {
    (void)duration, (void)remaining;
    return sched_yield();
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *remaining) {
    (void)clock, (void)flags;
    return nanosleep(time, remaining);
}

int usleep(useconds_t duration) {
    (void)duration;
    return sched_yield();
}

unsigned sleep(unsigned duration) {
    (void)duration;
    return (unsigned)sched_yield();
}
