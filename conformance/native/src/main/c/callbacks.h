// Turns what the runtime calls back during a run into events, and runs the hooks.
#pragma once

#include "adapter.h"
#include "program.h"

// From now on the adapter's callbacks are the run's. `run_hook` is given each hook that is due.
void callbacks_begin(void (*run_hook)(struct block));

// Adds an event for each warning that the runtime has printed since the last call.
void callbacks_read_warnings(void);
