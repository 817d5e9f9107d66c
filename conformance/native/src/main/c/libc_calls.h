// What a call out of the runtime touches, since it is not stepped through.
#pragma once

#include "support.h"

void libc_calls_set_up(void);

// Logs the accesses of the code at `target`, which the running thread is about to run with these first arguments.
void libc_calls_note(uintptr_t target, const uintptr_t argument[3]);
