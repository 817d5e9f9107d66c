// The strategy that switches threads at random. Each place in the runtime's code gets the same share of the pauses,
// however seldom it runs, and a paused thread often waits until another has come upon the memory that it was using.
#pragma once

#include "thread/threads.h"

void sampled_set_up(void);

// Makes the next run this one of the program's samples. The first is 0, and counts the visits to each place.
void sampled_prepare(uint32_t sample);

extern const struct strategy sampled_strategy;
