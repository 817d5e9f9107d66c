// Where the runtime allocated and freed each block, in a run whose stacks are wanted.
#pragma once

#include "base/support.h"

void blocks_set_up(void);

void blocks_allocated(const volatile void *block, size_t size);

// `poison` is the middle of the page that its content now points to.
void blocks_freed(const volatile void *block, uintptr_t poison);

// Keeps the two stacks of the block that holds this address, or whose poison it came from.
void blocks_explain(uintptr_t address);

// Forgets the blocks so far. Those that follow are noted, up to the next blocks_stop.
void blocks_restart(void);
void blocks_stop(void);

// Keeps the stack of each place that allocated a block which is still live.
void blocks_explain_leaks(void);
