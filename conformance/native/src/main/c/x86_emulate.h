// Carries out the commonest integer instructions on a signal's context, in a small fraction of the time of a trap.
#pragma once

#include "support.h"

#include <ucontext.h>

// Carries out the instruction that the registers stand before, or changes nothing and returns false. The
// handler must run on a stack of its own.
bool x86_emulate(greg_t *registers);
