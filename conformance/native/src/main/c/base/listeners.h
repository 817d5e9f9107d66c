// How a folder tells those after it what is going on, since it cannot include them. Each starts as a function that does
// nothing.
#pragma once

#include "base/support.h"

enum action { ACTION_READ = 1, ACTION_WRITE = 2, ACTION_UPDATE = ACTION_READ | ACTION_WRITE };

// An order is one of the compiler's __ATOMIC constants, or one of these.
enum { ORDER_PLAIN = __ATOMIC_SEQ_CST + 1, ORDER_LOCK, ORDER_UNLOCK };

// An access that the runtime makes, or has the driver make, from the place `code`.
struct touch {
    const volatile void *address;
    size_t size;
    enum action action;
    uintptr_t code;
};

// What matters only to someone who debugs a run. Where one has an address, it is given here.
enum moment {
    MOMENT_BEGINS,    // the program is about to be played for the first time
    MOMENT_CALL,      // the running thread is about to begin a call
    MOMENT_DEALLOC,   // it has entered a dealloc method
    MOMENT_PAUSED,    // it is being forced aside
    MOMENT_RESUMED,   // it has been given the turn
    MOMENT_WAITS,     // it waits, for the lock at this address if that is known
    MOMENT_STALLED,   // the same, and it may be killed at any time
    MOMENT_GOES_ON,   // it has got somewhere
    MOMENT_READS,     // it is about to read this address
    MOMENT_UPDATES,   // it is about to update this address atomically
    MOMENT_LOCKED,    // it has taken this lock
    MOMENT_ALLOCATED, // it has been given this block
    MOMENT_FREED,     // it has freed this block, which is now filled with the second address
    MOMENT_FAILED,    // it has crashed, or misused this address
    MOMENT_CORRUPTED, // this address turns out to have been written to after it was freed
    MOMENT_REPEATS,   // the program is about to be run once more, to look for a leak
    MOMENT_ENDING,    // the run is about to end
};

extern struct listeners {
    // The access is about to be made. Other threads may run first, and the run may end if the access is wrong.
    void (*reach)(const struct touch *);
    // The access is being made, with this order.
    void (*order)(const struct touch *, int order);
    // The same for an atomic load, which has put its result in `value`. It may be given an older one there.
    void (*load)(const struct touch *, int order, void *value);
    // A weak compare-and-swap has found what it expected. Returns whether it is to fail all the same.
    bool (*fails_spuriously)(const struct touch *);
    void (*fence)(int order);
    // The running thread waits, for what is at this address if that is known.
    void (*waits)(const volatile void *address);
    // The running thread does something that may order threads, and declares no order for it.
    void (*unfollowed)(void);
    // `detail` is a size or a second address.
    void (*moment)(enum moment, const volatile void *address, uintptr_t detail);
} listeners;
