// Notes conflicting plain accesses of an instrumented runtime that are not ordered.
#pragma once

#include "base/listeners.h"

void data_races_set_up(void);

// The running thread makes this plain access.
void data_races_access(const struct touch *);
