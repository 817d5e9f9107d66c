// One run of the program, with all that the earlier folders offer.
#pragma once

#include "heap/heap.h"
#include "thread/threads.h"

struct run {
    enum heap_mode heap;
    // Null if the program has no threads.
    const struct strategy *strategy;
    // The steps before the threads do the same under every schedule, so they need checking only once.
    bool checks_first_steps;
};

// Due once the runtime has been tried out. `prologue` is called at the start of each run.
void run_set_up(void (*prologue)(void));

bool run_can_schedule(void);

// Whether a release makes an atomic write or lets go of a lock, in instrumented code. Assembly shows neither.
bool run_can_see_orders(void);

// Leaves a history, and the schedule that was taken.
void run(struct run);

// The heap of the last run, and whether its threads might have done something else on a heap that reuses blocks.
enum heap_mode run_heap(void);
bool run_could_have_reused(void);
