#include "thread/sleep.h"

#include "base/accesses.h"
#include "thread/threads.h"

enum { BRIEF_SECONDS = 10 };

static struct sleeper {
    const volatile void *address; // null if it is awake
    uint32_t since;
} sleepers[MAX_THREADS + 1];
static uint32_t sleeps;

bool sleep_is_brief(const struct timespec *duration) {
    return duration && duration->tv_sec <= BRIEF_SECONDS;
}

bool sleep_ends_soon(clockid_t clock, const struct timespec *deadline) {
    struct timespec now;
    return deadline && clock_gettime(clock, &now) == 0 && deadline->tv_sec <= now.tv_sec + BRIEF_SECONDS;
}

void sleep_prepare(const volatile void *address) {
    accesses_note(WRITE, address, 1);
    sleepers[threads_current()] = (struct sleeper){address, sleeps++};
}

bool sleep_until_woken(bool times_out) {
    struct sleeper *self = &sleepers[threads_current()];
    for (const volatile void *address = self->address; self->address;) {
        if (times_out && threads_are_stuck()) {
            self->address = NULL;
            return false;
        }
        threads_wait(address);
        accesses_note(READ, address, 1);
    }
    return true;
}

int sleep_wake(const volatile void *address, int most) {
    accesses_note(WRITE, address, 1);
    int woken = 0;
    for (; woken < most; woken++) {
        struct sleeper *first = NULL;
        for (struct sleeper *sleeper = sleepers; sleeper <= sleepers + MAX_THREADS; sleeper++)
            if (sleeper->address == address && (!first || sleeper->since < first->since))
                first = sleeper;
        if (!first)
            break;
        first->address = NULL;
    }
    return woken;
}

void sleep_wake_all(void) {
    accesses_note_unknown();
    for (int thread = 0; thread <= MAX_THREADS; thread++)
        sleepers[thread].address = NULL;
}
