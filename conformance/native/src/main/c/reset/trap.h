// Keeps a run's system calls from the kernel, whose state no reset can undo. Those by which a thread waits are
// emulated.
#pragma once

#include "base/support.h"

// Returns false if this kernel or processor cannot do it. Any other system call turns the trap off, and calls
// `on_other`. If that returns, the call is made.
bool trap_set_up(void (*on_other)(void));

// Returns whether it was on.
bool trap_turn(bool on);
