#pragma once

#include "support.h"

// Does the plainest things with each class, and fails if one goes wrong: that is far likelier a slip in the set-up than
// a defect. It also gets the runtime's lazy initialization done, which would otherwise fill every schedule.
void self_test_run(void);

// Whether each object was a new block of the heap. If the runtime has an allocator of its own, a leak cannot be seen.
bool self_test_can_count_objects(void);

// Whether a release made an atomic write or let go of a lock, in instrumented code. Assembly shows neither.
bool self_test_can_see_orders(void);

// Finds that out. The runtime's code must have been set up.
void self_test_watch_release(void);
