// The runtime's functions, by its tables for unwinding, which a stripped library has too.
#pragma once

#include "base/memory.h"

// The function that holds this address, or an empty range.
struct range functions_at(uintptr_t code);

void functions_for_each(void (*visit)(struct range));
