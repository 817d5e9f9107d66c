#include "thread/background.h"

#include "base/libc.h"
#include "base/progress.h"

#include <stdio.h>

static bool started_in_this_process;

bool background_thread_exists(void) {
    return started_in_this_process || progress->started_thread;
}

static void *stand_still(void *unused) {
    for (;;)
        pause();
    return unused;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
    (void)function, (void)argument;
    // If the set-up then fails or stalls, this is shown as the likely cause.
    if (!started_in_this_process)
        fputs("the runtime starts a thread of its own, which the driver does not run\n", stderr);
    started_in_this_process = progress->started_thread = true;
    return libc()->pthread_create(thread, attributes, stand_still, NULL);
}
