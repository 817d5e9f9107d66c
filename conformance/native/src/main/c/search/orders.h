// The log of what a race's threads do to memory, with the orders that an instrumented runtime declares. The checker
// works out happens-before from it, and which loads could have read an older value. docs/protocol.md has the lines.
#pragma once

#include "base/listeners.h"

void orders_set_up(void);

// Empties the log. Nothing is added until the threads begin.
void orders_reset(void);

// With `relaxes`, the program's stale reads and spurious failures are made in this run.
void orders_begin(bool heap_is_poisoned, bool relaxes);

// The running thread begins a call.
void orders_note_call(void);

// These serve as the listeners of the same names.
void orders_access(const struct touch *, int order);
void orders_load(const struct touch *, int order, void *value);
bool orders_fails_spuriously(const struct touch *);
void orders_fence(int order);
void orders_unfollowed(void);
void orders_waits(const volatile void *address);

// After the run: leaves out what only one thread touched, and gives a hash of the rest.
uint64_t orders_finish(void);

void orders_each_place(void (*function)(uintptr_t code));

// Prints the entries up to this position in the history's text, and returns that of the next, or SIZE_MAX.
size_t orders_print_up_to(size_t position);
