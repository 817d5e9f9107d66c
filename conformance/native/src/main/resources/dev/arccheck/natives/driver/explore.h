// The runs that one program is worth.
#pragma once

#include "program.h"

// Sends the history of the last run, with its schedule if it has one. Returns whether another is wanted.
typedef bool history_sink(const char *schedule);

// Returns true when there are no more runs, and false if the sink wanted no more.
bool explore(const struct program *, history_sink *);
