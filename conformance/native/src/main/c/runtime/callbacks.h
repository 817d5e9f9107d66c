// Turns what the runtime calls back during a run into events, and runs the hooks.
#pragma once

#include "protocol/program.h"
#include "runtime/adapter.h"

// From now on the adapter's callbacks are the run's. `run_hook` is given each hook that is due.
void callbacks_begin(void (*run_hook)(struct block));

// Adds an event for each warning that the runtime has printed since the last call. A run that prints is forked, and its
// output goes to a file of its own.
void callbacks_read_warnings(void);
