// Undoes what a run wrote. Every writable page is protected until its first write. From then on it is hot: it is
// compared with a copy after each run, and restored, until it has not changed for long.
#pragma once

#include "base/support.h"

// Takes the process as it is for the state in which every run starts, but for memory that is kept or shared.
void pages_freeze(void);

// A write to this address has faulted. Returns whether it can be made now. If not, the run cannot be undone.
bool pages_handle_write(uintptr_t address);

void pages_restore(void);
