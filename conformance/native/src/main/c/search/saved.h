// The strategy that follows a given schedule, and the words that a schedule is saved in.
#pragma once

#include "heap/heap.h"
#include "thread/threads.h"

void saved_set_up(void);

// The schedule that the strategy follows. It is shared.
extern struct schedule *saved_schedule;
extern const struct strategy saved_strategy;

// The strategy for a repetition of the program, which follows what the run did the first time.
extern const struct strategy repeating_strategy;

// The thread to run next, if this is the departure's point, or else 0.
int saved_departure(const struct departure *, const struct point *);

// Prints the protocol's line, unless this is the default schedule on the poisoned heap.
void saved_print(const struct schedule *, enum heap_mode);

// Returns false if the words are no schedule of this driver's, or name a place that the runtime does not have.
bool saved_parse(const char *words, struct schedule *, enum heap_mode *);

// How many of the words are preemptions, or -1 if they are no schedule of this driver's.
int saved_preemptions(const char *words);
