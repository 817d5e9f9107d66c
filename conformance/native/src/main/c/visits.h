// How often the calling thread has come to each place in the runtime.
#pragma once

#include "support.h"

// A run gets to the nth visit of a place by stopping n times, so a loop costs the square of its length.
enum { MAX_OCCURRENCE = 99999 };

#define LONG_LOOP "a loop in one call goes round too often to switch threads at each turn"

struct visits {
    uintptr_t code;
    uint32_t round, count;
    // At the last visit: a hash of the thread's state, and how often that had differed at any place.
    uint32_t state, changes;
    // The visits in a row with no change since the one before.
    uint32_t repeats;
};

// Counts a visit. `state` is a hash of whatever shows that the thread is getting somewhere.
const struct visits *visits_count(uintptr_t code, uint32_t state);

void visits_forget(void);
