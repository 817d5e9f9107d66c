// The stacks that say where in the runtime a run went wrong. They are slow to take, so only a program that asks gets
// them.
#pragma once

#include "base/support.h"

// The frames that are in the runtime, innermost first.
struct stack {
    int thread;
    int depth;
    uintptr_t frame[12];
};

void stacks_set_up(void);

// Starts a run.
void stacks_reset(void);

// Whether the calling thread is inside the unwinder, whose locks and blocks are none of the runtime's.
bool stacks_is_unwinding(void);

// The calling thread's. It goes through a signal handler's frame.
struct stack stacks_take(void);

// Keeps a stack to be printed. `role` is its word in the protocol, and must be a constant.
void stacks_keep(const char *role, struct stack);

// The same, in place of an earlier one of this role and thread. One of depth 0 only takes that back.
void stacks_replace(const char *role, struct stack);

// The kept stack of this role and thread, or null.
const struct stack *stacks_find(const char *role, int thread);

// Prints those that have been kept, and the file and offset of each place that they or the history name.
void stacks_print(void);
