// The system calls by which a runtime waits or tells its threads apart. None of them reaches the kernel.
#pragma once

#include "base/support.h"

// If it is one of those, makes it, sets the result as the kernel would, and returns true.
bool system_calls_emulate(long number, const long argument[6], long *result);
