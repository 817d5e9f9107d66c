// A runtime that never frees, refuses to count a dead object, and puts off a racing thread's releases until it ends.
#include <arccheck.h>
#include <stdatomic.h>
#include <stdlib.h>

static const enum { NONE, ADDS_FIRST, RELEASES_THE_DEAD, LOSES_A_RELEASE, ENDS_SLOWLY } fault = FAULT;

// Only a thread that has started and not ended has one.
static _Thread_local struct {
    size_t length;
    void *object[64];
} * queue;

static bool add_unless_zero(atomic_long *count, long more, long *old) {
    for (*old = *count; *old != 0;)
        if (atomic_compare_exchange_strong(count, old, *old + more))
            return true;
    return false;
}

static void *allocate(void) {
    atomic_long *count = malloc(sizeof *count);
    *count = 1;
    return count;
}

static void pass_through_lock(void) {
    static atomic_flag lock = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&lock))
        continue;
    atomic_flag_clear(&lock);
}

static void *retain_if_live(void *object) {
    long old;
    if (fault == ENDS_SLOWLY)
        pass_through_lock();
    if (fault != ADDS_FIRST)
        return add_unless_zero(object, 1, &old) ? object : NULL;
    if ((*(atomic_long *)object)++ != 0)
        return object;
    (*(atomic_long *)object)--;
    return NULL;
}

static bool refuses_release(void *object) {
    long old;
    if (add_unless_zero(object, -1, &old) && old == 1)
        arccheck_dealloc(object);
    return old == 0 && fault != RELEASES_THE_DEAD;
}

static void release(void *object) {
    if (queue && queue->length < sizeof queue->object / sizeof *queue->object)
        queue->object[queue->length++] = object;
    else
        refuses_release(object);
}

static void thread_start(void) {
    queue = calloc(1, sizeof *queue);
}

// All is left to the thread's end, which a runtime may do.
static void collect(void) {}

static void thread_end(void) {
    __typeof__(queue) due = queue;
    queue = NULL;
    for (size_t i = fault == LOSES_A_RELEASE; i < due->length; i++)
        release(due->object[i]);
    free(due);
    if (fault == ENDS_SLOWLY) {
        // More accesses than the driver follows in a whole race, and then a lock that a paused thread may hold.
        for (volatile int left = 2 << 20; left > 0; left--)
            continue;
        pass_through_lock();
    }
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    adapter->deviations = ARCCHECK_NO_NIL_COUNTS | ARCCHECK_NO_DYING_RETAINS;
    adapter->allocate = allocate;
    adapter->retain = adapter->retain_if_live = retain_if_live;
    adapter->release = release;
    adapter->refuses_release = refuses_release;
    adapter->thread_start = thread_start;
    adapter->thread_end = thread_end;
    adapter->collect = collect;
}
