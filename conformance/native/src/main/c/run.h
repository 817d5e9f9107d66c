// One run of a program, in a child of its own.
#pragma once

#include "heap.h"
#include "program.h"
#include "threads.h"

// Leaves a history, and a recording if there is a schedule. A program without threads takes none.
void run(const struct program *, enum heap_mode, const struct schedule *);
