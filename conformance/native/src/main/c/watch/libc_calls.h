// What a call out of the runtime touches, since it counts as one step.
#pragma once

#include "base/support.h"

void libc_calls_set_up(void);

// Logs and checks the accesses of the function at `target`, which the place `code` is about to call with these first
// arguments. Returns false if the function is not known, and so may do anything.
bool libc_calls_note(uintptr_t target, const uintptr_t argument[3], uintptr_t code);
