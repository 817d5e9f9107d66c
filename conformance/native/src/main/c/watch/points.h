// Turns the accesses of a racing thread into points for the scheduler, and tells a loop that waits from one that works.
#pragma once

#include "base/support.h"

struct visit {
    uintptr_t code, address;
    size_t size; // as much as is certain to be readable there
    enum {
        VISIT_SHARED,
        VISIT_PRIVATE, // on the thread's own stack
        VISIT_CALL,    // of a function outside the runtime, whose address this is
    } kind;
    bool writes;
};

void points_set_up(void);

// The running thread is about to make this access. Others may run first. Returns which visit to the place this is, or 0
// if it is no point.
uint32_t points_visit(const struct visit *);

// The same for an access whose point has been passed already. It only helps to tell whether the thread waits.
void points_observe(const struct visit *);

// It is about to begin a call or one of its repetitions, or has ended one.
void points_restart(bool is_new_call);
