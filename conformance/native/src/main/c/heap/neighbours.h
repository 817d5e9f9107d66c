// Addresses that agree with a given one in their low 34 bits. No known runtime chooses a lock by any other.
#pragma once

#include "base/support.h"

void neighbours_set_up(void);

// So many bytes on pages of their own, at such an address. Abandons the run if there are no more.
void *neighbours_take(uintptr_t like, size_t size);

bool neighbours_hold(uintptr_t address);
