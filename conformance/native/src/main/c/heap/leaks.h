// Tells a leak from memory that a runtime keeps on purpose, by running the program again and again.
#pragma once

#include "heap/heap.h"

void leaks_set_up(void);

// Due before the runs of each program.
void leaks_forget(void);

// The program has run once, and the heap was `before` at its start. Calls `repeat` for as long as each repetition
// leaves more blocks behind, and puts those in the history's census if that goes on for too long.
void leaks_look_for(struct heap_census before, void (*repeat)(void));
