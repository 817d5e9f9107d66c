// What a run shows to whoever watches it for a hang.
#pragma once

#include "base/support.h"

extern struct progress {
    // Changes whenever the run gets anywhere.
    volatile uint64_t pulse;
    // Calls into the runtime so far. One call may have to undo them all, so it is given that much longer.
    volatile uint64_t calls;
    // The run may have made a system call, and so printed something or loaded a library.
    volatile bool has_used_kernel;
    // The runtime started a thread of its own.
    volatile bool started_thread;
} * progress;

void progress_set_up(void);
