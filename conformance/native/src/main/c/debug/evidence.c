#include "debug/evidence.h"

#include "base/listeners.h"
#include "debug/blocks.h"
#include "debug/holders.h"
#include "debug/stacks.h"
#include "protocol/history.h"
#include "thread/threads.h"

// Only the first few deallocs are kept, which are those of a shrunk trace. A thread that has waited a few times over
// is at its lock, and not on its way there.
enum { MAX_DEALLOCS = 32, SETTLED_WAITS = 3 };

static int deallocs;
static unsigned waits[MAX_THREADS + 1]; // since each thread last got somewhere

static void note_wait(const volatile void *lock, bool is_needed) {
    holders_waits(lock);
    if (++waits[threads_current()] <= SETTLED_WAITS || is_needed)
        stacks_replace("waits", stacks_take());
}

static void note_progress(void) {
    if (waits[threads_current()])
        stacks_replace("waits", (struct stack){.thread = threads_current()});
    waits[threads_current()] = 0;
}

// The first run also sets up what the runtime keeps for good, so a leak is explained by the first repetition.
static void note_repetition(uintptr_t earlier) {
    if (earlier == 0)
        blocks_restart();
    else
        blocks_stop();
}

static void note_end(enum outcome outcome) {
    if (outcome == HUNG)
        holders_explain();
    if (history_shows_leak())
        blocks_explain_leaks();
}

static void on_moment(enum moment moment, const volatile void *address, uintptr_t detail) {
    // Repetitions are many, and only how they end is of interest.
    bool is_routine = moment == MOMENT_DEALLOC || moment == MOMENT_PAUSED || moment == MOMENT_READS ||
                      moment == MOMENT_UPDATES || moment == MOMENT_LOCKED;
    if (stacks_is_unwinding() || (is_routine && history_is_sealed()))
        return;
    switch (moment) {
    case MOMENT_DEALLOC:
        if (++deallocs <= MAX_DEALLOCS)
            stacks_keep("dealloc", stacks_take());
        break;
    case MOMENT_PAUSED: stacks_keep("paused", stacks_take()); break;
    case MOMENT_WAITS: note_wait(address, false); break;
    case MOMENT_STALLED: note_wait(NULL, true), holders_explain(); break;
    case MOMENT_GOES_ON: note_progress(); break;
    case MOMENT_READS: holders_reads(address); break;
    case MOMENT_UPDATES: holders_updates(address, detail); break;
    case MOMENT_LOCKED: holders_locked(address); break;
    case MOMENT_ALLOCATED: blocks_allocated(address, detail); break;
    case MOMENT_FREED: blocks_freed(address, detail); break;
    case MOMENT_FAILED: stacks_keep("failed", stacks_take()), blocks_explain((uintptr_t)address); break;
    case MOMENT_CORRUPTED: blocks_explain((uintptr_t)address); break;
    case MOMENT_BEGINS: blocks_restart(); break;
    case MOMENT_REPEATS: note_repetition(detail); break;
    case MOMENT_ENDING: note_end((enum outcome)detail); break;
    case MOMENT_CALL:
    case MOMENT_RESUMED: break;
    }
}

void evidence_set_up(void) {
    stacks_set_up();
    blocks_set_up();
    holders_set_up();
    // The unwinder sets itself up when it is first used.
    stacks_take();
}

void evidence_begin(void) {
    stacks_reset();
    listeners.moment = on_moment;
}
