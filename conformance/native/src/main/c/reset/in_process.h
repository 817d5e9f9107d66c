// Makes a run in this process, and then undoes it. That is possible only for a run that leaves the kernel alone.
#pragma once

#include "base/support.h"

// Takes the process as it is for the start of every run. Returns false if this machine does not allow that.
bool in_process_set_up(void);

// Returns false if the run was given up: it made a system call, got a signal, stalled, or wrote too many pages. It is
// undone either way. `body` ends the run.
bool in_process_run(void (*body)(void));
