// The strategy that tries every schedule with a given number of preemptions, less those that cannot give a new history.
#pragma once

#include "heap/heap.h"

void complete_set_up(void);

// `after_run` is told whether the run is one of those schedules, or only on the way to them. It returns whether to go
// on, and so does this.
bool complete_search(int preemptions, enum heap_mode, bool (*after_run)(bool is_result));
