// The events of one run. It is shared, so it outlives the run that writes it.
#pragma once

#include "base/support.h"

// The end of an ABANDONED run is the driver's doing, so its history is never sent.
enum outcome { UNFINISHED, COMPLETED, ABORTED, CRASHED, HUNG, USED_AFTER_FREE, OUT_OF_BOUNDS, ABANDONED };

// What the set-up is doing, to say if the runtime fails there. Null once the set-up is over.
extern const char *set_up_step;

// Leaves the run. By default the run is a process of its own, which exits.
extern void (*leave_run)(void);

void history_set_up(void);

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

// Notes that the running thread was stopped at this place, which the @ in the line stands for. To name a place is slow,
// so it is put off until the line is printed. Histories that differ only in these are the same.
void history_switch(uintptr_t code, const char *line);

// How much text there is so far.
size_t history_position(void);

// What is still allocated. A later census replaces an earlier one, and -1 objects withdraw it.
void history_census(long live_objects, long stale_entries);
bool history_shows_leak(void);

// The program has run to its end. Events and gaps are dropped from now on, but the run can still end badly.
void history_seal(void);
bool history_is_sealed(void);

// Ends the history, unless it has ended already. `code` may be 0.
void history_end(enum outcome, uintptr_t code, const char *detail);

// Ends the history and, with it, the run.
_Noreturn void end_run(enum outcome, uintptr_t code, const char *detail);

// Notes that something planned was not tried or not seen. The reason must be a constant, and the first one is kept.
void history_gap(const char *reason);

// That reason, or null.
const char *history_gap_reason(void);

// Ends the run, with a gap, at a limit of the driver.
_Noreturn void abandon_run(const char *reason);

// For after the run: replaces how it ended, with a gap if there is a reason.
void history_revise(enum outcome, const char *reason);

// Adds this to the detail of a run that did not complete.
void history_explain(const char *format, const char *text);

enum outcome history_outcome(void);

// Equal for two histories that a judge cannot tell apart.
uint64_t history_hash(void);

// Calls the function with each place that the history names.
void history_each_place(void (*function)(uintptr_t code));

// `name` gives a place's word, or null for one that is not in the runtime. `interleave` may be null. It prints other
// lines that belong up to a position, and returns the position of the next.
void history_print(const char *(*name)(uintptr_t code), size_t (*interleave)(size_t position));
