// Carries out the commonest integer instructions on a signal's context, in a small fraction of the time of a trap.
#pragma once

#include "support.h"

#include <ucontext.h>

// Carries out the instruction that the registers stand before, or changes nothing and returns false. `stack` is the
// stack pointer at the time of the signal: the handler's frames lie below its red zone, and are never written to.
bool x86_emulate(greg_t *registers, uintptr_t stack);
