// Checks that what a thread did to an object happens before the object's dealloc.
#pragma once

#include "runtime/names.h"

void uses_set_up(void);

// The running thread is about to make this call, or has just been given this result by it.
void uses_note_call(const struct step *);
void uses_note_result(const struct step *, id result);

// The running thread has entered the dealloc method of the object with this name.
void uses_check(uint32_t name);
