// The driver's own memory, which is never on the heap. It is zeroed, and costs nothing until it is touched.
//
// Once the set-up is over, every static variable belongs to the run: each run finds it as the set-up left it. So does
// what `reserve` gives. Whatever has to last from one run to the next is kept or shared. All is reserved at set-up.
#pragma once

#include "base/support.h"

void *reserve(size_t size);

// A run that is reset leaves this as it is. A run that is forked has a copy of what the set-up left there.
void *reserve_kept(size_t size);

// The same for every run and for the search, in whichever process they are.
void *reserve_shared(size_t size);

// At a chosen address, for what the runtime may hash: a run then repeats exactly in another process.
void *reserve_at(uintptr_t address, size_t size);

// Clear of the program, libraries and stacks. Those below 22 fit in a 39-bit address space.
#define FIXED_ADDRESS(n) ((uintptr_t)(8 + (n)) << 34)

// The heap has the first, the program's names the first half of the second, and the threads' stacks the rest of that.
#define HEAP_ADDRESS FIXED_ADDRESS(0)
#define NAMES_ADDRESS FIXED_ADDRESS(1)
#define STACKS_ADDRESS (FIXED_ADDRESS(1) + ((uintptr_t)1 << 33))
#define NEIGHBOURS_ADDRESS FIXED_ADDRESS(2)

struct range {
    uintptr_t begin, end;
};

// Makes part of a reservation kept.
void memory_keep(void *address, size_t size);

// What is kept. An empty range follows the last.
enum { MAX_KEPT = 32 };
const struct range *memory_kept(void);
