// Stops a run for a debugger to attach to. That is put off until the schedule has made its last switch, since up to
// there the driver needs the signals that a debugger would take.
#pragma once

#include "program.h"

// The next run is the one to stop, and is to say so on `out`.
void debugger_want(const struct program *, FILE *out);
bool debugger_is_wanted(void);

// The running thread is about to begin a call, or has been given the turn. `may_stop` says whether all switches are
// made.
void debugger_before_call(bool may_stop);
void debugger_resumed(bool may_stop);

// The driver is about to end the run, for a reason that no signal has shown the debugger.
void debugger_run_failed(void);
