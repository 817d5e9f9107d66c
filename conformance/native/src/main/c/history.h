// The events of one run, in memory that outlives the child that writes them.
#pragma once

#include "order.h"

#include <stdio.h>

// The end of an ABANDONED run is the driver's doing, so its history is never sent.
enum outcome { UNFINISHED, COMPLETED, ABORTED, CRASHED, HUNG, USED_AFTER_FREE, ABANDONED };

// Starts an empty history.
void history_reset(void);

// Adds one line of the protocol. The format may hold only %s and %u.
void history_add(const char *format, ...) PRINTF_LIKE(1);

// Adds a message to an object, which has this name.
void history_message(const char *selector, const void *object, const char *name);

// If the last event is the same message, counts it once more and returns true.
bool history_repeat_message(const char *selector, const void *object);

// Says whose events follow.
void history_thread(int thread);

// The current thread was stopped before this instruction.
void history_switch(uintptr_t code);

// A dealloc had another thread's use of its object to be ordered after.
void history_order_checked(void);

// The dealloc of this object, which has just begun, is not ordered after that thread's use. `nearest` may be null.
void history_unordered(unsigned object, int thread, const struct edge *nearest);
bool history_is_unordered(void);

// Plain accesses at these two places raced.
void history_data_race(uintptr_t first, uintptr_t second);

// What is still allocated. A later census replaces an earlier one.
void history_census(long live_objects, long stale_entries);

// Ends the history, unless it has ended already. Events added after that are dropped. `code` may be 0.
void history_end(enum outcome, uintptr_t code, const char *detail);

// Ends the history and, with it, the child.
_Noreturn void end_run(enum outcome, uintptr_t code, const char *detail);

// Notes that something planned was not tried or not seen. The reason must be a constant, and the first one is kept.
void history_gap(const char *reason);

// That reason, or null.
const char *history_gap_reason(void);

// Ends the child, with a gap, at a limit of the driver.
_Noreturn void abandon_run(const char *reason);

// Takes back a hang or a leak that the driver may have caused, and leaves a gap for it.
void history_excuse(const char *reason);

// Adds what the runtime printed to the detail of a run that did not complete.
void history_quote(const char *output_text);

enum outcome history_outcome(void);

void history_print(FILE *out, bool with_unordered);
