#include "portable/caller.h"

#include "portable/crashes.h"
#include "runtime/adapter.h"
#include "runtime/operations.h"
#include "runtime/services.h"

#include <pthread.h>

// Deallocs may nest deeply, and some systems give a new thread little room.
enum { STACK_SIZE = 8 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_t caller;
static bool exists, is_to_end;

// The call that is under way, if any.
static void (*task)(void *), *argument;

void arccheck_destroy_thread_keys(void) {
    is_to_end = exists;
}

static void *serve(void *unused) {
    crashes_catch();
    pthread_mutex_lock(&lock);
    while (!is_to_end) {
        while (!task)
            pthread_cond_wait(&changed, &lock);
        task(argument);
        task = NULL;
        pthread_cond_signal(&changed);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

static void start(void) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0 || pthread_attr_setstacksize(&attributes, STACK_SIZE) != 0 ||
        pthread_create(&caller, &attributes, serve, NULL) != 0)
        fail("cannot start a thread");
    pthread_attr_destroy(&attributes);
    exists = true;
}

static void on_caller(void (*function)(void *), void *its_argument) {
    // A callback's calls are on that thread already.
    if (exists && pthread_equal(pthread_self(), caller)) {
        function(its_argument);
        return;
    }
    pthread_mutex_lock(&lock);
    if (!exists)
        start();
    task = function;
    argument = its_argument;
    pthread_cond_signal(&changed);
    while (task)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    if (is_to_end) {
        pthread_join(caller, NULL);
        exists = is_to_end = false;
        // A dealloc may have pushed one since the call.
        operations_close_pools();
    }
}

void caller_begin(void) {
    if (adapter.exit_thread)
        services.on_caller = on_caller;
}
