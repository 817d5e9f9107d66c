// What some threads have touched, and whether another thread's accesses conflict with it.
#pragma once

#include "base/accesses.h"
#include "base/memory.h"

struct touched {
    // By kind of access: ranges of addresses that are in order and apart.
    struct ranges {
        size_t count;
        struct range range[4096];
    } by[EVENT + 1];
};

enum conflict {
    // The accesses give the same run whether they come before those threads' or after.
    NO_CONFLICT,
    // The order matters, but those threads touch the same either way.
    CHANGES_ORDER,
    // Those threads may take another path.
    CHANGES_PATH,
};

void touched_clear(struct touched *);
void touched_add(struct touched *, const struct access *);

// The greatest conflict that any of these accesses has.
enum conflict touched_conflict(const struct touched *, const struct access *begin, const struct access *end);
