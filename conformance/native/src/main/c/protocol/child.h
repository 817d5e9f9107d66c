// A run in a process of its own.
#pragma once

#include "base/support.h"

// Ends the history of a run whose process has ended with this status, unless the run did so itself. `stall` says why it
// was killed, if it was. `output` is the file that it printed to, which is then emptied.
void child_end_history(int status, const char *stall, int output);
