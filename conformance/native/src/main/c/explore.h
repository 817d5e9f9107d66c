// The runs that one program is worth.
#pragma once

#include "program.h"

// Takes the history of the last run, with its schedule if it has one, and with or without a missing order. Returns
// false if no more are wanted.
typedef bool history_sink(const char *schedule, bool with_unordered);

// Returns why some of them were not made or not seen to their end, or null if all were.
const char *explore(const struct program *, history_sink *);

// Makes only the run that the program asks to have debugged, and says on `out` where it has stopped.
void explore_for_debugger(const struct program *, FILE *out);
