// Happens-before in one run of a race, by the rules of C11, from the orders that an instrumented runtime declares. The
// scheduler's hand-offs add no edge, and neither does the join: the runtime cannot know of it.
#pragma once

#include "base/listeners.h"

void order_set_up(void);

// Until this is called in a run, nothing is followed.
void order_begin(void);

void order_atomic(const struct touch *, int order);
void order_fence(int order);

// The running thread does something that may order threads unseen.
void order_unfollowed(void);

// Whether the thread has done so since that time.
bool order_is_unfollowed(int thread, uint32_t time);

// The time of a new step of the running thread, or 0 if nothing is followed.
uint32_t order_now(void);

// Whether what a thread did up to that time happens before what the running thread does next.
bool order_covers(int thread, uint32_t time);

// Whether the thread has made an atomic write or let go of a lock since that time. If not, it keeps its orders in code
// that is not instrumented.
bool order_has_written(int thread, uint32_t time);

// How many of those the process has made, followed or not.
size_t order_writes(void);

// A write of that thread since that time, and the running thread's read of it, which come nearest to ordering the two.
struct edge {
    struct end {
        const char *order, *action;
        uintptr_t code;
        bool suffices;
    } write, read;
};
bool order_nearest_edge(int thread, uint32_t time, struct edge *);
