// Checks that what a thread did to an object happens before the object's dealloc.
#pragma once

#include "names.h"

// The running thread is about to make this call, or has just been given this result by it.
void uses_note_call(const struct step *);
void uses_note_result(const struct step *, id result);

// The running thread has entered the object's dealloc method.
void uses_check(const struct object *);
