// Threads that the runtime starts for itself. They are created, but never run: they would take no turns, and a forked
// child would not have those of its parent. What a run shows without them is still what a slow thread would cause,
// except for a hang or a leak.
#pragma once

#include "base/support.h"

// Whether the runtime started one while it was set up, or in the last run.
bool background_thread_exists(void);
