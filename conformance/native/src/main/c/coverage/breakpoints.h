// Marks the code that runs outside the translator: a breakpoint stands at each block until that is first reached.
//
// A function gets those of its blocks only when it is entered, so a large library costs little.
#pragma once

#include "base/support.h"

void breakpoints_set_up(void);

// Puts one at the start of each function. It is for a process whose handler of SIGTRAP calls the next function.
void breakpoints_plant(void);

// If the trap was at one, takes that away, has the thread go on from there, and returns true. It makes system calls.
bool breakpoints_handle(void *context);
