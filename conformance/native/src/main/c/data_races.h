// Notes conflicting plain accesses of an instrumented runtime that are not ordered.
#pragma once

#include "support.h"

// The running thread does this, at that place in the runtime.
void data_races_access(const volatile void *address, size_t size, bool writes, uintptr_t code);
