// A count under a spin lock, or an atomic one. Every variant is right in each sequentially consistent run.
#include <arccheck.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

static const enum {
    SPIN_LOCK,
    RACES_ON_FLAG, // beside a correct lock, as real runtimes do
    FLAGS_IN_ONE_ORDER,
    // These lack an order.
    DECREMENTS_RELAXED,
    UNLOCKS_WITH_LATER_STORE,
    FLAGS_WITH_RELEASE,
    TRIES_ONCE,
} variant = VARIANT;

static atomic_int is_locked, wants[2];
static bool has_counted;

// The locks of flags are for two threads, and the main thread runs alone.
static int self(void) {
    static atomic_int threads;
    static _Thread_local int number;
    if (number == 0)
        number = atomic_fetch_add_explicit(&threads, 1, memory_order_relaxed) + 1;
    return number % 2;
}

static bool raises_flag_alone(void) {
    if (variant == FLAGS_IN_ONE_ORDER) {
        wants[self()] = 1;
        return !wants[1 - self()];
    }
    atomic_store_explicit(&wants[self()], 1, memory_order_release);
    return !atomic_load_explicit(&wants[1 - self()], memory_order_acquire);
}

static const bool has_flags = variant == FLAGS_IN_ONE_ORDER || variant == FLAGS_WITH_RELEASE;

static void unlock(void) {
    if (has_flags) {
        atomic_store_explicit(&wants[self()], 0, memory_order_release);
    } else if (variant == UNLOCKS_WITH_LATER_STORE) {
        atomic_store_explicit(&is_locked, 2, memory_order_release);
        atomic_store_explicit(&is_locked, 0, memory_order_relaxed);
    } else {
        atomic_store_explicit(&is_locked, 0, memory_order_release);
    }
}

static void lock(void) {
    for (int open = 0; !has_flags && !atomic_compare_exchange_strong(&is_locked, &open, 1); open = 0)
        sched_yield();
    while (has_flags && !raises_flag_alone()) {
        if (self() == 1)
            unlock();
        while (wants[1 - self()])
            sched_yield();
    }
}

static long add(void *object, long more) {
    if (variant == DECREMENTS_RELAXED)
        return atomic_fetch_add_explicit((atomic_long *)object, more, memory_order_relaxed) + more;
    if (variant == TRIES_ONCE) {
        long old = *(atomic_long *)object, seen = old;
        // It takes a failure that leaves the expected value as it was for a success.
        while (!atomic_compare_exchange_weak((atomic_long *)object, &seen, old + more) && seen != old)
            old = seen;
        return old + more;
    }
    if (variant == RACES_ON_FLAG && *(volatile bool *)&has_counted != (more < 0))
        has_counted = more < 0;
    lock();
    long count = *(long *)object += more;
    unlock();
    return count;
}

static void *allocate(void) {
    long *count = malloc(sizeof *count);
    *count = 1;
    return count;
}

static void *retain(void *object) {
    add(object, 1);
    return object;
}

static void release(void *object) {
    if (add(object, -1) == 0) {
        arccheck_dealloc(object);
        free(object);
    }
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    adapter->deviations = ARCCHECK_NO_NIL_COUNTS | ARCCHECK_NO_DYING_RETAINS;
    adapter->allocate = allocate;
    adapter->retain = retain;
    adapter->release = release;
}
