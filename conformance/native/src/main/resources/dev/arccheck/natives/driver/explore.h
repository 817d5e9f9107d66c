// The runs that one program is worth.
#pragma once

#include "program.h"

// Takes the history of the last run, with its schedule if it has one. Returns false if no more are wanted.
typedef bool history_sink(const char *schedule);

void explore(const struct program *, history_sink *);
