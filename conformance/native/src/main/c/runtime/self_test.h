// Does the plainest things with each class before any program is run. That gets the runtime's lazy initialization done,
// which would otherwise fill every schedule.
#pragma once

#include "base/support.h"

// With a user's adapter, anything that goes wrong is far likelier a slip than a defect, so the set-up fails and shows
// the trace. With a built-in one it is the runtime's doing, so that part is left out here, for a program to find.
void self_test_run(void);

// Whether each object was a new block of the heap. If the runtime has an allocator of its own, a leak cannot be seen.
bool self_test_can_count_objects(void);

// Whether an object can be made, retained and released.
bool self_test_can_release(void);
